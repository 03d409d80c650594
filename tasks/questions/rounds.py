"""This module reaches `questions.count`: it says when to weave another round, and trims the last one."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from hopweave.errors import ItemError
from hopweave.hashing import digest
from hopweave.manifest import TableFile
from hopweave.records import Question, World
from hopweave.settings import QuestionSettings
from hopweave.tasks.job import Job, Workspace

BARREN_ROUNDS = 3
"""With few photos one round can come up empty by chance. This many in a row is no chance."""


def needs_another_round(yields: Sequence[int], wanted: QuestionSettings) -> bool:
    """`yields` has the number of questions of each round so far."""
    if not yields:
        return True
    return surplus(yields, wanted) < 0 and len(yields) < wanted.max_rounds and not _is_barren(yields)


def surplus(yields: Sequence[int], wanted: QuestionSettings) -> int:
    return 0 if wanted.count is None else sum(yields) - wanted.count


def shortfall(yields: Sequence[int], wanted: QuestionSettings, *, has_rounds: bool = True) -> str | None:
    """Says why the rounds ended short of the count, if they did."""
    if surplus(yields, wanted) >= 0:
        return None
    if not has_rounds:
        why = "the corpus gave no more; add to it"
    elif _is_barren(yields):
        why = f"the last {BARREN_ROUNDS} rounds yielded none; add to the sources"
    else:
        why = f"questions.max_rounds is {wanted.max_rounds}; raise it, or add to the sources"
    return f"only {sum(yields):,} of the {wanted.count:,} questions wanted: {why}"


def quotas(sizes: Sequence[int], total: int) -> list[int]:
    """Shares `total` among shards in proportion to their sizes, exactly."""
    whole = sum(sizes)
    cuts = [reached * total // whole for reached in accumulate(sizes, initial=0)]
    return [end - start for start, end in pairwise(cuts)]


def _is_barren(yields: Sequence[int]) -> bool:
    return len(yields) >= BARREN_ROUNDS and not any(yields[-BARREN_ROUNDS:])


@dataclass(frozen=True)
class Trim(Job):
    """Keeps `quota` questions. They are chosen by hash, which favours no hop count, answer or split."""

    stage = "trim"
    version = 1

    worlds: TableFile
    questions: TableFile
    quota: int

    def depends_on(self) -> object:
        return self.worlds.digest, self.questions.digest, self.quota

    def work(self, space: Workspace) -> None:
        worlds, questions = space.read(self.worlds, World), space.read(self.questions, Question)
        spare = set(sorted((question.id for question in questions), key=digest)[self.quota :])
        kept = [question for question in questions if question.id not in spare]
        asked = {question.world_id for question in kept}
        surplus = ItemError("surplus", "questions.count was reached without it")
        for id in spare:
            space.reject("question", id, surplus)
        for id in {world.id for world in worlds} - asked:
            space.reject("world", id, surplus)
        space.write("worlds", [world for world in worlds if world.id in asked], World)
        space.write("questions", kept, Question)
        space.keep(question=len(kept), world=len(asked))
