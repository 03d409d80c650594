"""This module is the proof: forget any one fact or look, and the answer is at most half of what remains possible.

Each function raises ItemError with the first check that fails.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from hopweave.domains import Feature
from hopweave.errors import ItemError
from hopweave.graphs.graph import Graph, passage_of
from hopweave.graphs.kinds.base import Kind, kind_of
from hopweave.graphs.operations.follow import check_nameable
from hopweave.graphs.programs.operator import operator_of
from hopweave.graphs.programs.trace import Program, Trace
from hopweave.graphs.proof.broken import BrokenTrace, broken_traces
from hopweave.graphs.proof.distractors import check_distractors
from hopweave.graphs.proof.evidence import evidence_of
from hopweave.graphs.proof.pointers import PointerFaults
from hopweave.records import UNANSWERABLE, Operation, Question, World

MAX_GUESS_RATE = 0.5

Entries = Callable[[str], Sequence[World]]
"""Gives a domain's corpus, which is empty unless the domain is open."""


class Proof(NamedTuple):
    """A question that has passed. An unanswerable one has a `BrokenTrace`, and nothing to guess."""

    kind: Kind
    trace: Trace
    guess_rate: float


def prove(graph: Graph, world: World, question: Question) -> Proof:
    """Every check, from the published records alone. In a corpus, `world` is what the question claims to rest on."""
    if question.broken_at is not None:
        return _prove_unanswerable(graph, question)
    kind, trace = run(graph, question)
    hops = kind.hops(trace.program)
    claimed = question.answer, tuple(question.answer_items), question.mode, question.hops
    if claimed != (trace.answer, trace.items, kind.mode, hops):
        raise ItemError("wrong answer", f"the program gives '{trace.answer}' in {hops} hops of {kind.mode}")
    if question.unique_by != unique_by(trace):
        raise ItemError("wrong grounds", f"it is unique by {unique_by(trace)}")
    check_distractors(question)
    rate = guess_rate(kind, trace)
    check_evidence(kind, trace)
    kind.check_leaks(trace, question.question)
    if Feature.CORPUS in graph.features:
        graph.index(PointerFaults).check(trace)
        if world != evidence_of(trace, question.world_id, question.domain):
            raise ItemError("wrong evidence", "its world is not the passages and images that its program uses")
    return Proof(kind, trace, rate)


def prove_broken(graph: Graph, program: Program) -> tuple[Kind, BrokenTrace]:
    """Proves that a program leads nowhere by the text, and that a reader surely comes as far as that."""
    for operation in program:
        _check_fields(operation)
    kind, fault = kind_of(graph.features, program), ItemError("no decoys", "no other chain goes on to an answer")
    for trace in broken_traces(graph, program):
        try:
            kind.check_path(trace)
            check_evidence(kind, trace)
        except ItemError as error:
            fault = error
        else:
            return kind, trace
    raise fault


def run(graph: Graph, question: Question) -> tuple[Kind, Trace]:
    """A question's kind, and the run of its program."""
    for operation in question.program:
        _check_fields(operation)
    return kind_of(graph.features, question.program), Trace(graph, question.program)


def guess_rate(kind: Kind, trace: Trace) -> float:
    """The best chance of a reader who has forgotten something. It depends on the facts alone."""
    kind.check_path(trace)
    rate = 0.0
    # The doubts about the ending come first, since they are the cheapest.
    ending = trace.ending
    for index in (*range(ending, len(trace.program)), *range(ending)):
        for doubt in trace.operators[index].doubts(trace, index):
            if doubt.share > MAX_GUESS_RATE:
                raise ItemError(doubt.reason, f"without {doubt.forgotten}, {doubt.share:.0%} of guesses are right")
            if doubt.is_rated and doubt.share > rate:
                rate = doubt.share
    return rate


def check_evidence(kind: Kind, trace: Trace) -> None:
    """A reader who has only the pixels and the passages must come to the same facts."""
    graph = trace.graph
    kind.check_evidence(trace)
    for index, operator in enumerate(trace.operators):
        operator.check(trace, index)
    for source, target, fact in trace.links:
        if fact.seen_in == "text":
            for node in () if fact.description else (source, target):
                check_nameable(graph, node)
            text = passage_of(fact, graph.entry_of(fact))
            if not (text and fact.span and kind.is_stated(graph, fact, text[slice(*fact.span)])):
                raise ItemError("not stated", f"no span states fact {fact.id}, of {source.name} and {target.name}")


def unique_by(trace: Trace) -> Literal["facts", "labels"]:
    by_labels = any(operator.rests_on_labels(trace, index) for index, operator in enumerate(trace.operators))
    return "labels" if by_labels else "facts"


def graphs_of(entries: Entries) -> Callable[[World], Graph]:
    """Gives the graph on which a world's questions are proven: its domain's corpus, indexed once, or else its own."""

    @cache
    def corpus_of(domain: str) -> Graph | None:
        return Graph(corpus) if (corpus := entries(domain)) else None

    return lambda world: corpus_of(world.domain) or Graph(world)


def _prove_unanswerable(graph: Graph, question: Question) -> Proof:
    kind, trace = prove_broken(graph, question.program)
    hops = kind.hops(trace.program)
    claimed = question.answer, question.answer_items, question.broken_at, question.mode, question.hops
    if claimed != (UNANSWERABLE, [UNANSWERABLE], trace.broken_at, kind.mode, hops):
        raise ItemError("wrong answer", f"operation {trace.broken_at} leads nowhere, in {hops} hops of {kind.mode}")
    if {step.fact_id for step in question.steps} - {None, *(fact.id for fact in trace.true_facts)}:
        raise ItemError("wrong steps", "they go on where the text does not")
    check_distractors(question)
    kind.check_leaks(trace, question.question)
    return Proof(kind, trace, 0.0)


@lru_cache(maxsize=1 << 12)
def _check_fields(operation: Operation) -> None:
    used = {name: getattr(operation, name) for name in ("op", "inputs", *operator_of(operation.op).fields)}
    if operation != Operation(**used):
        raise ItemError("broken program", f"a {operation.op} has a field that means nothing to it")
