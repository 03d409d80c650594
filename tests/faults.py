"""A pytest plugin for the fault tests: a night's work, builds in processes of their own, and a reader that polls."""

import multiprocessing
import os
import resource
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import pytest

import hopweave
from hopweave.hashing import digest
from hopweave.services.outages import StoreError
from hopweave.services.store import Store
from tests.builds import settings_for, write_gallery
from tests.servers import SeaweedFS, pointed_at


def content(out):
    """A hash of the latest version's rows. It raises unless every table and image is there."""
    dataset = hopweave.open_dataset(out)
    assert dataset.missing_images() == []
    return digest([table.write_ndjson() for table in (dataset.worlds(), dataset.questions(), dataset.rejects())])


def progress(out):
    """How many tables, markers and manifests there are."""
    return sum(len(names) for folder in ("stages", "versions") for *_, names in os.walk(Path(out, folder)))


def copy(source, target):
    origin, store = Store(str(source)), Store(str(target))
    for file in Path(source).rglob("*"):
        if file.is_file():
            path = file.relative_to(source).as_posix()
            store.write(path, origin.read(path))
    return str(target)


@dataclass
class Night:
    """The build that is disturbed. It takes the gallery's dataset from `before` to `after`, in `steps` files."""

    graphs: Path
    before: str
    after: str = ""
    steps: int = 0

    def settings(self, out, **more):
        """The night has fewer photos, and how many questions they give depends on the draw, so any drop is allowed."""
        return settings_for(out, self.graphs, **{"shard_size": 24, "workers": 1, "gate": {"max_drop": 1}} | more)


@pytest.fixture(scope="session")
def night(first_build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("night")
    night = Night(write_gallery(folder, range(30, 62)), content(first_build.out))
    out = copy(first_build.out, folder / "undisturbed")
    hopweave.build(night.settings(out))
    night.after, night.steps = content(out), progress(out) - progress(first_build.out)
    assert night.after != night.before
    return night


@pytest.fixture(scope="session")
def shared_seaweedfs(tmp_path_factory):
    server = SeaweedFS(tmp_path_factory.mktemp("seaweedfs") / "data")
    server.start()
    try:
        server.files().mkdir("datasets")
        yield server
    finally:
        server.kill()


@pytest.fixture
def s3_server(shared_seaweedfs, monkeypatch):
    """It has the bucket `datasets`. The client's own retries are off, as they only make an outage take longer."""
    monkeypatch.setenv("AWS_MAX_ATTEMPTS", "1")
    with pointed_at(shared_seaweedfs) as server:
        yield server


@contextmanager
def polled(out, *whole):
    """Reads the dataset over and over while the block runs. Each time it must be one of these, or out of reach."""
    seen, done = set(), threading.Event()

    def look():
        try:
            with suppress(StoreError):
                seen.add(content(out))
        except Exception as error:
            seen.add(repr(error))

    def poll():
        while not done.wait(0.25):
            look()

    look()
    reader = threading.Thread(target=poll)
    reader.start()
    try:
        yield
    finally:
        done.set()
        reader.join()
    look()
    assert seen
    assert seen <= set(whole)


@contextmanager
def build_apart(settings, prefect_server, largest_file=None):
    """A build that leads a process group of its own. It is forked with Prefect imported, which saves seconds."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["hopweave.flows.refresh", "hopweave.flows.launch", "prefect.flow_engine"])
    errors, sender = context.Pipe(duplex=False)
    process = context.Process(target=_build, args=(settings, dict(os.environ), prefect_server, largest_file, sender))
    process.start()
    process.error = lambda: errors.recv() if errors.poll() else None
    try:
        yield process
    finally:
        process.kill()
        process.join()


def _build(settings, environment, prefect_server, largest_file, errors):
    from prefect.settings import PREFECT_API_URL, temporary_settings

    os.setsid()
    os.environ.update(environment)
    if largest_file:
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
    try:
        with temporary_settings({PREFECT_API_URL: prefect_server}):
            hopweave.build(settings)
    except hopweave.HopweaveError as error:
        errors.send(str(error))
