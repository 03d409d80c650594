"""This module is the cheat who has the text and a perfect detector's boxes and class names, but no pixels."""

from collections.abc import Mapping, Sequence
from itertools import compress, product
from math import prod

from hopweave.domains import Feature
from hopweave.graphs import geometry, lexicon
from hopweave.graphs.descriptions import DEPICTS, could_mean
from hopweave.graphs.graph import Graph, Link, way_of
from hopweave.graphs.operations.follow import seen_link
from hopweave.graphs.programs.operator import Result
from hopweave.graphs.programs.trace import Trace
from hopweave.graphs.proof.cheats.guessing import Weighted, as_values, candidates_of
from hopweave.graphs.proof.cheats.typical import Typical
from hopweave.graphs.view import box_of
from hopweave.graphs.weaving.statements import SPORTS
from hopweave.records import Node, Sight

PLAIN_OVERLAP = 0.5
"""Two boxes overlap plainly if this share of one of them lies within the other."""
_UNLIKELY = 0.01
"""The chance of a value that no other image has shown."""
_IN_PIXELS = frozenset((*lexicon.VALUES, lexicon.TEXT, DEPICTS))
"""The attributes that no box shows. Places, sizes and counts are not among them."""


def has_boxes(trace: Trace) -> bool:
    """Tells whether a program looks at things that a detector would box. Cells and whole pictures are not such."""
    pictures = trace.pictures
    is_boxed = all(not picture.is_whole and any(thing.box for thing in picture.things) for picture in pictures)
    return is_boxed and Feature.CELLS not in trace.graph.features


class BoxReader:
    """This reader gets right what names and boxes show, and guesses the rest by what is typical."""

    def __init__(self, typical: Typical) -> None:
        self._typical = typical

    def guess(self, trace: Trace, index: int) -> Weighted | None:
        graph, result = trace.graph, trace.results[index]
        if candidates := candidates_of(trace, index):
            look = trace.operators[index].look(trace, index)
            fits = ((one, prod(self._fits(graph, one, sight, candidates) for sight in look)) for one in candidates)
            return [(Result((thing,)), chance) for thing, chance in fits if chance]
        if link := seen_link(trace, index):
            return self._guess_target(trace, index, link)
        if _IN_PIXELS.isdisjoint(fact.predicate for fact in result.facts if fact.seen_in == "image"):
            return None
        if any(fact.predicate == "activity" and fact.value in SPORTS for fact in result.facts):
            return None
        if result.items:
            return as_values(trace.operators[index].expected(trace, index, self._likely_answers))
        return self._guess_members(trace, index)

    def _likely_answers(self, thing: Node | None, attribute: str) -> Mapping[str, float]:
        """The reader knows that a question does not ask for what goes without saying."""
        chances, name = self._typical.values(thing, attribute), thing.name if thing else ""
        return {value: chance for value, chance in chances.items() if not lexicon.obvious(name, value)}

    def _guess_target(self, trace: Trace, index: int, link: Link) -> Weighted | None:
        """Boxes settle a direction, and a relation whose two boxes overlap plainly. Else any that touch might do."""
        graph, hop, (source, target, _) = trace.graph, trace.program[index], link
        if hop.predicate in geometry.SPATIAL or _overlap(source, target) >= PLAIN_OVERLAP:
            return None
        names = self._typical.targets(source, way_of(hop), hop.type)
        things = (one for one in graph.picture_of[source.id].things if one is not source and graph.admits(hop, one))
        touching = (one for one in things if one is target or _overlap(source, one))
        return [(Result((thing,)), names.get(thing.name, _UNLIKELY)) for thing in touching]

    def _guess_members(self, trace: Trace, index: int) -> Weighted | None:
        """Weighs each part of a set that an operation might keep, by how likely its members are to fit."""
        members, look = trace.given(index), trace.operators[index].look(trace, index)
        if not look:
            return None
        chances = [prod(self._fits(trace.graph, one, sight, members) for sight in look) for one in members]
        return [
            (
                Result(tuple(compress(members, kept))),
                prod(chance if fits else 1 - chance for chance, fits in zip(chances, kept, strict=True)),
            )
            for kept in product((True, False), repeat=len(members))
            if any(kept)
        ]

    def _fits(self, graph: Graph, thing: Node, sight: Sight, peers: Sequence[Node]) -> float:
        """Gives the chance that one part of a description holds of a thing, which is one of its `peers`."""
        if sight.name is None and sight.relation is None:
            return self._has(graph, thing, sight, peers)
        others = [one for one in graph.picture_of[thing.id].things if could_mean(sight.name or one.name, one.name)]
        if sight.relation is None:
            return max((self._has(graph, other, sight, others) for other in others), default=0.0)
        touch = ((other, min(1.0, _overlap(thing, other) / PLAIN_OVERLAP)) for other in others if other is not thing)
        return max((share * self._has(graph, other, sight, others) for other, share in touch), default=0.0)

    def _has(self, graph: Graph, thing: Node, sight: Sight, peers: Sequence[Node]) -> float:
        if sight.attribute is None:
            return 1.0
        if sight.attribute in _IN_PIXELS:
            chance = self._typical.values(thing, sight.attribute).get(str(sight.value), 0.0)
            return min(max(chance, _UNLIKELY), 1 - _UNLIKELY)
        if sight.attribute in geometry.PLACES:
            place = geometry.place(box_of(thing), sight.attribute, graph.picture_of[thing.id].image)
            return _UNLIKELY if place is None else float(place == sight.value)
        beside = [one for one in peers if graph.picture_of[one.id] is graph.picture_of[thing.id]]
        return float(len(beside) > 1 and thing is max(beside, key=lambda one: _rank(one, str(sight.value))))


def _overlap(one: Node, other: Node) -> float:
    return geometry.overlap_of_smaller(box_of(one), box_of(other))


def _rank(thing: Node, value: str) -> float:
    """Orders things so that the one which is the larger, the smaller, or on the left or the right, comes last."""
    x, _, width, height = box_of(thing)
    measure = x + width / 2 if value in ("left", "right") else width * height
    return -measure if value in ("left", "smaller") else measure
