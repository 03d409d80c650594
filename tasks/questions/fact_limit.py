"""This module holds questions to `questions.max_per_fact`, and counts the distinct visual facts that they rest on.

An image stays in one shard of items through all rounds. So a shard needs only its own counts, which each round hands to
the next as the table `endings`.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from msgspec import Struct

from hopweave.errors import ItemError
from hopweave.graphs.proof.visual_facts import VisualFacts
from hopweave.hashing import digest
from hopweave.manifest import ShardFiles, TableFile
from hopweave.records import Question, Split, World
from hopweave.tasks.job import Job, Workspace
from hopweave.tasks.questions.unanswerable import within_share
from hopweave.tasks.stage_log import StageLog

USED_UP = "fact used up"
"""This is the reason for which a question over the limit is rejected."""
PASSING_PER_ENDING = 4
"""So many times as many questions may come by a fact as may end on it. One wrong label would spoil them all."""


class FactUse(Struct):
    """This says how many questions use the visual fact that has this key."""

    key: str
    split: Split
    questions: int
    passing: int = 0
    """Where `questions` counts those that end on it, this counts those that come by it to another."""


class FactLimit:
    """A limit counts the questions that end on a visual fact or come by it, from where an earlier round left off."""

    def __init__(self, most: int, earlier: Iterable[FactUse] = ()) -> None:
        self._most = most
        self._counts: Counter[tuple[str, Split]] = Counter()
        self._passing: Counter[tuple[str, Split]] = Counter()
        for use in earlier:
            self._counts[use.key, use.split], self._passing[use.key, use.split] = use.questions, use.passing

    @property
    def endings(self) -> list[FactUse]:
        return [FactUse(*at, self._counts[at], self._passing[at]) for at in sorted(self._counts + self._passing)]

    def check(self, key: str | None, split: Split, on_the_way: Iterable[str] = ()) -> None:
        """Raises ItemError if the fact that a question ends on, or one that it comes by, has its share of questions."""
        if key and self._counts[key, split] >= self._most:
            raise ItemError(USED_UP, f"its last visual fact has the {self._most} that questions.max_per_fact allows")
        most = PASSING_PER_ENDING * self._most
        if any(self._passing[other, split] >= most for other in on_the_way if other != key):
            raise ItemError(USED_UP, f"{most} questions come by a visual fact on its way already")

    def take(self, key: str | None, split: Split, on_the_way: Sequence[str] = ()) -> None:
        """Counts one more question that ends on a fact and comes by others, if all of them have room."""
        self.check(key, split, on_the_way)
        self._passing.update((other, split) for other in on_the_way if other != key)
        if key:
            self._counts[key, split] += 1

    def apply(
        self, worlds: Sequence[World], questions: Sequence[Question], log: StageLog, unanswerable: float = 0.0
    ) -> tuple[list[World], list[Question]]:
        """Returns the questions that fit, with their worlds. Those with a fact that few others use go first.

        An unanswerable question ends on no fact. Such questions keep to their share, or they would fill the count.
        """
        facts = {world.id: VisualFacts(world) for world in worlds}
        spare, whole = set(), [question for question in questions if question.broken_at is None]
        keys = {question.id: facts[question.world_id].keys(question) for question in whole}
        uses = Counter(key for own in keys.values() for key in own)

        def rank(question: Question) -> tuple[bool, int, str]:
            # A no ends on a much-used fact more often than a yes does, so a limit on comparisons would favour yes.
            is_later = question.kind != "compare"
            return is_later, min(map(uses.__getitem__, keys[question.id]), default=0), digest("limit", question.id)

        for question in sorted(whole, key=rank):
            try:
                ending = facts[question.world_id].ending(question.steps, question.program)
                self.take(ending, question.split, keys[question.id])
            except ItemError as error:
                spare.add(question.id)
                log.reject("question", question.id, ItemError(error.reason, f"{error.detail}: {question.question}"))
        kept = within_share([question for question in questions if question.id not in spare], unanswerable, log)
        asked = {question.world_id for question in kept}
        for id in facts.keys() - asked:
            log.reject("world", id, ItemError("no questions"))
        return [world for world in worlds if world.id in asked], kept


def facts_used(shards: Iterable[ShardFiles], read: Callable[[TableFile, type[Any]], list[Any]]) -> list[FactUse]:
    """Returns each visual fact that a question of these shards rests on, wherever in its steps."""
    counts: Counter[tuple[str, Split]] = Counter()
    for worlds, questions in shards:
        facts = {world.id: VisualFacts(world) for world in read(worlds, World)}
        for question in (one for one in read(questions, Question) if one.broken_at is None):
            counts.update((key, question.split) for key in facts[question.world_id].keys(question))
    return [FactUse(key, split, count) for (key, split), count in sorted(counts.items())]


@dataclass(frozen=True)
class CountFacts(Job):
    """Writes the table `facts`, of the finished questions that all rounds have asked about one shard of items."""

    stage = "facts"
    version = 1

    shards: tuple[ShardFiles, ...]

    def depends_on(self) -> object:
        return [(worlds.digest, questions.digest) for worlds, questions in self.shards]

    def work(self, space: Workspace) -> None:
        space.write("facts", facts_used(self.shards, space.read), FactUse)
