"""The text stage gives each world its passages."""

from random import Random

from hopweave.graphs.weaving.gaps import with_gaps
from hopweave.hashing import seeded
from hopweave.records import World
from hopweave.requests import Models
from hopweave.settings import Settings
from hopweave.tasks.questions.writing import writer_for
from hopweave.tasks.stage_log import StageLog

VERSION = 2


def write_text(worlds: list[World], settings: Settings, log: StageLog, models: Models | None = None) -> list[World]:
    """Returns the worlds with passages and spans, and rejects each whose text could not be trusted."""
    written = []
    if settings.questions.unanswerable:
        worlds = [with_gaps(world, seeded(world.id, "gaps")) for world in worlds]
    results = writer_for(settings, models).write([styled(world, settings) for world in worlds])
    for world, result in zip(worlds, results, strict=True):
        if isinstance(result, World):
            written.append(result)
        else:
            log.reject("world", world.id, result)
    return written


def styled(world: World, settings: Settings) -> tuple[World, str, Random]:
    """Returns a world with its style and its generator."""
    rng = seeded(world.id, "text")
    return world, rng.choice(settings.writer.styles), rng
