"""This module finds the chains that are worth asking in a world.

A chain is a *core*, the part that touches the images, and a lead-in of hops between text entities that brings it to
the wanted length.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from random import Random

from msgspec.structs import replace

from hopweave.errors import ItemError
from hopweave.graphs import geometry
from hopweave.graphs.graph import Graph
from hopweave.graphs.kinds.base import Kind
from hopweave.graphs.programs.chain import Chain, text_hop
from hopweave.graphs.programs.trace import Trace
from hopweave.graphs.sampling.base import Driver, Sampler
from hopweave.graphs.videos.vocabulary import SAME_AS
from hopweave.graphs.weaving.offers import asks_name, look_for
from hopweave.hashing import seeded
from hopweave.records import Fact, Node, Operation

MAX_PER_READING = 4
"""How many questions of a world may take just the same facts from its images, by different ways through the text."""
MAX_PER_LOOK = 16
"""The same for a chain with a look. Photos offer few of those."""
REPEAT_APPEAL = 0.3
"""What is left of a core's weight each time that it is used."""

Arrival = tuple[Node, Operation, Fact]
"""A way to reach a node: from where, by which hop, along which fact."""


class ChainSampler(Sampler[Kind]):
    """Draws chains whose lengths follow the mix, as far as the world allows."""

    def sample(self, driver: Driver) -> None:
        (kind,), paths, rng = self.kinds, _Paths(self.graph), seeded(self.graph.world.id, "sample")
        cores = list(paths.cores())
        appeal = [_appeal(core) for core in cores]
        lengths = [len(core.hops) for core in cores]
        alike: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
        for index, core in enumerate(cores):
            alike[_reading(core)].append(index)
        readings: Counter[tuple[str, ...]] = Counter()
        asked: set[tuple[str, ...]] = set()
        for hops in deal(self.wanted.hops, self.quota, rng):
            weights = [weight if length <= hops else 0.0 for weight, length in zip(appeal, lengths, strict=True)]
            while any(weights):
                [index] = rng.choices(range(len(cores)), weights)
                weights[index] = 0.0
                chain = paths.lead_in(cores[index], hops, rng)
                if chain is None or (key := (chain.attribute, *(fact.id for fact in chain.facts))) in asked:
                    continue
                try:
                    driver.ask(kind, Trace(self.graph, chain.program), rng)
                except ItemError:
                    appeal[index] = 0.0
                    continue
                asked.add(key)
                appeal[index] *= REPEAT_APPEAL
                readings[reading := _reading(chain)] += 1
                # The cores with one reading have the same looks, and so the same limit.
                for other in alike[reading] if readings[reading] >= _most(chain) else ():
                    appeal[other] = 0.0
                break


def _reading(chain: Chain) -> tuple[str, ...]:
    """All that the chain takes from the images."""
    return chain.nodes[-1].id, chain.attribute, *(fact.id for fact in chain.looks)


def _most(core: Chain) -> int:
    """How many questions may share the core's reading. One across time would otherwise fill its world."""
    return MAX_PER_LOOK if core.looks and all(hop.predicate != SAME_AS for hop in core.hops) else MAX_PER_READING


def _appeal(core: Chain) -> float:
    """A core's weight in the draw. What few worlds can offer is favoured where it is on offer."""
    kind = 1.0 if core.attribute in geometry.PLACES else 3.0
    looked_at = {node.image for node, fact in zip(core.nodes, core.facts, strict=False) if fact.seen_in == "image"}
    return kind * (4 if core.looks else 1) * (8 if looked_at - {core.nodes[-1].image} else 1)


def deal(hop_mix: Mapping[int, float], count: int, rng: Random) -> list[int]:
    """`count` chain lengths, as near to the mix as whole numbers get, in random order."""
    lengths = sorted(hops for hops, weight in hop_mix.items() if weight)
    total, offset = sum(hop_mix.values()), rng.random()
    deck: list[int] = []
    reached = 0.0
    for hops in lengths:
        reached += hop_mix[hops] / total
        deck += [hops] * (min(count, int(reached * count + offset)) - len(deck))
    rng.shuffle(deck)
    return deck


