"""This module walks the text around one pictured node. Every walk is bounded, so a hub costs no more than any node."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice
from random import Random
from typing import NamedTuple

from hopweave.graphs import lexicon
from hopweave.graphs.descriptions import DEPICTS, subjects_of
from hopweave.graphs.encyclopedia.emblems import Emblems
from hopweave.graphs.encyclopedia.subjects import hints_at, is_plainly_named, kind_of
from hopweave.graphs.graph import Graph, Way, back
from hopweave.graphs.operations.filter import MAX_SET
from hopweave.graphs.operations.follow import MAX_BREADTH
from hopweave.graphs.programs.trace import Program
from hopweave.graphs.routes.sights import PHOTOGRAPH
from hopweave.graphs.sampling.describing import PLAIN_KINDS, describe
from hopweave.records import Fact, Node, Operation, Sight

MOST_PATHS = 40
_MOST_FOLLOWS = 6
_TOLD_TYPES = ("person", "animal", "top", "garment", PHOTOGRAPH)
_MOST_TURNS = 3
"""How many of a node's many neighbours a walk goes on to."""


class Walk(NamedTuple):
    """A walk is some node ids in order, and the ways between them."""

    nodes: tuple[str, ...]
    ways: tuple[Way, ...] = ()

    def then(self, onward: "Walk") -> "Walk":
        return Walk((*self.nodes, *onward.nodes[1:]), (*self.ways, *onward.ways))

    def reverse(self) -> "Walk":
        return Walk(self.nodes[::-1], tuple(back(way) for way in reversed(self.ways)))


