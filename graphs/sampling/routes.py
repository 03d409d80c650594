"""This module chooses the routes that are worth asking in a world of photos."""

from collections import Counter
from collections.abc import Iterator
from math import ceil

from hopweave.errors import ItemError
from hopweave.graphs.graph import Graph
from hopweave.graphs.kinds.base import Kind, kind_of
from hopweave.graphs.programs.trace import Trace
from hopweave.graphs.routes.drafts import Draft, comparisons, routes
from hopweave.graphs.routes.legs import RESOLVE, Legs
from hopweave.graphs.routes.offers import weights_of
from hopweave.graphs.sampling.base import Driver, Sampler
from hopweave.graphs.sampling.chains import deal
from hopweave.hashing import seeded
from hopweave.records import Node, Operation

MAX_CLAUSES = 3
"""A sentence that nests more takes several readings."""
MAX_PER_ENDING = 4
"""How many questions of a world may end on one fact. Each has to come by a look that the others do not."""


class RouteSampler(Sampler[Kind]):
    """Takes the best routes first, and those that bring new facts. A weak one is asked only for a new ending."""

    def sample(self, driver: Driver) -> None:
        wanted, rng = self.wanted, seeded(self.graph.world.id, "sample")
        weights, legs = weights_of(wanted.kinds), Legs(self.graph)
        drafts = [one for one in routes(legs, wanted.max_hops * wanted.has_own_hops, rng) if one.kind in weights]
        is_free = wanted.has_own_hops or bool(wanted.kinds)
        if not is_free:
            drafts = _best_of(drafts)
        if "compare" in weights:
            # A coin answers half of them, so they take their share of what the world has to ask, not of the quota.
            others = sum(weights.values()) - weights["compare"]
            most = min(self.quota, len(drafts)) * weights["compare"] / others if others else self.quota
            drafts += comparisons(self.graph, legs, int(most + rng.random()), rng)
        total = sum(weights[name] for name in {draft.kind for draft in drafts})
        room = {draft.kind: ceil(self.quota * weights[draft.kind] / total) for draft in drafts}
        asked: Counter[str] = Counter()
        uses: Counter[str] = Counter()
        endings: Counter[str] = Counter()

        def rank(draft: Draft) -> tuple[float, float]:
            repeats = sum(map(uses.__getitem__, draft.looks))
            return -asked[draft.kind] / weights[draft.kind], draft.appeal / (1 + repeats) ** 2

        for hops in deal(wanted.hops, self.quota, rng) if wanted.has_own_hops else [None] * self.quota:
            while draft := max((one for one in drafts if hops in (None, one.hops)), key=rank, default=None):
                drafts.remove(draft)
                try:
                    driver.ask(kind_of(self.graph.features, draft.program), Trace(self.graph, draft.program), rng)
                except ItemError:
                    continue
                asked[draft.kind] += 1
                uses.update(draft.looks)
                endings[draft.ending] += 1
                drafts = [
                    other
                    for other in drafts
                    if other.looks != draft.looks
                    and (is_free or not all(map(uses.__getitem__, other.looks)))
                    and asked[other.kind] < room[other.kind]
                    and endings[other.ending] < (1 if other.is_weak else MAX_PER_ENDING)
                ]
                break

    @classmethod
    def ways_in(cls, graph: Graph) -> Iterator[tuple[tuple[Operation, ...], Node]]:
        return ((leg.program, graph.nodes[id]) for id, legs in Legs(graph).ways_in.items() for leg in legs)


def _best_of(drafts: list[Draft]) -> list[Draft]:
    """Leaves out the routes that boxes or a coin would answer, or that look once, unless the world has no others."""
    drafts = [draft for draft in drafts if sum(one.op == "follow" for one in draft.program) <= MAX_CLAUSES]
    drafts = [draft for draft in drafts if draft.by_pixels] or drafts
    drafts = [draft for draft in drafts if draft.choices > 2 or draft.program[-2] == RESOLVE] or drafts
    return [draft for draft in drafts if len(draft.looks) > 1] or drafts
