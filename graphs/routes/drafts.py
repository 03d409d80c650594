"""This module joins the halves of routes into programs, and says what sets each apart. They are yet to be proven."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from hopweave.graphs.graph import Graph
from hopweave.graphs.routes.comparing import COMPARED, NO, YES, compared
from hopweave.graphs.routes.index import RouteIndex
from hopweave.graphs.routes.legs import RESOLVE, Leg, Legs
from hopweave.graphs.routes.offers import kind_of_reading
from hopweave.graphs.routes.sights import needs_pixels
from hopweave.records import Fact, KindName, Operation

GOOD_ODDS = 4


@dataclass(slots=True, eq=False)
class Draft:
    program: tuple[Operation, ...]
    kind: KindName
    hops: int
    ending: str
    """The id of the visual fact that it ends on."""
    looks: frozenset[str]
    """The ids of all its visual facts."""
    by_pixels: bool
    choices: float
    is_weak: bool
    """Whether it leaves a guesser few choices, stays in one image, or could be answered from boxes."""
    appeal: float
    is_among_namesakes: bool = False
    """Whether it has to tell two things of one name apart, which is worth an even guess."""

    @property
    def clauses(self) -> int:
        """How many clauses its question nests in one phrase."""
        return sum(operation.op == "follow" for operation in self.program) - (self.kind == "compare")


def routes(legs: Legs, max_hops: int | None, rng: Random) -> Iterator[Draft]:
    """Every way in with every way on. Given `max_hops`, they are also begun earlier in the text, up to that length."""
    for entity, ways_on in legs.ways_on.items():
        ways_in = list(legs.ways_in[entity])
        for way_in in ways_in:
            if max_hops and way_in.hops + 1 < max_hops:
                ways_in += legs.lead_ins(way_in)  # The loop comes to these in their turn.
            for way_on in filter(way_in.joins, ways_on):
                if (choices := _choices(entity, way_in, way_on)) < 2:
                    continue
                draft = _draft(
                    program=way_in.program + way_on.program,
                    kind=kind_of_reading(str(way_on.program[-1].attribute)),
                    hops=way_in.hops + way_on.hops,
                    seen=way_in.seen + way_on.seen,
                    choices=choices,
                    is_across=way_in.image not in (None, way_on.image),
                    rng=rng,
                )
                draft.is_among_namesakes = way_on.choices == choices
                yield draft


def _choices(entity: str, way_in: Leg, way_on: Leg) -> float:
    """One in how many guesses the proof will find to be right, as far as the lanes tell."""
    lanes = way_on.lanes or {}
    answers = [answer for id, answer in lanes.items() if way_in.lanes is None or id in way_in.lanes]
    return min(len(answers) / answers.count(lanes[entity]), way_on.choices or len(answers))


def comparisons(graph: Graph, legs: Legs, most: int, rng: Random) -> list[Draft]:
    """At most so many. For each attribute, yes is as likely to be drawn as no."""
    ends = [(entity, leg) for entity, own in legs.ways_to_things.items() for leg in own]
    index, drafts = graph.index(RouteIndex), []
    pictured = {leg.nodes[0]: (index.sights(thing := graph.nodes[leg.nodes[0]]), thing) for _, leg in ends}
    pairs = [(one, other) for one in ends for other in ends if one[0] != other[0] and one[1].image != other[1].image]
    rng.shuffle(pairs)
    for attribute in COMPARED:
        by_answer: dict[str, list[Draft]] = {YES: [], NO: []}
        for (entity, first), (other, second) in pairs:
            found = compared(attribute, pictured[first.nodes[0]], pictured[second.nodes[0]])
            if found and len(by_answer[found[0]]) < most:
                ways = [one for one in legs.ways_in[other] if one.joins(second) and entity not in one.nodes]
                way_in = max(ways, key=lambda one: (one.nodes[0] != first.nodes[0], len(one.seen), -one.hops))
                by_answer[found[0]].append(_comparison(entity, first, way_in, second, attribute, found[1], rng))
            if min(map(len, by_answer.values())) == most:
                break
        drafts += [draft for twins in zip(*by_answer.values(), strict=False) for draft in twins]
    rng.shuffle(drafts)
    return sorted(drafts, key=lambda draft: not draft.by_pixels)[:most]


def _comparison(
    entity: str, first: Leg, way_in: Leg, second: Leg, attribute: str, facts: tuple[Fact, Fact], rng: Random
) -> Draft:
    program = Operation(op="start", node=entity), *first.program, *way_in.program, *second.program
    match = Operation(op="match", attribute=attribute, inputs=(1, len(program) - 1))
    seen = facts[0], *way_in.seen, facts[1]
    return _draft(
        program=(*program, match), kind="compare", hops=way_in.hops + 2, seen=seen, choices=2, is_across=True, rng=rng
    )


def _draft(
    *,
    program: tuple[Operation, ...],
    kind: KindName,
    hops: int,
    seen: tuple[Fact, ...],
    choices: float,
    is_across: bool,
    rng: Random,
) -> Draft:
    by_pixels = any(needs_pixels(fact.predicate) for fact in seen)
    is_weak = (choices < GOOD_ODDS and kind != "compare") or not by_pixels or not is_across
    appeal = choices * len(seen) * (4 if by_pixels else 1) * (3 if is_across else 1) * (1 + rng.random())
    appeal *= 1 + (program[0].op == "start" and RESOLVE in program[:3])  # The passage itself points by description.
    return Draft(
        program, kind, hops, seen[-1].id, frozenset(fact.id for fact in seen), by_pixels, choices, is_weak, appeal
    )