class Walker:
    """Gives the parts from which the kinds that describe pictures draft their programs."""

    def __init__(self, graph: Graph, seed: int) -> None:
        self.graph = graph
        self._looks_of = cache(lambda picture: describe(graph, picture, seed))
        self._neighbours = cache(lambda id, way: list(graph.links(id, way)))
        self._type_beyond = lru_cache(maxsize=1 << 16)(self._shared_type)
        self._hop = cache(_follow)
        self._breadth = lru_cache(maxsize=1 << 16)(self._count_reached)

    def sets(self, thing: Node, rng: Random) -> Iterator[Program]:
        """Programs that lead to a set with the thing in it, and filter that by a value which the thing has."""
        graph = self.graph
        facts = [fact for fact in graph.seen.get(thing.id, ()) if not fact.negated and self._asks(thing, fact)]
        for way in graph.stated[thing.id] if facts else ():
            for holder in self._some(thing.id, way, rng):
                members = graph.links(holder, back(way))
                if not 2 <= len(members) <= MAX_SET or not all(id in graph.seen for id in members):
                    continue
                for path in [Walk((holder,)), *islice(self.leading_to(holder, rng), MOST_PATHS // 4)]:
                    fact = rng.choice(facts)
                    sieve = Operation(op="filter", look=(Sight(attribute=fact.predicate, value=fact.value),))
                    if not graph.is_thing(path.nodes[0]):
                        follows = *self.follows(path), *self.follows(Walk((holder, thing.id), (back(way),)))
                        yield Operation(op="start", node=path.nodes[0]), *follows, sieve

    def leading_from(self, start: str, rng: Random) -> Iterator[Walk]:
        """Paths from a node to one with a proper name, whose every hop, or hop there and back, has one result."""
        paths = list(self.walk(start, rng, self._goes_to_one))
        for shared in self._sharing(start):
            onward = self.walk(shared.nodes[-1], rng, self._goes_to_one, 1)
            paths += [shared, *(shared.then(path) for path in onward if path.nodes[-1] not in shared.nodes)]
        return (path for path in paths if not self.graph.is_thing(path.nodes[-1]))

    def _sharing(self, start: str) -> Iterator[Walk]:
        """Paths to the only other node that has any of the start's several museums, say."""
        for way, links in self.graph.stated[start].items():
            if 2 <= len(links) <= _MOST_TURNS and not way[1]:
                sharers = {id: self.graph.links(id, back(way)) for id in links}
                if sum(map(len, sharers.values())) == len(links) + 1:
                    ((id, other),) = ((id, other) for id in links for other in sharers[id] if other != start)
                    yield Walk((start, id, other), (way, back(way)))

    def walk(
        self, start: str, rng: Random, may_go: Callable[[Walk, Way, str], bool], most: int = _MOST_FOLLOWS
    ) -> Iterator[Walk]:
        """Paths from a node, breadth first, until there have been enough."""
        found = 0
        queue = deque([Walk((start,))])
        while queue and found < MOST_PATHS:
            nodes, ways = path = queue.popleft()
            for way in self.graph.stated[nodes[-1]] if len(ways) < most else ():
                for target in self._some(nodes[-1], way, rng):
                    if target not in nodes and may_go(path, way, target):
                        found += 1
                        queue.append(Walk((*nodes, target), (*ways, way)))
                        yield queue[-1]

    def leading_to(self, end: str, rng: Random) -> Iterator[Walk]:
        """Paths to a node, whose every hop, or hop there and back, has one result."""
        for path in self.walk(end, rng, self._comes_from_one):
            if not self._is_forked(path):
                yield path.reverse()
        for way, links in self.graph.stated[end].items():
            pairs = (pair for id in islice(links, _MOST_TURNS) if len(pair := self.graph.links(id, back(way))) == 2)
            for start in dict.fromkeys(id for pair in pairs for id in pair if id != end):
                yield from (path for path in self._sharing(start) if path.nodes[-1] == end and path.ways[0] == way)

    def _goes_to_one(self, path: Walk, way: Way, _: str) -> bool:
        return len(self.graph.links(path.nodes[-1], way)) == 1 + (path.ways[-1:] == (back(way),))

    def _comes_from_one(self, path: Walk, way: Way, source: str) -> bool:
        """A node that leads to two will do, if the path gets there from the other of them."""
        results = len(self.graph.links(source, back(way)))
        return results == 1 and way == back(path.ways[-1]) if self._is_forked(path) else results <= 2

    def _is_forked(self, path: Walk) -> bool:
        return bool(path.ways) and len(self.graph.links(path.nodes[-1], back(path.ways[-1]))) > 1

    def _some(self, node_id: str, way: Way, rng: Random) -> Sequence[str]:
        targets = self.graph.links(node_id, way)
        return list(targets) if len(targets) <= _MOST_TURNS else rng.sample(self._neighbours(node_id, way), _MOST_TURNS)

    def widens(self, path: Walk) -> bool:
        """Whether the path comes to several nodes, and only in its last two hops, so that it can be worded."""
        sizes = [self._breadth(path.nodes[index], way, index == 0) for index, way in enumerate(path.ways)]
        # Nobody would answer with the node that they came from.
        sizes[-1] -= path.ways[-2:-1] == (back(path.ways[-1]),)
        return max(sizes[-2:]) > 1 and all(size == 1 for size in sizes[:-2])

    def _count_reached(self, node_id: str, way: Way, is_first: bool) -> int:
        """A first hop from a thing begins at all the things of its picture."""
        graph = self.graph
        if is_first and graph.is_thing(node_id):
            return sum(len(graph.links(thing.id, way)) for thing in graph.picture_of[node_id].things)
        return len(graph.links(node_id, way))

    def follows(self, path: Walk, *, single: bool = True) -> Iterator[Operation]:
        for index, way in enumerate(path.ways):
            other = single and index > 0 and path.ways[index - 1] == back(way)
            yield self._hop(way, self._type_beyond(path.nodes[index], way), other)

    def _shared_type(self, node_id: str, way: Way) -> str | None:
        types = {self._type(id) for id in islice(self.graph.links(node_id, way), MAX_BREADTH)}
        return types.pop() if len(types) == 1 else None

    def _type(self, node_id: str) -> str | None:
        """The type that a question gives a node. That of an object in a photo would tell it from its decoys."""
        type = self.graph.nodes[node_id].type
        is_vague = type == lexicon.UNKNOWN_TYPE or (self.graph.is_thing(node_id) and type not in _TOLD_TYPES)
        return None if is_vague else type

    def can_find(self, node_id: str, beside: Node | None = None) -> bool:
        picture = self.graph.picture_of.get(node_id)
        if picture is None or (beside and picture.entry.split != self.graph.picture_of[beside.id].entry.split):
            return False
        # Where the text speaks of photos themselves, nobody need ask about "an object in the photo".
        is_part = self.graph.nodes[node_id].type != PHOTOGRAPH and any(one.type == PHOTOGRAPH for one in picture.things)
        return not is_part and bool(self._looks_of(picture))

    def find(self, node_id: str, rng: Random) -> Operation:
        look = rng.choice(self._looks_of(self.graph.picture_of[node_id]))
        return Operation(op="find", type=self._type(node_id), look=look)

    def _asks(self, thing: Node, fact: Fact) -> bool:
        if self.graph.is_thing(thing.id):
            return fact.predicate in PLAIN_KINDS
        return not hints_at(thing.name, str(fact.value))

    def _may_be_answer(self, work: Node, subject: str) -> bool:
        return is_plainly_named(subject) and subject not in self.graph.index(Emblems).of(work)

    def reads(self, thing: Node) -> list[Operation]:
        reads = dict.fromkeys(
            Operation(op="read", attribute=fact.predicate, type=kind)
            for fact in self.graph.seen.get(thing.id, ())
            for kind in [kind_of(str(fact.value)) if fact.predicate == DEPICTS else None]
            if self._asks(thing, fact) and (fact.predicate != DEPICTS or self._may_be_answer(thing, str(fact.value)))
        )
        return [read for read in reads if len(subjects_of(self.graph.values(thing.id, read.attribute), read)) == 1]


def _follow(way: Way, type: str | None, other: bool) -> Operation:
    return Operation(op="follow", predicate=way[0], inverse=way[1], type=type, other=other)
