"""This module learns what is typical of a thing: that grass is green, and that what a man rides is often a horse."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from functools import lru_cache
from zlib import crc32

from hopweave.domains import Feature
from hopweave.graphs import lexicon
from hopweave.graphs.graph import Graph, Picture, Way
from hopweave.records import Image, Node

_WIDER_WEIGHT = 2
"""What is typical of a thing's type counts for as much as this many sightings of things of its name."""
_OBVIOUS_WEIGHT = 3
"""A value that the lexicon says goes without saying counts for this many sightings."""
_MOST_VALUES = 24
_FOLDS = 32


class TypicalValues:
    """Knows the facts of every image that it has learned from, whether or not a question uses them.

    It must have learned all before it is asked. What it says of a thing never comes from that thing's own image.
    """

    def __init__(self) -> None:
        self._counts = _HeldOutCounts()
        self._learned: set[str] = set()
        self._chances = lru_cache(maxsize=1 << 14)(self._find_chances)

    def learn(self, graph: Graph) -> None:
        """Takes in each of a graph's images, unless another world has shown it already."""
        if Feature.CELLS in graph.features:
            return
        for picture in graph.pictures:
            if picture.image.id not in self._learned:
                self._learned.add(picture.image.id)
                self._learn_from(graph, picture)

    def values(self, graph: Graph, thing: Node, attribute: str) -> Mapping[str, float]:
        """Gives the chance of each likely value of an attribute."""
        return self._chances(_fold_of(graph.picture_of[thing.id].image), attribute, thing.name, thing.type)

    def targets(self, graph: Graph, thing: Node, way: Way, type_name: str | None) -> Mapping[str, float]:
        """Gives the chance of each likely name for what a seen relation leads to, which may have to be of a type."""
        return self._chances(_fold_of(graph.picture_of[thing.id].image), (way, type_name), thing.name, thing.type)

    def _learn_from(self, graph: Graph, picture: Picture) -> None:
        fold = _fold_of(picture.image)

        def add(asked: Hashable, thing: Node, value: str) -> None:
            for key in _keys(asked, thing.name, thing.type):
                self._counts.add(fold, key, value)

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

    def _find_chances(self, fold: int, asked: Hashable, name: str, type_name: str) -> dict[str, float]:
        """Starts from what holds of all things, and moves towards the type and then the name as sightings allow."""
        levels = [self._counts.outside(fold, key) for key in _keys(asked, name, type_name)]
        levels[-1].update(dict.fromkeys(_obvious(name, str(asked)), _OBVIOUS_WEIGHT))
        chances: dict[str, float] = {}
        for counts in levels:
            wider = _WIDER_WEIGHT if chances else 0
            total = counts.total() + wider
            chances = {value: (counts[value] + wider * chances.get(value, 0)) / total for value in (*chances, *counts)}
        return dict(sorted(chances.items(), key=lambda item: (-item[1], item[0]))[:_MOST_VALUES])


def _keys(asked: Hashable, name: str, type_name: str) -> list[Hashable]:
    return [(asked,), (asked, type_name), (asked, type_name, lexicon.sense(name).lemma)]


def _obvious(name: str, attribute: str) -> list[str]:
    """Gives the values that go without saying for this name in particular."""
    values = lexicon.VALUES.get(attribute, ())
    return [value for value in values if lexicon.obvious(name, value) and not lexicon.obvious("", value)]


def _fold_of(image: Image) -> int:
    """Puts an image into one of a few groups. The frames of one video, and the tables of one paper, share theirs."""
    return crc32(image.source.encode(errors="replace")) % _FOLDS


class _HeldOutCounts:
    """Counts values under keys, and gives them back without all that one fold of the images has added.

    Leaving out a fold, and not one image, keeps its size independent of the number of images.
    """

    def __init__(self) -> None:
        self._all: defaultdict[Hashable, Counter[str]] = defaultdict(Counter)
        self._by_fold: defaultdict[tuple[int, Hashable], Counter[str]] = defaultdict(Counter)

    def add(self, fold: int, key: Hashable, value: str) -> None:
        self._all[key][value] += 1
        self._by_fold[fold, key][value] += 1

    def outside(self, fold: int, key: Hashable) -> Counter[str]:
        return self._all.get(key, Counter()) - self._by_fold.get((fold, key), Counter())
