"""This module runs a program for a reader who has to guess at some operations, and holds two such readers."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from copy import copy

from hopweave.errors import ItemError
from hopweave.graphs.graph import way_of
from hopweave.graphs.operations.follow import seen_link
from hopweave.graphs.programs.operator import Result
from hopweave.graphs.programs.trace import NAME, Trace
from hopweave.graphs.proof.cheats.typical import Typical
from hopweave.records import Node

Weighted = list[tuple[Result, float]]
Guesser = Callable[[Trace, int], Weighted | None]
"""Gives what a reader might take for an operation's result, or None if they get it right.

The trace holds the reader's own results so far. Its last is what the operation truly gives after those.
"""


def answers_of(trace: Trace, guess: Guesser) -> Mapping[str, float]:
    """Gives the chance of each answer. The reader passes over a guess from which the program cannot go on."""
    own = copy(trace)
    own.results = []
    known: dict[object, Mapping[str, float]] = {}

    def answers_from(index: int) -> Mapping[str, float]:
        if index == len(trace.program):
            return {own.results[-1].value: 1.0}
        # Routes that have met go on alike, so the rest is run once for them all.
        waiting = (place for inputs in trace.inputs[index:] for place in inputs if place < index)
        state = index, *(_identity(own.results[place]) for place in waiting)
        if state not in known:
            known[state] = _mixed(outcomes(index))
        return known[state]

    def outcomes(index: int) -> Iterable[tuple[Mapping[str, float], float]]:
        try:
            result = trace.operators[index].run(own, index, *(own.results[place] for place in trace.inputs[index]))
        except ItemError:
            return
        own.results[index:] = [result]
        for guessed, weight in guess(own, index) or [(result, 1.0)]:
            own.results[index:] = [guessed]
            yield answers_from(index + 1), weight

    return answers_from(0)


def is_guessed(trace: Trace, guess: Guesser) -> bool:
    """Tells whether a reader has to guess anywhere on the right route."""
    return any(guess(trace, index) is not None for index in range(len(trace.program)))


def candidates_of(trace: Trace, index: int) -> list[Node] | None:
    """Gives the things of a description's class. A decoy's passage may name its thing where the right one describes."""
    try:
        return trace.operators[index].candidates(trace, index)
    except ItemError:
        return None


def any_of_the_class(trace: Trace, index: int) -> Weighted | None:
    """This reader ignores every description, and takes any thing of its class.

    It is not tried on the search for an image in a corpus. Any image would do there, and the guess rate measures that.
    """
    candidates = None if trace.operators[index].describes else candidates_of(trace, index)
    return None if candidates is None else [(Result((thing,)), 1.0) for thing in candidates]


def typical_of_the_thing(typical: Typical, trace: Trace, index: int) -> Weighted | None:
    """This reader finds the right thing, and then answers with what is typical of its name."""
    if trace.program[index] == NAME and (look := seen_link(trace, index - 1)):
        hop = trace.program[index - 1]
        return as_values(typical.targets(look.source, way_of(hop), hop.type))
    return as_values(trace.operators[index].expected(trace, index, typical.values))


def as_values(chances: Mapping[str, float] | None) -> Weighted | None:
    """A reader who knows of no likely value gives an empty one."""
    if chances is None:
        return None
    return [(Result((), (value,)), chance) for value, chance in chances.items() if chance] or [(Result((), ("",)), 1.0)]


def _identity(result: Result) -> object:
    return tuple(node.id for node in result.nodes), result.items, tuple(fact.id for fact in result.facts)


def _mixed(outcomes: Iterable[tuple[Mapping[str, float], float]]) -> Mapping[str, float]:
    sums: defaultdict[str, float] = defaultdict(float)
    for answers, weight in outcomes:
        for answer, chance in answers.items():
            sums[answer] += chance * weight
    total = sum(sums.values())
    return {answer: value / total for answer, value in sums.items() if value}
