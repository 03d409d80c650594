"""This module joins the halves of routes into programs, and says what sets each apart. They are yet to be proven."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from math import ceil
from random import Random

from hopweave.graphs.graph import Graph
from hopweave.graphs.routes.comparing import COMPARED, NO, YES, compared
from hopweave.graphs.routes.index import RouteIndex
from hopweave.graphs.routes.legs import RESOLVE, Leg, Legs
from hopweave.graphs.routes.offers import kind_of_reading
from hopweave.graphs.routes.sights import needs_pixels
from hopweave.records import Fact, KindName, Operation

GOOD_ODDS = 4
_TRIES = 2
_MAX_WAY_IN = 2
"""The most hops by which a comparison comes to the entity of its second thing."""


@dataclass(slots=True, eq=False)
class Draft:
    program: tuple[Operation, ...]
    kind: KindName
    hops: int
    ending: str
    """The id of the visual fact that it ends on."""
    looks: frozenset[str]
    """The ids of all its visual facts."""
    images: frozenset[int | None]
    """Where it looks."""
    by_pixels: bool
    choices: float
    is_weak: bool
    """Whether it leaves a guesser few choices, or stays in one image."""
    appeal: float
    is_among_namesakes: bool = False
    """Whether it has to tell two things of one name apart, which is worth an even guess."""

    @property
    def clauses(self) -> int:
        """How many clauses its question nests in one phrase."""
        return sum(operation.op == "follow" for operation in self.program) - (self.kind == "compare")


def routes(graph: Graph, legs: Legs, max_hops: int | None, rng: Random) -> Iterator[Draft]:
    """Every way in with every way on. Given `max_hops`, they are also begun earlier in the text, up to that length."""
    for entity, ways_on in legs.ways_on.items():
        ways_in = list(legs.ways_in[entity])
        for way_in in ways_in:
            if max_hops and way_in.hops + 1 < max_hops:
                ways_in += legs.lead_ins(way_in)  # The loop comes to these in their turn.
            found = {graph.nodes[fact.object].name for fact in way_in.seen if fact.object}
            for way_on in (leg.without_options(found) for leg in ways_on if way_in.joins(leg)):
                if (choices := _choices(entity, way_in, way_on)) < 2:
                    continue
                draft = _draft(
                    program=way_in.program + way_on.program,
                    kind=kind_of_reading(str(way_on.program[-1].attribute)),
                    hops=way_in.hops + way_on.hops,
                    seen=way_in.seen + way_on.seen,
                    choices=choices,
                    images=(way_in.image, way_on.image),
                    rng=rng,
                )
                draft.is_among_namesakes = way_on.choices == choices
                yield draft


def _choices(entity: str, way_in: Leg, way_on: Leg) -> float:
    """One in how many guesses the proof will find to be right, as far as the lanes tell."""
    lanes = way_on.lanes or {}
    if entity not in lanes:
        return 0
    answers = [answer for id, answer in lanes.items() if way_in.lanes is None or id in way_in.lanes]
    return min(len(answers) / answers.count(lanes[entity]), way_on.choices or len(answers))


def comparisons(graph: Graph, legs: Legs, most: int, is_proven: Callable[[Draft], bool], rng: Random) -> list[Draft]:
    """At most so many. They are drawn from proven pairs of a yes and a no, so that each is as likely as the other."""
    ends = [(entity, leg) for entity, own in legs.ways_to_things.items() for leg in own]
    index = graph.index(RouteIndex)
    things = {leg.nodes[0]: graph.nodes[leg.nodes[0]] for _, leg in ends}

    def answered(attribute: str, answer: str) -> Iterator[Draft]:
        for one, other in rng.sample(pairs, len(pairs)):
            found = compared(attribute, *((index.sights(things[id]), things[id]) for id in (one, other)))
            if found and found[0] == answer:
                entity, first = rng.choice([end for end in ends if end[1].nodes[0] == one])
                ways = [
                    (way_in, second)
                    for holder, second in ends
                    if second.nodes[0] == other
                    for way_in in legs.ways_in[holder]
                    if way_in.joins(second) and {entity, one}.isdisjoint(way_in.nodes) and way_in.hops <= _MAX_WAY_IN
                ]
                if ways:
                    way_in, second = max(rng.sample(ways, len(ways)), key=lambda way: len(way[0].seen))
                    yield _comparison(entity, first, way_in, second, attribute, found[1], rng)

    pairs = [(a, b) for a, one in things.items() for b, other in things.items() if one.image != other.image]
    drafts: list[Draft] = []
    for attribute in rng.sample(COMPARED, len(COMPARED)):
        yes, no = (filter(is_proven, islice(answered(attribute, answer), _TRIES * most)) for answer in (YES, NO))
        for twins in islice(zip(yes, no, strict=False), ceil((most - len(drafts)) / 2)):
            drafts += twins
    return rng.sample(drafts, min(most, len(drafts)))


def _comparison(
    entity: str, first: Leg, way_in: Leg, second: Leg, attribute: str, facts: tuple[Fact, Fact], rng: Random
) -> Draft:
    program = Operation(op="start", node=entity), *first.program, *way_in.program, *second.program
    match = Operation(op="match", attribute=attribute, inputs=(1, len(program) - 1))
    seen = facts[0], *way_in.seen, facts[1]
    return _draft(
        program=(*program, match),
        kind="compare",
        hops=way_in.hops + 2,
        seen=seen,
        choices=2,
        images=(first.image, way_in.image, second.image),
        rng=rng,
    )


def _draft(
    *,
    program: tuple[Operation, ...],
    kind: KindName,
    hops: int,
    seen: tuple[Fact, ...],
    choices: float,
    images: tuple[int | None, ...],
    rng: Random,
) -> Draft:
    looked_at = frozenset(filter(None, images))
    is_across = len(looked_at) > 1
    by_pixels = any(needs_pixels(fact.predicate) for fact in seen)
    is_weak = choices < GOOD_ODDS or not is_across
    appeal = choices * len(seen) ** 2 * (4 if by_pixels else 1) * (3 if is_across else 1) * (1 + rng.random())
    appeal *= 1 + (program[0].op == "start" and RESOLVE in program[:3])  # The passage itself points by description.
    return Draft(
        program,
        kind,
        hops,
        seen[-1].id,
        frozenset(fact.id for fact in seen),
        looked_at,
        by_pixels,
        choices,
        is_weak,
        appeal,
    )
