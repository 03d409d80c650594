"""This module chooses the routes that are worth asking in a world of photos."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial

from hopweave.errors import ItemError
from hopweave.graphs.graph import Graph
from hopweave.graphs.kinds.base import Kind, kind_of
from hopweave.graphs.programs.trace import Trace
from hopweave.graphs.proof.prove import guess_rate
from hopweave.graphs.routes.drafts import GOOD_ODDS, Draft, comparisons, routes
from hopweave.graphs.routes.legs import Legs
from hopweave.graphs.routes.offers import USUAL_KINDS, weights_of
from hopweave.graphs.sampling.base import Driver, Sampler
from hopweave.graphs.sampling.chains import deal
from hopweave.hashing import seeded
from hopweave.records import KindName, Node, Operation

MAX_CLAUSES = 3
"""A sentence that nests more takes several readings."""
MAX_PER_ENDING = 4
"""How many questions of a world may end on one fact."""
_PLENTIFUL = ("compare", "place")
"""These never run out, and a guess does well on them. So they get a share of what is asked, and not of the quota."""
_USUAL_COMPARISONS = 2
_BY_BOXES = 0.2
"""The share of a world's questions that need no pixels, if it has others. They must bring only new facts."""


class RouteSampler(Sampler[Kind]):
    """Takes the best routes first. Unless the settings ask for a mix, it takes only those that bring a new fact."""

    def sample(self, driver: Driver) -> None:
        wanted, rng = self.wanted, seeded(self.graph.world.id, "sample")
        weights, legs = weights_of(wanted.kinds), self.graph.index(Legs)
        has_own_kinds = weights is not USUAL_KINDS
        is_mixed = wanted.has_own_hops or has_own_kinds
        max_hops = wanted.max_hops if wanted.has_own_hops else None
        drafts = [one for one in routes(self.graph, legs, max_hops, rng) if one.kind in weights]
        if "compare" in weights:
            most = self.quota if has_own_kinds else _USUAL_COMPARISONS
            drafts += comparisons(self.graph, legs, most, partial(self._is_proven, driver), rng)
        pile = _Pile(drafts if is_mixed else _best_of(drafts), weights, self.quota, rng.random(), only_new=not is_mixed)
        for hops in deal(wanted.hops, self.quota, rng) if wanted.has_own_hops else [None] * self.quota:
            while draft := pile.take(hops):
                with suppress(ItemError):
                    kind, trace = kind_of(self.graph.features, draft.program), Trace(self.graph, draft.program)
                    # The lanes can overstate the choices, and a draft was chosen for those.
                    driver.ask(kind, trace, rng, 1 if is_mixed else 1 / min(draft.choices, GOOD_ODDS - 1))
                    pile.count(draft)
                    break
            if not draft and hops is None:
                break

    def _is_proven(self, driver: Driver, draft: Draft) -> bool:
        try:
            kind, trace = kind_of(self.graph.features, draft.program), Trace(self.graph, draft.program)
            driver.check_room(trace)
            kind.check_evidence(trace)
            guess_rate(kind, trace)
        except ItemError:
            return False
        return True

    @classmethod
    def ways_in(cls, graph: Graph) -> Iterator[tuple[tuple[Operation, ...], Node]]:
        return ((leg.program, graph.nodes[id]) for id, legs in graph.index(Legs).ways_in.items() for leg in legs)


class _Pile:
    """The drafts that are still worth asking, given those that have been asked."""

    def __init__(
        self, drafts: list[Draft], weights: Mapping[KindName, float], quota: int, luck: float, *, only_new: bool
    ) -> None:
        """`luck`, from 0 to 1, rounds the shares, so that they hold over many small worlds."""
        self._drafts, self._quota, self._luck, self._only_new = drafts, quota, luck, only_new
        offered = {draft.kind: weights[draft.kind] for draft in drafts}
        self._shares = {kind: weight / sum(offered.values()) for kind, weight in offered.items()}
        self._prefers_pixels = only_new and any(one.by_pixels and one.kind != "compare" for one in drafts)
        self._by_boxes = 0
        self._asked: Counter[str] = Counter()
        self._uses: Counter[str] = Counter()
        self._endings: Counter[str] = Counter()
        self._images: set[int | None] = set()

    def take(self, hops: int | None) -> Draft | None:
        """The best draft of that length, of the kind that is furthest behind its share."""
        any_will_do = not self._prefers_pixels or self._by_boxes + self._luck < _BY_BOXES * self._asked.total()
        fitting = [one for one in self._drafts if hops in (None, one.hops) and (any_will_do or one.by_pixels)]
        for kind in sorted(filter(self._has_room, self._shares), key=lambda one: self._asked[one] / self._shares[one]):
            if drafts := [one for one in fitting if one.kind == kind]:
                self._drafts.remove(best := max(drafts, key=self._appeal))
                return best
        return None

    def count(self, asked: Draft) -> None:
        self._asked[asked.kind] += 1
        self._by_boxes += not asked.by_pixels
        self._uses.update(asked.looks)
        self._endings[asked.ending] += 1
        self._images |= asked.images
        self._drafts = [draft for draft in self._drafts if draft.looks != asked.looks and self._is_wanted(draft)]

    def _has_room(self, kind: KindName) -> bool:
        if kind in _PLENTIFUL and not self._shares.keys() <= set(_PLENTIFUL):
            return self._asked[kind] + self._luck < self._shares[kind] * self._asked.total()
        return self._asked[kind] < self._shares[kind] * self._quota

    def _is_wanted(self, draft: Draft) -> bool:
        if self._prefers_pixels and not draft.by_pixels:
            return not draft.is_weak and draft.looks.isdisjoint(self._uses)
        if draft.kind == "compare":
            return True
        # A weak route is worth asking only for the sake of a photo that no question has looked at.
        is_new = not (draft.images <= self._images if draft.is_weak else draft.looks <= self._uses.keys())
        return (is_new or not self._only_new) and self._endings[draft.ending] < MAX_PER_ENDING

    def _appeal(self, draft: Draft) -> float:
        """Comparisons keep the order in which they were drawn. New facts would favour a yes."""
        repeats = sum(map(self._uses.__getitem__, draft.looks))
        return 0 if draft.kind == "compare" else draft.appeal / (1 + repeats) ** 2


def _best_of(drafts: list[Draft]) -> list[Draft]:
    """Leaves out the routes that a coin would answer, or that look once, unless the world has no others."""
    drafts = [draft for draft in drafts if draft.clauses <= MAX_CLAUSES]
    for is_good in (
        lambda draft: draft.choices >= 3 or draft.is_among_namesakes or draft.kind == "compare",
        lambda draft: len(draft.looks) > 1,
    ):
        good = list(filter(is_good, drafts))
        drafts = good if any(draft.kind != "compare" for draft in good) else drafts
    return drafts
