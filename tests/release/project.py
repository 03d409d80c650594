"""The folder that the release left, and ways to work in it that use only the public API and the commands."""

import hashlib
import io
import json
import sys
import tarfile
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from unittest.mock import patch

import msgspec

import hopweave
from tests.scripted import ScriptedServer, failure

ARCHIVE = Path(__file__).with_name("project.tar.xz")
DATASETS = ("domains", "corpus", "written")
TABLES = ("worlds", "questions", "rejects", "documents", "images")
EVALUATE = ("eval", "corpus", "--model", "candidate", "--setting", "all", "--limit", 4, "--encoder", "none")


class Project:
    """Sources, settings files and their datasets in one folder, with the server that plays their models."""

    def __init__(self, folder, server):
        self.folder, self.server = folder, server
        for file in folder.glob("*.toml"):
            file.write_text(file.read_text().replace("SERVER", server.url))

    def attempt(self, *arguments):
        """Runs the `hopweave` command in this process, and gives its exit status, output and errors."""
        (command,) = entry_points(group="console_scripts", name="hopweave")
        output, errors = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True) for _ in range(2))
        status = 0
        words = patch.object(sys, "argv", ["hopweave", *map(str, arguments)])
        with words, chdir(self.folder), redirect_stdout(output), redirect_stderr(errors):
            try:
                command.load()()
            except SystemExit as exit:
                status = exit.code
        return status, output.buffer.getvalue().decode(), errors.buffer.getvalue().decode()

    def run(self, *arguments):
        status, output, errors = self.attempt(*arguments)
        assert status == 0, f"hopweave {arguments} ended with {status}:\n{output}{errors}"
        return output

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--json"))

    def build(self, name):
        return hopweave.build(self.folder / f"{name}.toml")

    def open(self, name, version=None):
        return hopweave.open_dataset(self.folder / name, version)

    def take_requests(self):
        """The digests of the requests that the server got since the last call."""
        digests = sorted(map(request_digest, self.server.requests))
        self.server.requests.clear()
        return digests


@cache
def recorded():
    """What the release read from its own datasets, what it asked the models, and what they replied."""
    with tarfile.open(ARCHIVE) as archive:
        return json.load(archive.extractfile("recorded.json"))


@contextmanager
def unpacked(folder, script=None):
    """A copy of the release's folder. Its server repeats the recorded replies, and leaves others to `script`."""
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(folder, filter="data")
    replies = recorded()["replies"]

    def reply(body):
        return replies.get(request_digest(body)) or (script(body) if script else failure(400, "an unknown request"))

    with ScriptedServer(reply) as server:
        yield Project(folder, server)


def request_digest(body):
    return f"{body['model']} {_digest(json.dumps(body).encode())}"


def contents(dataset):
    """All that a version holds, as JSON values."""
    tables = {name: getattr(dataset, name)().to_dicts() for name in TABLES}
    entries = {domain: dataset.entries(domain) for domain in dataset.manifest.domains}
    images = [*tables["images"], *(image for world in tables["worlds"] for image in world["images"])]
    media = {image["path"]: _digest(dataset.image(image["path"])) for image in images}
    return plain(tables | {"entries": entries, "media": media, "manifest": dataset.manifest})


def plain(value):
    return msgspec.json.decode(msgspec.json.encode(value))


def differences(old, new, place=""):
    """Where `new` does not hold what `old` does. It may have more keys, since later releases add fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        found = (differences(old[key], new[key], f"{place}/{key}") for key in old if key in new)
        return [f"{place}/{key} is gone" for key in old if key not in new] + [line for lines in found for line in lines]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return differences(dict(enumerate(old)), dict(enumerate(new)), place)
    is_same = abs(old - new) < 1e-9 if isinstance(old, float) and isinstance(new, float) else old == new
    return [] if is_same else [f"{place} was {old!r:.200}, and is {new!r:.200}"]


def _digest(content):
    return hashlib.sha256(content).hexdigest()[:16]