class _Paths:
    """Walks a graph backwards, from answers to starts, along hops that have one result."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.told: dict[str, list[Arrival]] = {}
        self.seen: list[tuple[Node, bool, Fact, Node]] = []
        for way, edges in graph.edges.items():
            hop = None
            for links in edges.values():
                for source, target, fact in links.values():
                    if fact.seen_in == "image":
                        if source.id in graph.mentioned:
                            self.seen.append((source, way[1], fact, target))
                    elif len(links) == 1:
                        hop = hop or text_hop(self.graph, way)
                        self.told.setdefault(target.id, []).append((source, hop, fact))

    def cores(self) -> Iterator[Chain]:
        """Chains from an entity to an answer, and those that reach that entity through a look at another image."""
        looks = list(self._looks())
        bridges: dict[str, list[Arrival]] = {}
        for arrival, target in looks:
            if arrival[1].mentioned:
                bridges.setdefault(target.id, []).append(arrival)
        for finish in (*self._finishes(looks), *self._across_time()):
            for arrival in self.told.get(finish.nodes[0].id, ()):
                core = finish.after(*arrival)
                yield core
                # A question has room for one "of the things that the text mentions".
                bridged = bridges and not core.hops[-1].mentioned
                for thing, hop, fact in self.told.get(core.nodes[0].id, ()) if bridged else ():
                    if thing.image != core.nodes[-1].image and hop.predicate != core.hops[0].predicate:
                        for bridge in bridges.get(thing.id, ()):
                            yield core.after(thing, hop, fact).after(*bridge)

    def _looks(self) -> Iterator[tuple[Arrival, Node]]:
        """Each look from a mentioned thing that surely finds its target, in each way of asking for it."""
        for source, inverse, fact, target in self.seen:
            among = Operation(op="follow", predicate=fact.predicate, inverse=inverse, mentioned=True)
            typed = look_for(self.graph.view_of(source), fact.predicate, inverse, target)
            for look in (typed, fact.predicate in geometry.SPATIAL and among):
                if look and self._finds(source, look, target):
                    yield (source, look, fact), target

    def _finishes(self, looks: list[tuple[Arrival, Node]]) -> Iterator[Chain]:
        for node in self.graph.world.nodes:
            if node.image is not None and node.id in self.graph.mentioned:
                yield from self._reads(node)
        for arrival, target in looks:
            yield from self._found(arrival, target)

    def _found(self, arrival: Arrival, target: Node) -> Iterator[Chain]:
        """The ways to end on what a look finds."""
        # Where a thing is follows too easily from which side of something else it is on.
        yield from (read.after(*arrival) for read in self._reads(target) if read.attribute not in geometry.PLACES)
        if asks_name(self.graph.view_of(target), arrival[1], target):
            yield Chain((target,), (), (), "name", target.name, None).after(*arrival)

    def _across_time(self) -> Iterator[Chain]:
        """From someone whom the text mentions to the same one in another frame, and on to an answer there."""
        for source, inverse, fact, same in self.seen:
            if fact.predicate == SAME_AS:
                hop = Operation(op="follow", predicate=SAME_AS, inverse=inverse)
                yield from (finish.after(source, hop, fact) for finish in self._finishes_at(same))

    def _finishes_at(self, node: Node) -> Iterator[Chain]:
        yield from self._reads(node)
        view = self.graph.view_of(node)
        for predicate in view.relations:
            for _, target, fact in self.graph.links(node.id, (predicate, False)).values():
                look = look_for(view, predicate, False, target)
                if look and self._finds(node, look, target):
                    yield from self._found((node, look, fact), target)

    def _reads(self, node: Node) -> Iterator[Chain]:
        for attribute, values in self.graph.attributes.items():
            if len(values.get(node.id, ())) == 1:
                [(value, fact)] = values[node.id].items()
                if self.graph.view_of(node).worth_asking(node, attribute, value):
                    yield Chain((node,), (), (), attribute, value, fact)

    def _finds(self, source: Node, look: Operation, target: Node) -> bool:
        # The facts alone must settle it, for programs that are run without regard to what the text mentions.
        reached = self.graph.follow(source.id, replace(look, mentioned=False))
        if look.mentioned and target.id not in self.graph.mentioned:
            return False
        view = self.graph.view_of(source)
        return (
            len(reached) == 1
            and reached[0].target is target
            and view.settles(source, look, target, self.graph.mentioned)
        )

    def lead_in(self, chain: Chain, hops: int, rng: Random) -> Chain | None:
        """The chain, begun earlier so that it has `hops` hops, without meeting a node or a relation twice."""
        nodes, predicates = [node.id for node in chain.nodes], [hop.predicate for hop in chain.hops]
        arrivals = self._arrivals(nodes, predicates, hops - len(chain.hops), rng)
        for arrival in arrivals or ():
            chain = chain.after(*arrival)
        return None if arrivals is None else chain

    def _arrivals(
        self, nodes: list[str], predicates: list[str | None], count: int, rng: Random
    ) -> list[Arrival] | None:
        """So many hops from entities, going back from the first of `nodes`, with no node or predicate twice."""
        if not count:
            return []
        options = [
            (node, hop, fact)
            for node, hop, fact in self.told.get(nodes[0], ())
            if node.image is None and node.id not in nodes and hop.predicate not in predicates
        ]
        if len(options) > 1:
            rng.shuffle(options)
        for node, hop, fact in options:
            earlier = self._arrivals([node.id, *nodes], [hop.predicate, *predicates], count - 1, rng)
            if earlier is not None:
                return [(node, hop, fact), *earlier]
        return None
