"""This module learns what is typical of a thing: that grass is green, and that what a man rides is often a horse."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from zlib import crc32

from hopweave.domains import Feature
from hopweave.graphs import lexicon
from hopweave.graphs.graph import Graph, Picture, Way
from hopweave.records import Node

_WIDER_WEIGHT = 2
"""What is typical of a thing's type counts for as much as this many sightings of things of its name."""
_OBVIOUS_WEIGHT = 3
"""A value that the lexicon says goes without saying counts for this many sightings."""
_MOST_VALUES = 24
_FOLDS = 256
"""Images are counted in this many groups, and left out by the group, so that memory does not grow with them."""


class Sightings:
    """Counts the facts of every image that it is shown, whether or not a question uses them."""

    def __init__(self) -> None:
        self._all: defaultdict[Hashable, Counter[str]] = defaultdict(Counter)
        self._by_fold: defaultdict[tuple[int, Hashable], Counter[str]] = defaultdict(Counter)
        self._learned: set[str] = set()

    def learn(self, graph: Graph) -> None:
        """Takes in each of a graph's images, unless another world has shown it already."""
        if Feature.CELLS in graph.features:
            return
        for picture in graph.pictures:
            if picture.image.id not in self._learned:
                self._learned.add(picture.image.id)
                self._learn_from(graph, picture)

    def outside(self, folds: Iterable[int], key: Hashable) -> Counter[str]:
        counts = Counter(self._all.get(key, {}))
        for fold in folds:
            counts.subtract(self._by_fold.get((fold, key), {}))
        return +counts

    def _learn_from(self, graph: Graph, picture: Picture) -> None:
        fold = _fold_of(picture)

        def add(asked: Hashable, thing: Node, value: str) -> None:
            for key in _keys(asked, thing):
                self._all[key][value] += 1
                self._by_fold[fold, key][value] += 1

        for thing in filter(None, (picture.node, *picture.things)):
            for fact in graph.seen.get(thing.id, ()):
                if not fact.negated:
                    add(fact.predicate, thing, str(fact.value))
            for source, _, predicate, fact in graph.network.in_edges(thing.id, keys=True, data="fact"):
                if fact.seen_in == "image":
                    subject = graph.nodes[source]
                    for inverse, start, end in ((False, subject, thing), (True, thing, subject)):
                        add(((predicate, inverse), None), start, end.name)
                        add(((predicate, inverse), end.type), start, end.name)


class Typical:
    """This is what is typical, for a reader who has seen every image but some.

    All the images that a question's candidates are in must be `unseen` at once. If each candidate lacked only its own,
    the one red bus would be the bus that is least expected to be red.
    """

    def __init__(self, sightings: Sightings, unseen: Iterable[Picture]) -> None:
        self._sightings, self._folds = sightings, {_fold_of(picture) for picture in unseen}
        self._known: dict[Hashable, Mapping[str, float]] = {}

    def values(self, thing: Node | None, attribute: str) -> Mapping[str, float]:
        """Gives the chance of each likely value of an attribute, for this thing or else for any."""
        return self._chances(attribute, thing)

    def targets(self, thing: Node, way: Way, type_name: str | None) -> Mapping[str, float]:
        """Gives the chance of each likely name for what a seen relation leads to, which may have to be of a type."""
        return self._chances((way, type_name), thing)

    def _chances(self, asked: Hashable, thing: Node | None) -> Mapping[str, float]:
        if (key := (asked, thing and (thing.type, thing.name))) not in self._known:
            self._known[key] = self._find_chances(asked, thing)
        return self._known[key]

    def _find_chances(self, asked: Hashable, thing: Node | None) -> dict[str, float]:
        """Starts from what holds of all things, and moves towards the type and then the name as sightings allow."""
        levels = [self._sightings.outside(self._folds, key) for key in _keys(asked, thing)]
        if thing:
            levels[-1].update(dict.fromkeys(_obvious(thing.name, str(asked)), _OBVIOUS_WEIGHT))
        chances: dict[str, float] = {}
        for counts in levels:
            wider = _WIDER_WEIGHT if chances else 0
            total = counts.total() + wider
            chances = {value: (counts[value] + wider * chances.get(value, 0)) / total for value in {*chances, *counts}}
        return dict(sorted(chances.items(), key=lambda item: (-item[1], item[0]))[:_MOST_VALUES])


def _keys(asked: Hashable, thing: Node | None) -> list[Hashable]:
    if thing is None:
        return [(asked,)]
    return [(asked,), (asked, thing.type), (asked, thing.type, lexicon.sense(thing.name).lemma)]


def _obvious(name: str, attribute: str) -> list[str]:
    """Gives the values that go without saying for this name in particular."""
    values = lexicon.VALUES.get(attribute, ())
    return [value for value in values if lexicon.obvious(name, value) and not lexicon.obvious("", value)]


def _fold_of(picture: Picture) -> int:
    """The frames of one video share their fold."""
    return crc32(picture.image.source.encode(errors="replace")) % _FOLDS
