"""This module reaches `questions.count`: it says when to weave another round, and trims what is over."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from hopweave.errors import ItemError
from hopweave.hashing import digest
from hopweave.manifest import TableFile
from hopweave.records import Question, Split, World
from hopweave.settings import QuestionSettings
from hopweave.settings.questions import Splits, count_in
from hopweave.tasks.job import Job, Outcome, Workspace

LAST_ROUNDS = 3
"""With few photos one round can come up empty by chance. This many in a row is no chance."""
NEXT_TO_NOTHING = 0.05
"""Rounds are not worth their cost once they add this share of what the best one did."""
SURPLUS = ItemError("surplus", "questions.count was reached without it")


@dataclass
class Progress:
    """This follows a domain's rounds towards `questions.count`. A corpus has one round, whatever the count."""

    wanted: QuestionSettings
    has_rounds: bool = True
    yields: list[Counter[Split]] = field(default_factory=list)
    """These are the numbers of questions that each round has added to each split."""

    @property
    def reached(self) -> Counter[Split]:
        return sum(self.yields, Counter())

    @property
    def room(self) -> dict[Splits, int]:
        """This is how many questions each target of the count still takes."""
        return self.wanted.room(self.reached)

    @property
    def short(self) -> list[Splits]:
        return [splits for splits, room in self.room.items() if room]

    def needs_another_round(self) -> bool:
        if not self.yields:
            return True
        may_go_on = self.has_rounds and len(self.yields) < self.wanted.max_rounds
        return may_go_on and not all(map(self.has_run_dry, self.short))

    def has_run_dry(self, splits: Splits) -> bool:
        """Says whether the last rounds added next to nothing, and as many again would not reach the count."""
        if len(self.yields) < LAST_ROUNDS:
            return False
        best, gain = max(count_in(counts, splits) for counts in self.yields), self.last_gain(splits)
        return gain <= NEXT_TO_NOTHING * LAST_ROUNDS * best and gain < self.room[splits]

    def last_gain(self, splits: Splits) -> int:
        return sum(count_in(counts, splits) for counts in self.yields[-LAST_ROUNDS:])


def rows_by_split(outcomes: Iterable[Outcome], table: str = "questions") -> Counter[Split]:
    return sum((Counter(outcome.splits.get(table, {})) for outcome in outcomes), Counter())


def quotas(sizes: Sequence[int], total: int) -> list[int]:
    """Shares `total` among shards in proportion to their sizes, exactly."""
    whole = sum(sizes)
    cuts = [reached * total // whole for reached in accumulate(sizes, initial=0)]
    return [end - start for start, end in pairwise(cuts)]


def trim_quotas(shards: Sequence[Outcome], room: Mapping[Splits, int]) -> list[dict[Splits, int]]:
    """Returns each shard's share of the room of every target that the shards would overfill, or else no shares."""
    sizes = {splits: [count_in(rows_by_split([shard]), splits) for shard in shards] for splits in room}
    shares = {splits: quotas(sizes[splits], room[splits]) for splits in room if sum(sizes[splits]) > room[splits]}
    return [dict(zip(shares, own, strict=True)) for own in zip(*shares.values(), strict=True)]


@dataclass(frozen=True)
class Trim(Job):
    """Keeps a `quota` of the questions of some splits. A hash chooses them, which favours no hop count or answer."""

    stage = "trim"
    version = 2

    worlds: TableFile
    questions: TableFile
    quota: Mapping[Splits, int]

    def depends_on(self) -> object:
        return self.worlds.digest, self.questions.digest, sorted(self.quota.items())

    def work(self, space: Workspace) -> None:
        worlds, questions = space.read(self.worlds, World), space.read(self.questions, Question)
        spare: set[str] = set()
        for splits, quota in self.quota.items():
            spare.update(sorted((one.id for one in questions if one.split in splits), key=digest)[quota:])
        kept = [question for question in questions if question.id not in spare]
        asked = {question.world_id for question in kept}
        for id in spare:
            space.reject("question", id, SURPLUS)
        for id in {world.id for world in worlds} - asked:
            space.reject("world", id, SURPLUS)
        space.write("worlds", [world for world in worlds if world.id in asked], World)
        space.write("questions", kept, Question)
        space.keep(question=len(kept), world=len(asked))
