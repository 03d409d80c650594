"""For each domain, what proves its questions and tries the cheats on them, from the published records alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Protocol

from hopweave.errors import ItemError
from hopweave.graphs.cheats import Lesson, Shortcuts, lesson_of
from hopweave.graphs.corpus.evidence import evidence_of
from hopweave.graphs.corpus.programs import Trace
from hopweave.graphs.corpus.proof import CorpusProver
from hopweave.graphs.papers import cheats as paper_cheats
from hopweave.graphs.papers import programs as paper_programs
from hopweave.graphs.papers.proof import PaperProver
from hopweave.graphs.photos.proof import PointerProver
from hopweave.graphs.programs import run
from hopweave.graphs.proof import Prover
from hopweave.records import Question, World

Entries = Callable[[str], Sequence[World]]
"""Gives a domain's corpus, which is empty unless the domain is open."""


@dataclass(frozen=True)
class Finding:
    """What a proven question is like, and each cheat's chance on it. Those that need a context may have none."""

    kind: str
    visual_relation: bool
    images: int
    commonest_value: float | None = None
    nearest_mention: float | None = None
    closest_thing: float | None = None


class Examiner(Protocol):
    """Each method raises ItemError for a question that fails."""

    def prove(self, question: Question) -> float:
        """The guess rate."""

    def lesson(self, question: Question) -> Lesson:
        """What a cheat that learns from the whole dataset takes from the question."""

    def inspect(self, question: Question) -> Finding: ...


class _ChainExaminer:
    def __init__(self, world: World) -> None:
        self._prover = Prover(world)
        self._graph = self._prover.graph
        self._shortcuts = Shortcuts(self._graph)

    def prove(self, question: Question) -> float:
        return self._prover.prove(question)[1]

    def lesson(self, question: Question) -> Lesson:
        return lesson_of(self._graph, run(self._graph, question.program))

    def inspect(self, question: Question) -> Finding:
        chain, cheat = run(self._graph, question.program), self._shortcuts
        scores = cheat.commonest_value(chain), cheat.nearest_mention(chain), cheat.closest_thing(chain)
        return Finding(chain.attribute, bool(chain.looks), len(chain.images), *scores)


class _TableExaminer:
    def __init__(self, world: World) -> None:
        self._prover = PaperProver(world)
        self._graph = self._prover.graph
        self._shortcuts = Shortcuts(self._graph)

    def prove(self, question: Question) -> float:
        return self._prover.prove(question)[1]

    def lesson(self, question: Question) -> Lesson:
        return paper_cheats.lesson_of(paper_programs.run(self._graph, question.program))

    def inspect(self, question: Question) -> Finding:
        trace = paper_programs.run(self._graph, question.program)
        return Finding(
            trace.kind,
            # Ranking, subtracting and stepping across all relate one seen cell to another.
            trace.kind != "cell",
            len(trace.images),
            paper_cheats.commonest_value(trace),
            paper_cheats.by_distance(trace, self._shortcuts.characters_from),
            paper_cheats.by_distance(trace, self._shortcuts.facts_from),
        )


class _CorpusExaminer:
    def __init__(self, prover: CorpusProver) -> None:
        self._prover = prover

    def prove(self, question: Question) -> float:
        return self._prover.prove(question)[1]

    def lesson(self, question: Question) -> Lesson:
        trace = self._prover.run(question.program)
        kind, hop = _answer_kind(question, trace), trace.branches[-1].hops[-1]
        clue = trace.ends[0].name if trace.mode in ("t2v", "v2t2v") else f"{hop.predicate} {hop.inverse}"
        return Lesson(trace.answer, self._prover.care.pictures(trace)[-1].image.id, [(kind, clue), (kind,)])

    def inspect(self, question: Question) -> Finding:
        trace = self._prover.run(question.program)
        return Finding(_answer_kind(question, trace), False, len(self._prover.care.pictures(trace)))


def _answer_kind(question: Question, trace: Trace) -> str:
    return question.answer_type if trace.mode == "image_set" else str(trace.ending[-1].attribute)


class _OpenExaminer(_CorpusExaminer):
    """For a corpus that is more than one world. `evidence` is the world that a question claims to rest on."""

    def __init__(self, prover: CorpusProver, pointers: PointerProver, evidence: World) -> None:
        super().__init__(prover)
        self._pointers, self._evidence = pointers, evidence

    def prove(self, question: Question) -> float:
        trace, guess_rate = self._prover.prove(question)
        self._pointers.prove(trace)
        if self._evidence != evidence_of(self._prover, trace, question.world_id, question.domain):
            raise ItemError("wrong evidence", "its world is not the passages and images that its program uses")
        return guess_rate


class _MixedExaminer:
    """A world of chains, which is also the corpus of any questions that it has in other modes."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._chains = _ChainExaminer(world)

    @cached_property
    def _others(self) -> Examiner:
        return _CorpusExaminer(CorpusProver([self._world]))

    def prove(self, question: Question) -> float:
        return self._for(question).prove(question)

    def lesson(self, question: Question) -> Lesson:
        return self._for(question).lesson(question)

    def inspect(self, question: Question) -> Finding:
        return self._for(question).inspect(question)

    def _for(self, question: Question) -> Examiner:
        return self._others if any(step.look for step in question.program) else self._chains


_EXAMINERS: dict[str, Callable[[World], Examiner]] = {
    "natural": _MixedExaminer,
    "video": _ChainExaminer,
    "paper": _TableExaminer,
}


def examiner_of(world: World) -> Examiner:
    """For a world that is the whole context of its questions."""
    return _EXAMINERS[world.domain](world)


def examiners(entries: Entries) -> Callable[[World], Examiner]:
    """Like `examiner_of`, for any world of a dataset. A domain's corpus is indexed once, when it is first needed."""

    @cache
    def provers_of(domain: str) -> tuple[CorpusProver, PointerProver] | None:
        if not (corpus := entries(domain)):
            return None
        prover = CorpusProver(corpus)
        return prover, PointerProver(prover.corpus)

    return lambda world: _OpenExaminer(*pair, world) if (pair := provers_of(world.domain)) else examiner_of(world)
