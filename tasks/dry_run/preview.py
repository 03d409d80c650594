"""A few finished samples, made in memory from the first items of the sources."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import cache
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

from hopweave.callbacks import Save
from hopweave.errors import SettingsError
from hopweave.hashing import digest_bytes
from hopweave.records import Question, World
from hopweave.requests import Models
from hopweave.services.gateway import Gateway
from hopweave.settings import Settings
from hopweave.tasks.dry_run.rehearsal import REHEARSALS
from hopweave.tasks.dry_run.rehearsal.base import Rehearsal
from hopweave.tasks.publishing.funnel import nothing_left

PAID_PARTS = 4
"""With a model as the writer, a preview pays for this part of a batch at a time, and gives up early if none passes."""

Sample = tuple[World, Question]


def preview(settings: Settings, count: int, domains: Sequence[str] = ()) -> list[Sample]:
    """Up to `count` samples, from each domain in turn. Frames and drawn tables are left in a temporary folder."""
    domains = domains or settings.domains
    for source in (source for source in settings.sources if source.model and source.domain in domains):
        raise SettingsError(
            f"{source.path} cannot be previewed: its photos must be stored before a model can annotate them. "
            "Build a glob of a few instead; a full build into the same `out` will not pay for them again"
        )
    save = _temporary_files()
    with Gateway(settings.out, settings) if settings.writer.is_model else nullcontext() as models:
        streams = [_samples(REHEARSALS[domain](settings, domain, save), count, models) for domain in domains]
        return list(islice(_in_turn(streams[:count]), count))


def _samples(rehearsal: Rehearsal[Any, Any], count: int, models: Models | None) -> Iterator[Sample]:
    size, entries = rehearsal.batch, rehearsal.entries()
    if models:
        size = max(1, size // PAID_PARTS)
        entries = islice(entries, max(rehearsal.batch, size * count))
    found = False
    while batch := list(islice(entries, size)):
        worlds, questions = rehearsal.weave(rehearsal.items(batch), models)
        found |= bool(questions)
        ordered = sorted(questions, key=lambda question: question.id)
        # One from each world in turn, so that the first few are not all alike.
        yield from _in_turn([[(world, q) for q in ordered if q.world_id == world.id] for world in worlds])
    if not found:
        raise nothing_left(f"the {rehearsal.unit}s yield no questions", rehearsal.log.rejects)


def _in_turn(streams: Sequence[Iterable[Sample]]) -> Iterator[Sample]:
    return filter(None, chain.from_iterable(zip_longest(*streams)))


def _temporary_files() -> Save:
    folder = cache(lambda: Path(tempfile.mkdtemp(prefix="hopweave-preview-")))

    def save(content: bytes, suffix: str) -> str:
        file = folder() / f"{digest_bytes(content)}{suffix}"
        file.write_bytes(content)
        return str(file)

    return save
