"""This module makes the demo's settings, and picks the samples that it shows."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hopweave.domains import capabilities_of
from hopweave.errors import SettingsError
from hopweave.records import Question, World
from hopweave.sections import check_location
from hopweave.services.dataset import open_dataset
from hopweave.settings import MODES, QuestionSettings, Settings, SplitSettings
from hopweave.sources.demo import write_demo
from hopweave.sources.papers.demo import write_demo_papers
from hopweave.sources.videos.demo import write_demo_videos
from hopweave.tasks.preflight import prepare

_SOURCES = {"photos": write_demo, "videos": write_demo_videos, "papers": write_demo_papers}


@contextmanager
def demo_settings(out: str) -> Iterator[Settings]:
    """Yields settings whose sources last as long as the block."""
    try:
        check_location(out.strip())
    except ValueError as error:
        raise SettingsError(f"--out: {error}") from None
    with tempfile.TemporaryDirectory(prefix="hopweave-demo-") as folder:
        yield prepare(
            Settings(
                out=out,
                sources=tuple(write(Path(folder, name)) for name, write in _SOURCES.items()),
                # Chains are plentiful, and would reach the count before every other mode had turned up.
                questions=QuestionSettings(count=50, modes=dict.fromkeys(MODES, 4.0) | {"t2v": 1.0}),
                # So few photos cannot fill a world in each of three splits.
                splits=SplitSettings(train=1, validation=0, test=0),
            )
        )


def demo_samples(out: str) -> list[tuple[World, Question]]:
    """Returns a question of each domain that shows the idea briefly. Where it can, a look decides its route."""

    def length(sample: tuple[World, Question]) -> tuple[bool, bool, int, int]:
        world, question = sample
        is_routed = any(operation.op in ("pick", "resolve") for operation in question.program)
        text = sum(len(passage.text) for passage in world.passages)
        return not is_routed, question.kind != "attribute", abs(question.hops - 3), text

    shortest: dict[str, tuple[World, Question]] = {}
    for world, question in sorted(open_dataset(out).samples(), key=length):
        if question.mode == "t2v":
            shortest.setdefault(world.domain, (world, question))
    return [shortest[domain] for domain in sorted(shortest)]


def demo_modes(out: str) -> list[Question]:
    """Returns the shortest question of each mode."""
    questions = sorted((question for _, question in open_dataset(out).samples()), key=lambda one: len(one.question))
    shortest = {one.mode: one for one in reversed(questions) if capabilities_of(one.domain).has_modes}
    return [shortest[mode] for mode in MODES if mode in shortest]
