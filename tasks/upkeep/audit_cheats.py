"""This module adds up how well each cheat does on a domain's questions: overall, by kind, and against chance."""

from collections import defaultdict
from dataclasses import dataclass, field

from msgspec import Struct

from hopweave.graphs.kinds.base import Kind
from hopweave.graphs.programs.trace import Trace
from hopweave.graphs.proof.cheats.scores import Cheats
from hopweave.records import Question


class Accuracy(Struct):
    """The share of some questions that a cheat gets right."""

    score: float
    questions: int


class EitherOr(Accuracy):
    """The same, for questions that offer their answers. `chance` is what a guess between those would score."""

    chance: float


class Cheat(Accuracy):
    """The accuracy of a shortcut, on the questions that it applies to. Either-or questions are counted apart."""

    kinds: dict[str, Accuracy] = {}
    either_or: EitherOr | None = None


@dataclass
class _Mean:
    total: float = 0.0
    count: int = 0

    def add(self, value: float) -> None:
        self.total += value
        self.count += 1

    @property
    def value(self) -> float:
        return self.total / (self.count or 1)


@dataclass
class _Scores:
    overall: _Mean = field(default_factory=_Mean)
    kinds: defaultdict[str, _Mean] = field(default_factory=lambda: defaultdict(_Mean))
    either_or: _Mean = field(default_factory=_Mean)
    chance: _Mean = field(default_factory=_Mean)

    def report(self) -> Cheat:
        kinds = {kind: Accuracy(mean.value, mean.count) for kind, mean in sorted(self.kinds.items())}
        either_or = EitherOr(self.either_or.value, self.either_or.count, self.chance.value)
        return Cheat(self.overall.value, self.overall.count, kinds, either_or if either_or.questions else None)


class CheatTally:
    """Scores the cheats on one domain. It must `learn` from every question before any is added."""

    def __init__(self) -> None:
        self._cheats = Cheats()
        self._scores: defaultdict[str, _Scores] = defaultdict(_Scores)

    def learn(self, kind: Kind, trace: Trace) -> None:
        self._cheats.learn(kind, trace)

    def add(self, question: Question, kind: Kind, trace: Trace) -> None:
        name, options = kind.name(trace), kind.options(trace)
        for cheat, score in self._cheats.score(kind, trace).items():
            scores = self._scores[cheat]
            if options:
                scores.either_or.add(score)
                scores.chance.add(1 / len(options))
            else:
                scores.kinds[name].add(score)
            # Datasets of format 1 have no kinds, and keep the overall scores that were published for them.
            if not options or question.kind is None:
                scores.overall.add(score)

    def report(self) -> dict[str, Cheat]:
        """Gives each cheat's scores by its name, the best cheat first."""
        ranked = sorted(self._scores.items(), key=lambda item: (-item[1].overall.value, item[0]))
        return {cheat: scores.report() for cheat, scores in ranked}
