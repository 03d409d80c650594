"""This module makes the questions whose chain is broken on purpose, so that their right answer is "unanswerable".

A broken question is a proven one with another beginning, from which the text stops short. So it has the same form.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import ceil
from random import Random

from msgspec.structs import replace

from hopweave.errors import ItemError
from hopweave.graphs.graph import Graph
from hopweave.graphs.programs.trace import Trace
from hopweave.graphs.proof.broken import BrokenTrace
from hopweave.graphs.proof.prove import Proof, prove_broken
from hopweave.hashing import digest
from hopweave.prompts.grammar.names import ENTITY_NOUNS, mention
from hopweave.prompts.grammar.vocabulary import relation_of
from hopweave.records import UNANSWERABLE, UNANSWERABLE_ALIASES, Node, Operation, Question, Step
from hopweave.tasks.stage_log import StageLog

SPARES = 2
"""How many times its share a world makes, if it has room. Some worlds have no gap, and others make up for them."""

Beginning = tuple[Operation, ...]


class Breaker:
    """Makes broken programs out of the proven ones of one world, each of them once."""

    def __init__(self, graph: Graph, proofs: Sequence[Proof], rng: Random) -> None:
        self._graph, self._rng = graph, rng
        self._tried: set[tuple[Operation, ...]] = set()
        self._beginnings: defaultdict[object, dict[Beginning, None]] = defaultdict(dict)
        """The ways to an entity, by their operations and its type."""
        found = [
            *(((Operation(op="start", node=id),), graph.nodes[id]) for id in graph.stated),
            *(way for sampler in dict.fromkeys(one.kind.sampler for one in proofs) for way in sampler.ways_in(graph)),
            *((one.trace.program[first:end], node) for one in proofs for first, end, node in _beginnings(one.trace)),
        ]
        for beginning, node in found:
            if node.image is None:
                self._beginnings[_form(beginning, node)][beginning] = None

    def broken(self, proof: Proof) -> Iterator[Proof]:
        """Yields the broken programs that differ from a proven one only in how a branch comes to an entity."""
        kind, whole = proof.kind, proof.trace.program
        programs = [
            (*whole[:first], *other, *whole[end:])
            for first, end, node in _beginnings(proof.trace)
            for other in self._beginnings[_form(whole[first:end], node)]
            if {one.predicate for one in other} & {one.predicate for one in whole[end:]} <= {None}
        ]
        for program in self._rng.sample(programs, len(programs)):
            if program not in self._tried:
                self._tried.add(program)
                with suppress(ItemError):
                    _, broken = prove_broken(self._graph, program)
                    if not _has_kin(broken):
                        yield Proof(kind, broken, 0.0)


def room_for(proven: int, share: float, per_world: int) -> tuple[int, int]:
    """Gives how many of a world's proven questions to keep, and how many broken ones to make beside them."""
    kept = min(proven, round(per_world * (1 - share)))
    wanted = per_world if share == 1 else ceil(SPARES * kept * share / (1 - share))
    return kept, min(wanted, per_world - kept)


def turns(forms: Sequence[tuple[str, ...]], count: int, rng: Random) -> Iterator[list[int]]:
    """For each question to make, yields the places of those to try: one at random, others of its form, the shortest.

    Long chains meet more gaps, so to take whichever breaks first would make length a sign of being unanswerable.
    """
    order = rng.sample(range(len(forms)), len(forms))
    for turn in (number % len(forms) for number in range(count if forms else 0)):
        wanted = forms[order[turn]]
        yield sorted(order[turn:] + order[:turn], key=lambda place: (forms[place] != wanted, len(forms[place])))


def as_unanswerable(question: Question, trace: BrokenTrace) -> Question:
    """Turns the record of a careless reader's run into that of its question: the steps end where the text does."""
    borrowed = {fact.id for fact in trace.borrowed}
    cut = next(place for place, step in enumerate(question.steps) if step.fact_id in borrowed)
    last = Step(text=_what_is_missing(trace), fact_id=None, depends_on=question.steps[cut].depends_on)
    return replace(
        question,
        answer=UNANSWERABLE,
        answer_type="text",
        answer_items=[UNANSWERABLE],
        aliases=list(UNANSWERABLE_ALIASES),
        broken_at=trace.broken_at,
        steps=[*question.steps[:cut], last],
    )


def within_share(questions: Sequence[Question], share: float, log: StageLog) -> list[Question]:
    """Drops the unanswerable questions that are over their share, and leaves each form as near that share as it can.

    A form that breaks easily makes up for others only so far, or it would betray the answer.
    """
    if share == 1:
        return list(questions)
    odds = share / (1 - share)
    whole = Counter(_stratum(one) for one in questions if one.broken_at is None)
    met: Counter[object] = Counter()
    urgency: dict[str, float] = {}
    for one in sorted((one for one in questions if one.broken_at is not None), key=lambda one: digest(one.id)):
        met[stratum := _stratum(one)] += 1
        urgency[one.id] = whole[stratum] / (met[stratum] - 0.5)
    most = min(round(whole.total() * odds), sum(one * odds * SPARES >= 1 for one in urgency.values()))
    spare = dict.fromkeys(sorted(urgency, key=lambda id: -urgency[id])[most:])
    for id in spare:
        log.reject("question", id, ItemError("surplus", "questions.unanswerable has its share without it"))
    return [question for question in questions if question.id not in spare]


def _stratum(question: Question) -> object:
    return question.split, question.hops, *(operation.op for operation in question.program[:1])


def _beginnings(trace: Trace) -> Iterator[tuple[int, int, Node]]:
    """Each slice of a program that leads from the start of a branch to one entity, with that entity."""
    first = 0
    for index, result in enumerate(trace.results):
        first = first if trace.inputs[index] else index
        if trace.takers[index] == "follow" and len(result.nodes) == 1 and result.node.image is None:
            yield first, index + 1, result.node


def _form(beginning: Beginning, node: Node) -> object:
    return node.type, *((operation.op, operation.inputs) for operation in beginning)


def _has_kin(trace: BrokenTrace) -> bool:
    """Whether the entity has a relation that the grammar counts as nearly the same as the missing one."""
    family = relation_of(str(trace.program[trace.broken_at].predicate)).family
    return any(relation_of(predicate).family == family for predicate, _ in trace.graph.stated[trace.stuck.id])


def _what_is_missing(trace: BrokenTrace) -> str:
    hop, other = trace.program[trace.broken_at], trace.results[trace.broken_at].nodes[0]
    noun = ENTITY_NOUNS.get(other.type) if other.image is None else None
    anything = "anyone" if other.type == "person" else f"any {noun}" if noun else "anything"
    subject, target = (anything, mention(trace.stuck)) if hop.inverse else (mention(trace.stuck), anything)
    said = relation_of(str(hop.predicate)).of_subject[0].format(target)
    return f"The text does not say that {subject} {said}, so the question is {UNANSWERABLE}."
