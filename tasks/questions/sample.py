"""This stage asks the questions of each world, or of a whole corpus."""

from collections.abc import Sequence
from itertools import chain

from hopweave.graphs.graph import Graph
from hopweave.records import Question, World
from hopweave.requests import Models
from hopweave.settings import Settings
from hopweave.tasks.questions.driver import QuestionDriver
from hopweave.tasks.questions.fact_limit import FactLimit
from hopweave.tasks.questions.writing import writer_for
from hopweave.tasks.stage_log import StageLog

VERSION = 13


def sample_questions(
    worlds: Sequence[World],
    settings: Settings,
    log: StageLog,
    models: Models | None = None,
    round: int = 0,
    limit: FactLimit | None = None,
) -> list[Question]:
    """Returns candidates for the filter, and rejects each one whose wording could not be trusted."""
    # A model is kept busy with the whole shard. The grammar takes one world at a time, so that no graph is held on to.
    parts = [worlds] if settings.writer.is_model else ([world] for world in worlds)
    return [
        question
        for part in parts
        for question in _ask(
            [QuestionDriver(Graph(world), settings, log, round, limit) for world in part], settings, models
        )
    ]


def ask_corpus(
    entries: Sequence[World], settings: Settings, log: StageLog, limit: FactLimit | None = None
) -> tuple[list[World], list[Question]]:
    """Returns proven questions, each with its evidence as its world."""
    if not entries:
        return [], []
    driver = QuestionDriver(Graph(entries), settings, log, limit=limit)
    asked = driver.run()
    return [one.world for one in asked], [question for one in asked for question in driver.questions(one, one.wording)]


def _ask(drivers: Sequence[QuestionDriver], settings: Settings, models: Models | None) -> list[Question]:
    asked = [driver.run() for driver in drivers]
    drafts = [[(one.proof.trace, one.wording) for one in world if one.proof.kind.is_reworded] for world in asked]
    # A domain with nothing to reword is given no models, whichever the writer is.
    reworded = chain.from_iterable(writer_for(settings, models).reword(drafts) if any(drafts) else ())
    return [
        question
        for driver, world in zip(drivers, asked, strict=True)
        for one in world
        for question in driver.questions(one, next(reworded) if one.proof.kind.is_reworded else one.wording)
    ]
