"""This module tries the shortcuts on a question: ways to answer without following its program.

A tie scores the chance of picking the right one.
"""

from collections import ChainMap, Counter, defaultdict
from collections.abc import Callable, Mapping
from itertools import product
from typing import NamedTuple

import networkx as nx

from hopweave.domains import Feature
from hopweave.graphs.graph import Graph
from hopweave.graphs.kinds.base import Kind
from hopweave.graphs.programs.trace import Trace
from hopweave.records import Node


def chance(answer: str, guesses: list[str]) -> float:
    return guesses.count(answer) / len(guesses) if guesses else 0.0


def commonest(counts: Counter[str]) -> list[str]:
    most = max(counts.values(), default=0)
    return [value for value, count in counts.items() if count == most]


def shortcuts(trace: Trace, prior: float) -> dict[str, float]:
    """The chance of each cheat that applies to a program. `prior` is that of `Priors`, and the rest need a context."""
    by_text = None if Feature.CORPUS in trace.graph.features else _nearest(trace, _characters_from)
    if by_text is None:
        return {"prior for the name": prior}
    values = trace.operators[last := _last_reading(trace)].possible_values(trace, last)
    scores = {"commonest value": chance(trace.answer, commonest(Counter(values))), "prior for the name": prior}
    # With one hop, the nearest thing is the honest way to the answer.
    if len(trace.places("follow")) > 1:
        scores |= {"nearest mention": by_text, "closest thing": _nearest(trace, _facts_from) or 0.0}
    return scores


def _nearest(trace: Trace, distances_from: Callable[[Graph, Node], Mapping[str, int]]) -> float | None:
    """Ends each branch on what is nearest to its start, whatever is said of it, and does the rest honestly."""
    guesses = []
    for branch in trace.branches:
        if branch.picture:
            return None
        distances = distances_from(trace.graph, trace.results[branch.first].node)
        if (swaps := trace.operators[branch.last + 1].nearest(trace, branch.last + 1, distances)) is None:
            return None
        guesses.append(swaps)
    answers = (trace.answer_with(ChainMap(*swaps)) for swaps in product(*guesses))
    return chance(trace.answer, [answer for answer in answers if answer is not None])


def _characters_from(graph: Graph, start: Node) -> dict[str, int]:
    """How near to a mention of the start the text mentions each node."""
    mentions = graph.index(_mentions)
    starts = mentions.get(start.id, [0])
    return {id: min(abs(place - start) for place in places for start in starts) for id, places in mentions.items()}


def _facts_from(graph: Graph, start: Node) -> dict[str, int]:
    """How few facts join each node to the start."""
    return nx.single_source_shortest_path_length(graph.network.to_undirected(as_view=True), start.id)


def _mentions(graph: Graph) -> dict[str, list[int]]:
    """Where each node is named, in characters from the start of the whole text."""
    passages = graph.world.passages
    mentions: defaultdict[str, list[int]] = defaultdict(list)
    for fact in graph.world.facts:
        if fact.passage is not None and fact.span is not None:
            offset = sum(len(passage.text) for passage in passages[: fact.passage]) + fact.span[0]
            text = passages[fact.passage].text[slice(*fact.span)].lower()
            for node_id in filter(None, (fact.subject, fact.object)):
                mentions[node_id].append(offset + max(0, text.find(graph.nodes[node_id].name.lower())))
    return mentions


def _last_reading(trace: Trace) -> int:
    """The place of the last operation that makes a value of nodes."""
    return max(index for index, operator in enumerate(trace.operators) if operator.gives_value and trace.given(index))


class Lesson(NamedTuple):
    """A question's answer, the image that shows it, and what a cheat could file it under, the most telling first."""

    answer: str
    image: str
    clues: list[tuple[str, ...]]


def lesson_of(kind: Kind, trace: Trace) -> Lesson:
    asked, last = kind.asks_for(trace), _last_reading(trace)
    clues = [(asked, *clue) for clue in (*trace.operators[last].clues(trace, last), ())]
    return Lesson(trace.answer, trace.pictures[-1].image.id, clues)


class Priors:
    """The cheat that knows which thing is meant, and gives the commonest answer for its name in other worlds.

    It learns nothing from the question's own image, in whichever world.
    """

    def __init__(self) -> None:
        self._all: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        self._by_image: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)

    def learn(self, lesson: Lesson) -> None:
        """Takes in one question's answer."""
        for clue in lesson.clues:
            self._all[clue][lesson.answer] += 1
            self._by_image[lesson.image, *clue][lesson.answer] += 1

    def score(self, lesson: Lesson) -> float:
        """Answers by the most telling clue that other images have shown."""
        for clue in lesson.clues:
            if counts := self._all[clue] - self._by_image[lesson.image, *clue]:
                return chance(lesson.answer, commonest(counts))
        return 0.0
