"""One round from papers to proven questions, in memory."""

from collections.abc import Sequence

from hopweave.callbacks import Save
from hopweave.records import Question, Reject, World
from hopweave.requests import Models
from hopweave.settings import Settings
from hopweave.tasks.domains.papers.dedupe import distinct
from hopweave.tasks.domains.papers.graph import build_drafts
from hopweave.tasks.domains.papers.models import read_pictures
from hopweave.tasks.domains.papers.sample import sample_questions
from hopweave.tasks.domains.papers.source import Arrival
from hopweave.tasks.domains.papers.text import write_text
from hopweave.tasks.questions.filter import filter_questions
from hopweave.tasks.stage_log import StageLog


def weave_papers(
    arrivals: Sequence[Arrival], settings: Settings, save: Save, models: Models | None = None, round: int = 0
) -> tuple[list[World], list[Question], list[Reject]]:
    """What a build would keep and reject. `save` takes a drawn table's content and suffix, and gives its path."""
    arrivals = distinct(list(arrivals))
    readings = read_pictures([arrival.paper for arrival in arrivals], settings, models)
    log = StageLog("paper", "graph")
    drafts = build_drafts(arrivals, settings, round, save, readings, log)
    worlds = write_text(drafts, settings, models)
    worlds, questions = filter_questions(worlds, sample_questions(worlds, settings, round), settings, log)
    return worlds, questions, log.rejects
