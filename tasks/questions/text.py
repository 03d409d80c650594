"""Write text: gives each world its passages."""

from random import Random

from hopweave.hashing import seeded
from hopweave.records import Reject, World
from hopweave.requests import Models
from hopweave.settings import Settings
from hopweave.tasks.questions.writing import writer_for

VERSION = 1


def write_text(
    worlds: list[World], settings: Settings, models: Models | None = None
) -> tuple[list[World], list[Reject]]:
    """The worlds with passages and spans, and a reject for each whose text could not be trusted."""
    written, rejects = [], []
    results = writer_for(settings, models).write([styled(world, settings) for world in worlds])
    for world, result in zip(worlds, results, strict=True):
        if isinstance(result, World):
            written.append(result)
        else:
            rejects.append(
                Reject(
                    domain=world.domain,
                    stage="text",
                    unit="world",
                    id=world.id,
                    reason=result.reason,
                    detail=result.detail,
                )
            )
    return written, rejects


def styled(world: World, settings: Settings) -> tuple[World, str, Random]:
    """A world with its style and its generator."""
    rng = seeded(world.id, "text")
    return world, rng.choice(settings.writer.styles), rng
