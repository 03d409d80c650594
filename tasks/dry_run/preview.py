"""A preview makes a few finished samples in memory, from the first items of the sources."""

import os
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import cache
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import TypeVar

from msgspec.structs import replace

from hopweave.errors import SettingsError
from hopweave.records import Reject, World
from hopweave.requests import Models
from hopweave.services.gateway import Gateway
from hopweave.services.samples import Sample, SampleList
from hopweave.services.store import Store
from hopweave.settings import Settings
from hopweave.tasks.domains.registry import pipeline_of
from hopweave.tasks.dry_run.memory import DryRun, find_items
from hopweave.tasks.preflight import prepare
from hopweave.tasks.publishing.funnel import nothing_left
from hopweave.tasks.questions.shortfall import none_asked
from hopweave.tasks.stage_log import StageLog

PAID_PARTS = 4
"""With a model as the writer, a preview pays for this part of a batch at a time, and gives up early if none passes."""

Value = TypeVar("Value")


def preview(
    settings: Settings | str | os.PathLike[str] = "hopweave.toml", count: int = 3, *, domains: Sequence[str] = ()
) -> SampleList:
    """Returns up to `count` finished samples, from each domain in turn, and publishes nothing.

    A model writer is asked, and its replies are cached in `out`. No other model is. The samples' images are left in a
    temporary folder. If a domain yields no question, `SourceError` says why.
    """
    if count < 1:
        raise SettingsError(f"count: must be at least 1, and is {count}")
    settings = prepare(settings, domains)
    domains = domains or settings.domains
    for source in (source for source in settings.sources if source.model and source.domain in domains):
        raise SettingsError(
            f"{source.path} cannot be previewed: a model must annotate its photos, and a preview asks only the writer. "
            "Build a glob of a few instead; a full build into the same `out` will not pay for them again"
        )
    folder = cache(lambda: Path(tempfile.mkdtemp(prefix="hopweave-preview-")))
    with Gateway(settings.out, settings) if settings.writer.is_model else nullcontext() as models:
        streams = [_samples(settings.without_domain_models(), domain, count, models, folder) for domain in domains]
        return SampleList(islice(_in_turn(streams), count))


def _samples(
    settings: Settings, domain: str, count: int, models: Models | None, folder: Callable[[], Path]
) -> Iterator[Sample]:
    """Each batch is a dry run of its own, so that only one batch's pictures are in memory."""
    pipeline, log = pipeline_of(domain), StageLog(domain, "read")
    size, listed = pipeline.batch_size, _in_turn(find_items(settings, domain, log))
    if models:
        size = max(1, size // PAID_PARTS)
        listed = islice(listed, max(pipeline.batch_size, size * count))
    found = False
    rejects: list[Reject] = []
    while batch := list(islice(listed, size)):
        run = DryRun(settings, domain, models)
        worlds, questions = run.weave(run.ingest(batch))
        found |= bool(questions)
        rejects += [] if found else run.rejects
        ordered = sorted(questions, key=lambda question: question.id)
        # The worlds take turns, so that the first few samples are not all alike.
        for world, question in _in_turn([[(w, q) for q in ordered if q.world_id == w.id] for w in worlds]):
            yield Sample(_with_files(world, run.store, folder()), question, _read_file)
    if not found:
        raise nothing_left(none_asked(settings.questions, f"{pipeline.unit}s"), log.rejects + rejects)


def _in_turn(streams: Sequence[Iterable[Value]]) -> Iterator[Value]:
    """Yields one value from each stream in turn, and reads none before it is needed."""
    waiting = deque(map(iter, streams))
    while waiting:
        stream = waiting.popleft()
        for value in islice(stream, 1):
            yield value
            waiting.append(stream)


def _read_file(path: str) -> bytes:
    return Path(path).read_bytes()


def _with_files(world: World, store: Store, folder: Path) -> World:
    """Copies the world's images from memory into the folder, and returns the world with their new paths."""
    images = []
    for image in world.images:
        file = folder / PurePosixPath(image.path).name
        if not file.exists():
            file.write_bytes(store.read(image.path))
        images.append(replace(image, path=str(file)))
    return replace(world, images=images)
