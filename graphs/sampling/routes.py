"""This module chooses the routes that are worth asking in a world of photos."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from random import Random

from hopweave.errors import ItemError
from hopweave.graphs.kinds.base import Kind
from hopweave.graphs.programs.trace import Trace
from hopweave.graphs.routes.drafts import Leg, Legs
from hopweave.graphs.routes.offers import kind_of_reading, weights_of
from hopweave.graphs.routes.sights import needs_pixels
from hopweave.graphs.sampling.base import Driver, Sampler
from hopweave.graphs.sampling.chains import deal
from hopweave.hashing import seeded
from hopweave.records import KindName

MAX_PER_ENDING = 3
"""How many questions of a world may end on one fact. Each has to come by a look that the others do not."""
GOOD_ODDS = 4
"""A route is weak if a guesser has fewer choices than this, if it has just one look, or if boxes would answer it."""


@dataclass(slots=True, eq=False)
class _Route:
    way_in: Leg
    way_on: Leg
    kind: KindName
    hops: int
    ending: str
    looks: frozenset[str]
    """The ids of its visual facts."""
    by_pixels: bool
    is_weak: bool
    appeal: float


class RouteSampler(Sampler[Kind]):
    """Takes the best routes first, and those that bring new facts. A weak one is asked only for the sake of those."""

    def sample(self, driver: Driver) -> None:
        (kind,), rng = self.kinds, seeded(self.graph.world.id, "sample")
        weights = weights_of(self.wanted.kinds)
        routes = [route for route in self._routes(rng) if route.kind in weights]
        if not self.wanted.has_own_hops and not self.wanted.kinds:
            routes = _best_of(routes)
        total = sum(weights[name] for name in {route.kind for route in routes})
        room = {name: ceil(self.quota * weight / total) for name, weight in weights.items()} if routes else {}
        asked: Counter[str] = Counter()
        uses: Counter[str] = Counter()
        endings: Counter[str] = Counter()

        def rank(route: _Route) -> tuple[float, float]:
            return -asked[route.kind] / weights[route.kind], route.appeal / (1 + sum(uses[id] for id in route.looks))

        lengths = deal(self.wanted.hops, self.quota, rng) if self.wanted.has_own_hops else [None] * self.quota
        for hops in lengths:
            while route := max((one for one in routes if hops in (None, one.hops)), key=rank, default=None):
                routes.remove(route)
                try:
                    driver.ask(kind, Trace(self.graph, route.way_in.program + route.way_on.program), rng)
                except ItemError:
                    continue
                asked[route.kind] += 1
                uses.update(route.looks)
                endings[route.ending] += 1
                routes = [
                    other
                    for other in routes
                    if other.looks != route.looks
                    and asked[other.kind] < room[other.kind]
                    and endings[other.ending] < (1 if other.is_weak else MAX_PER_ENDING)
                ]
                break

    def _routes(self, rng: Random) -> Iterator[_Route]:
        legs = Legs(self.graph)
        for entity, ways_on in legs.ways_on.items():
            ways_in = list(legs.ways_in[entity])
            for way_in in ways_in if self.wanted.has_own_hops else ():
                # The list grows as it is gone through, so each lead-in gets its own.
                ways_in += legs.lead_ins(way_in) if way_in.hops + 1 < self.wanted.max_hops else ()
            for way_in in ways_in:
                yield from (_route(way_in, way_on, rng) for way_on in ways_on if way_in.joins(way_on))


def _best_of(routes: list[_Route]) -> list[_Route]:
    """Leaves out the routes that boxes would answer, and those with a single look, unless the world has no others."""
    routes = [route for route in routes if route.by_pixels] or routes
    return [route for route in routes if len(route.looks) > 1] or routes


def _route(way_in: Leg, way_on: Leg, rng: Random) -> _Route:
    seen = *way_in.seen, *way_on.seen
    choices = min(way_in.choices or way_on.choices, way_on.choices)
    by_pixels = any(needs_pixels(fact.predicate) for fact in seen)
    is_weak = choices < GOOD_ODDS or len(seen) < 2 or not by_pixels or way_in.image == way_on.image
    appeal = choices * len(seen) * (4 if by_pixels else 1) * (1 if way_in.image in (None, way_on.image) else 3)
    return _Route(
        way_in=way_in,
        way_on=way_on,
        kind=kind_of_reading(str(way_on.program[-1].attribute)),
        hops=way_in.hops + way_on.hops,
        ending=seen[-1].id,
        looks=frozenset(fact.id for fact in seen),
        by_pixels=by_pixels,
        is_weak=is_weak,
        appeal=appeal * (1 + rng.random()),
    )
