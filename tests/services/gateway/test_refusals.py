import pytest

from hopweave.errors import RefusedError
from hopweave.services.gateway.cache import ReplyCache
from hopweave.services.gateway.calls import ModelCall
from hopweave.services.gateway.replies import RawReply
from hopweave.services.gateway.segment_store import SegmentStore
from hopweave.services.gateway.unanswered import PATIENCE
from hopweave.services.store import Store
from tests.scripted import ScriptedServer, completion, failure, prompt_of
from tests.services.gateway.asking import Echo, ask_all, ask_with, echo, open_gateway, prompts, request

OLD_REFUSAL = b'{"refusal":"HTTP 400: maximum context length","rejection":"prompt too long"}'


@pytest.mark.parametrize("words", ["maximum context length is 2048", "This workspace is on hold"])
def test_work_that_is_mostly_refused_stops_early_with_the_providers_words(tmp_path, words):
    texts = prompts(2000)
    with ScriptedServer(lambda body: echo(body) if prompt_of(body) in texts[:20] else failure(400, words)) as server:
        with open_gateway(tmp_path, concurrency=4) as gateway, pytest.raises(RefusedError, match=words):
            ask_with(gateway.account(), server.url, texts)
        assert len(set(map(prompt_of, server.requests))) < 20 + 2 * PATIENCE
    with ScriptedServer(echo) as mended:
        assert ask_all(tmp_path, mended.url, texts[:100]) == texts[:100]
    assert len(mended.requests) == 80


def test_many_refusals_that_are_a_minority_are_counted_the_same_on_every_run(tmp_path):
    def reply(body):
        number = int(prompt_of(body).split()[1])
        refusal = failure(400, f"context length, req_{len(server.requests)}")
        return refusal if number % 3 == 0 else completion("?") if number == 1 else echo(body)

    counted = []
    with ScriptedServer(reply) as server:
        for _ in range(2):
            with open_gateway(tmp_path) as gateway:
                ask_with(account := gateway.account(), server.url, prompts(240))
            counted += account.turnout
    first, second = counted
    assert (first.asked, first.refused, first.unusable) == (240, 80, 1)
    assert "context length" in first.example
    assert first == second


def test_a_refusal_that_the_first_release_cached_is_asked_again_once(tmp_path):
    SegmentStore(Store(str(tmp_path))).add({ModelCall.first(request(None, "long"), Echo).key: OLD_REFUSAL})
    with ScriptedServer(echo) as server:
        for _ in range(2):
            assert ask_all(tmp_path, server.url, ["long"]) == ["long"]
    assert len(server.requests) == 1


def test_merging_does_not_put_an_old_refusal_over_the_reply_that_was_bought_since(tmp_path, monkeypatch):
    monkeypatch.setattr("hopweave.services.gateway.segment_store.FULL_SIZE", 1000)
    store, key = Store(str(tmp_path)), b"k" * 12
    SegmentStore(store).add({key: OLD_REFUSAL})
    SegmentStore(store).add({key: b'{"text":"%s"}' % (b"x" * 1000)})
    cache = ReplyCache(store)
    cache.refresh()
    cache.put(b"o" * 12, RawReply(text="other"))
    cache.close()
    assert cache.get(key) == RawReply(text="x" * 1000)
