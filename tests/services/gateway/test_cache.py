import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from hopweave.errors import DatasetError
from hopweave.services.gateway import cache, segment_store, segments
from hopweave.services.gateway.segment_store import FOLDER, SegmentStore
from tests.scripted import ScriptedServer, prompt_of
from tests.services.gateway.asking import ask_all, ask_with, echo, open_gateway, prompts

ROOT = Path(__file__).parents[3]


def replies(numbers, size=10):
    return {n.to_bytes(12): str(n).encode().ljust(size) for n in numbers}


def files(out):
    return sorted(Path(out, FOLDER).iterdir())


def read_back(store, wanted):
    fresh = SegmentStore(store)
    fresh.refresh()
    return {key: fresh.get(key) for key in wanted}


def test_many_runs_leave_one_file(tmp_path):
    with ScriptedServer(echo) as server:
        for count in (10, 20, 30):
            ask_all(tmp_path, server.url, prompts(count))
    assert (len(server.requests), len(files(tmp_path))) == (30, 1)


def test_a_segment_cut_anywhere_gives_its_whole_replies_and_no_others():
    written = replies(range(3))
    content = segments.pack(written)
    found = [segments.unpack(content[:size]) for size in range(len(content) + 1)]
    assert all(part.items() <= written.items() for part in found)
    assert {len(part) for part in found} == {0, 1, 2, 3}


@pytest.mark.parametrize("damage", [lambda content: content[:-3], lambda content: content[:-3] + b"???"])
def test_only_a_damaged_reply_is_bought_again_and_only_once(tmp_path, damage):
    with ScriptedServer(echo) as server:
        ask_all(tmp_path, server.url, prompts(10))
        (file,) = files(tmp_path)
        file.write_bytes(damage(file.read_bytes()))
        for _ in range(2):
            assert ask_all(tmp_path, server.url, prompts(10)) == prompts(10)
    assert len(server.requests) == 11


def test_merging_keeps_files_few_and_full_ones_as_they_are(store, monkeypatch):
    monkeypatch.setattr(segment_store, "FULL_SIZE", 400_000)
    written, own = replies(range(300), size=4000), SegmentStore(store)
    for key, reply in written.items():
        own.add({key: reply})
        own.merge()
        assert len(files(store.root)) < 36
    full = {file for file in files(store.root) if file.stat().st_size >= 400_000}
    own.merge(everything=True)
    assert full
    assert full < set(files(store.root))
    assert read_back(store, written) == written


def test_writers_that_merge_each_others_files_lose_nothing(store):
    def write(start):
        own = SegmentStore(store)
        for number in range(start, start + 40):
            own.add(replies([number]))
            own.refresh()
            own.merge(everything=True)

    with ThreadPoolExecutor(3) as threads:
        list(threads.map(write, (0, 40, 80)))
    assert read_back(store, replies(range(120))) == replies(range(120))


def test_a_reader_follows_replies_that_another_has_merged(store):
    reader, writer = SegmentStore(store), SegmentStore(store)
    for number in range(2):
        writer.add(replies([number]))
    reader.refresh()
    writer.merge(everything=True)
    assert {key: reader.get(key) for key in replies(range(2))} == replies(range(2))


def test_an_open_gateway_finds_what_another_has_bought_since(tmp_path):
    with ScriptedServer(echo) as server, open_gateway(tmp_path) as gateway:
        ask_with(gateway, server.url, prompts(1))
        ask_all(tmp_path, server.url, prompts(5)[1:])
        assert ask_with(gateway, server.url, prompts(5)) == prompts(5)
    assert len(server.requests) == 5


def test_buying_stops_when_replies_cannot_be_saved(tmp_path, monkeypatch):
    def full_disk(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr(SegmentStore, "add", full_disk)
    monkeypatch.setattr(cache, "_LOCAL_FLUSH_SECONDS", 0.001)
    with ScriptedServer(echo) as server, pytest.raises(DatasetError, match=r"cannot be saved.*No space"):
        ask_all(tmp_path, server.url, prompts(5000))
    assert len(server.requests) < 5000


@pytest.mark.slow
def test_after_kill_9_only_the_last_second_is_sent_again(tmp_path):
    first_sent = {}

    def reply(body):
        first_sent.setdefault(prompt_of(body), time.monotonic())
        time.sleep(0.05)
        return echo(body)

    code = "import sys; from tests.services.gateway.asking import *; ask_all(*sys.argv[1:], prompts(1200))"
    with ScriptedServer(reply) as server:
        with subprocess.Popen([sys.executable, "-c", code, tmp_path, server.url], cwd=ROOT) as child:
            while len(server.requests) < 900 and child.poll() is None:
                time.sleep(0.01)
            child.kill()
            killed_at = time.monotonic()
        assert child.returncode == -9
        assert ask_all(tmp_path, server.url, prompts(1200)) == prompts(1200)
    twice = [prompt for prompt, count in Counter(map(prompt_of, server.requests)).items() if count > 1]
    assert all(first_sent[prompt] > killed_at - 1 for prompt in twice)
