"""This module works out the answer's share of what a reader could guess who has lost one result of a program.

There are two methods. `rerun` puts each stand-in in the result's place and runs the rest, so it serves any operation.
`Guesses` serves programs that mostly follow links. Its reader takes every fork. Since the count depends on the route
alone, a graph is crossed once a route and not once a question.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache, partial

from msgspec import Struct
from msgspec.structs import replace

from hopweave.domains import Feature
from hopweave.errors import ItemError
from hopweave.grading import essence
from hopweave.graphs import lexicon
from hopweave.graphs.descriptions import DescriptionIndex, subjects_of
from hopweave.graphs.encyclopedia.names import bare
from hopweave.graphs.graph import Graph, back, way_of
from hopweave.graphs.papers.numbers import identity
from hopweave.graphs.programs.operator import Result, Swaps
from hopweave.graphs.programs.trace import NAME, Trace
from hopweave.records import Node, Operation

_HUB = 8
"""The ways into a node are remembered if it has more links than this."""

Answer = tuple[str, ...]
Ending = tuple[Operation, ...]
Tally = tuple[dict[Answer, int], int, dict[Answer, int], int]
"""How many ways lead to each answer and to any, and then the same for the nodes that they end on."""


def rerun(trace: Trace, guesses: Iterable[Swaps]) -> float:
    """The share of the guesses that would be graded right, among those that come to any answer."""
    is_route = Feature.ROUTES in trace.graph.features
    run = partial(_along_route, trace) if is_route and not trace.operators[-1].is_binary else trace.answer_with
    found = [answer for swaps in guesses if (answer := run(swaps)) is not None]
    trace.guessed.append(list(zip(found)))
    if trace.operators[-1].is_binary:
        return 1 / len(set(found))
    if is_route:
        return sum(lexicon.alike(trace.answer, answer) for answer in found) / len(found)
    answers = list(map(identity, found))
    return answers.count(identity(trace.answer)) / len(answers)


def _along_route(trace: Trace, swaps: Swaps) -> str | None:
    """Each operation of a route takes one node. A world's routes share their ends, so each is run once from a node."""
    ((index, result),) = swaps.items()
    known, passed = trace.graph.index(_route_ends), []
    answer: str | None = None
    with suppress(ItemError):
        for place in range(index + 1, len(trace.program)):
            # A `resolve` goes by the hop before it.
            key = result.node.id, trace.program[place - (trace.program[place].op == "resolve") :]
            if key in known:
                answer = known[key]
                break
            passed.append(key)
            result = trace.operators[place].run(trace, place, result)
        else:
            answer = result.value
    known.update(dict.fromkeys(passed, answer))
    return answer


def _route_ends(graph: Graph) -> dict[tuple[str, Ending], str | None]:
    return {}


def in_place_of(node: Node, pool: Sequence[Node], trace: Trace, index: int) -> Iterator[Swaps]:
    """The guesses when one node of a result is forgotten, and the others are not."""
    others = tuple(other for other in trace.results[index].nodes if other is not node)
    taken = {other.id for other in others}
    return ({index: Result((*others, stand_in))} for stand_in in pool if stand_in.id not in taken)


def each_of(nodes: Iterable[Node], index: int) -> list[Swaps]:
    """The guesses when a result might be any one of some nodes."""
    return [{index: Result((node,))} for node in nodes]


class Route(Struct, frozen=True):
    """Some hops, from every node of a `type`, or from every one of them that is `pictured`."""

    type: str | None
    pictured: bool
    hops: tuple[Operation, ...]

    def short(self, by: int) -> "Route":
        return Route(self.type, self.pictured, self.hops[:-by])


class Guesses:
    """A guesser may pick among the ways or among the nodes that they end on, so the larger share counts."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._ways = cache(self._counter)
        self._spread = lru_cache(maxsize=32)(self._cross)
        self._size = cache(self._measure)
        self._answers = cache(self._answer_everywhere)
        self._tallies = cache(lambda route, ending, of_things: self._tally(self._spread(route), ending, of_things))

    def share(self, trace: Trace, index: int, starts: Iterable[Node] | None = None) -> float:
        """The share if a result might be any of `starts`, or else any node of the type that its operation names."""
        last, operation = trace.run_ends[index], trace.program[index]
        last -= last > index and trace.is_set(last)  # A set is guessed whole, with the node that holds it.
        hops, ending, among = trace.program[index + 1 : last + 1], trace.program[last + 1 :], None
        if trace.takers[last] == "intersect":
            (meeting,) = trace.places("intersect")
            ending, among = trace.program[meeting + 1 :], shared_by_others(trace, meeting, last)
        named = named_by(trace)
        of_things = named is not None and self._graph.is_thing(named.id)
        route = Route(operation.type, trace.operators[index].describes, hops)
        if starts is None and named and ending == (NAME,) and not of_things:
            return self._share_of_name(route, named, among)
        if starts is None and among is None:
            tally = self._tallies(route, ending, of_things)
        else:
            reached = self._spread(route) if starts is None else self._from_nodes((node.id for node in starts), hops)
            if among is not None:
                reached = {id: count for id, count in reached.items() if id in among}
            tally = self._tally(reached, ending, of_things)
        right = {trace.items}
        if named and not of_things:
            right = {(self._graph.nodes[id].name,) for id in self.answering_to(named)}
        elif named or trace.results[-1].facts:
            right.update(zip(lexicon.aliases(str(ending[-1].attribute), trace.answer)))
        by_way, ways, by_node, nodes = tally
        if hops or not named:  # The name of just anything is nobody's answer.
            trace.guessed.append(by_way)
        right = by_way.keys() & right
        return max(sum(map(by_way.__getitem__, right)) / ways, sum(map(by_node.__getitem__, right)) / nodes)

    def answering_to(self, node: Node) -> set[str]:
        """The nodes whose name would be graded as this one's, itself included. An answer need not give a gloss."""
        return self._by_name[essence(bare(node.name))]

    @cached_property
    def _by_name(self) -> dict[tuple[str, ...], set[str]]:
        ids: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
        for node in self._graph.nodes.values():
            ids[essence(bare(node.name))].add(node.id)
        return ids

    def _share_of_name(self, route: Route, node: Node, among: set[str] | None) -> float:
        """Every node has a name, so the ways to the right ones are counted, and no tally of all names is kept."""
        count, named = self._ways(route), self.answering_to(node)
        right = _sizes(map(count, named if among is None else named & among))
        everything = self._size(route) if among is None else _sizes(map(count, among))
        return max(part / whole for part, whole in zip(right, everything, strict=True))

    def _counter(self, route: Route) -> Callable[[str], int]:
        """Gives how many ways of a route end on a node. They are counted backwards, which seldom goes far."""
        if not route.hops:
            return partial(self._begins, route)
        hop, graph = route.hops[-1], self._graph
        arrivals, before = graph.edges.get(back(way_of(hop)), {}), self._ways(route.short(1))
        returning = self._ways(route.short(2)) if hop.other and len(route.hops) > 1 else None
        hubs: dict[str, int] = {}

        def ways(node_id: str) -> int:
            if node_id in hubs:
                return hubs[node_id]
            if node_id not in arrivals or not graph.admits(hop, graph.nodes[node_id]):
                return 0
            sources, own = arrivals[node_id], returning(node_id) if returning else 0
            count = sum(max(0, before(id) - own) for id in sources) if own else sum(map(before, sources))
            if len(sources) > _HUB:
                hubs[node_id] = count
            return count

        return ways

    def _begins(self, route: Route, node_id: str) -> bool:
        fits = route.type in (None, self._graph.nodes[node_id].type)
        return fits and (not route.pictured or node_id in self._graph.picture_of)

    def _cross(self, route: Route) -> Mapping[str, int]:
        if len(route.hops) > 1:
            before = self._spread(route.short(2)) if route.hops[-1].other else {}
            return self._advance(self._spread(route.short(1)), route.hops[-1], before)
        nodes = self._graph.nodes
        ids: Iterable[str] = self._graph.edges.get(way_of(route.hops[0]), {}) if route.hops else nodes
        if route.type:
            ids = [id for id in ids if nodes[id].type == route.type]
        return self._from_nodes(filter(self._graph.picture_of.__contains__, ids) if route.pictured else ids, route.hops)

    def _from_nodes(self, starts: Iterable[str], hops: Iterable[Operation]) -> Mapping[str, int]:
        """How many ways lead to each node."""
        before: Mapping[str, int] = {}
        reached: Mapping[str, int] = dict.fromkeys(starts, 1)
        for hop in hops:
            before, reached = reached, self._advance(reached, hop, before)
        return reached

    def _advance(self, reached: Mapping[str, int], hop: Operation, before: Mapping[str, int]) -> Mapping[str, int]:
        """`before` is what was reached one hop earlier: the ways that a hop to another must not take back."""
        graph, returning = self._graph, before if hop.other else {}
        edges = graph.edges.get(way_of(hop), {})
        onward: defaultdict[str, int] = defaultdict(int)
        for id in reached.keys() & edges.keys():
            for target in edges[id]:
                onward[target] += reached[id] - returning.get(target, 0)
        if hop.type or hop.mentioned or hop.look or returning:
            return {id: count for id, count in onward.items() if count and graph.admits(hop, graph.nodes[id])}
        return onward

    def _measure(self, route: Route) -> tuple[int, int]:
        return _sizes(self._spread(route).values())

    def _tally(self, reached: Mapping[str, int], ending: Ending, of_things: bool) -> Tally:
        known = self._answers(ending, of_things)
        by_way: dict[Answer, int] = {}
        by_node: dict[Answer, int] = {}
        for id in reached.keys() & known.keys():
            for answer in known[id]:
                by_way[answer] = by_way.get(answer, 0) + reached[id]
                by_node[answer] = by_node.get(answer, 0) + 1
        return by_way, sum(by_way.values()), by_node, sum(by_node.values())

    def _answer_everywhere(self, ending: Ending, of_things: bool) -> dict[str, list[Answer]]:
        """What a guesser could answer from each node."""
        graph, (first, *rest) = self._graph, ending
        if first == NAME:
            return {id: [(graph.nodes[id].name,)] for id in (graph.picture_of if of_things else graph.nodes)}
        if first.op == "read":
            having = graph.attributes.get(str(first.attribute), {})
            return {id: list(zip(subjects_of(values, first))) for id, values in having.items()}
        if first.op != "follow":
            raise ItemError("broken program", f"the proof cannot count the guesses at this {first.op}")
        holders: Iterable[str] = graph.edges[way_of(first)]
        if rest[0].op == "filter":
            members, backward = graph.index(DescriptionIndex).settled(rest[0].look[0]), graph.edges[back(way_of(first))]
            holders = {holder for id in members & backward.keys() for holder in backward[id]}
        answers = {}
        for holder in holders:
            # Types are loosely recorded, so none leaves a member out of a set.
            with suppress(ItemError):
                program = Operation(op="start", node=holder), replace(first, type=None), *rest
                answers[holder] = [Trace(graph, program).items]
        return answers


def shared_by_others(trace: Trace, meeting: int, place: int) -> set[str]:
    """The ids of the nodes that an `intersect` is given by all of its inputs but the one at `place`."""
    others = (trace.results[other].nodes for other in trace.inputs[meeting] if other != place)
    return set.intersection(*({node.id for node in nodes} for nodes in others))


def named_by(trace: Trace) -> Node | None:
    """The node whose name is the answer, unless the answer is a value or a list."""
    is_name = trace.program[-1] == NAME and trace.program[-2].op != "filter"
    return trace.results[-2].nodes[0] if is_name else None


def _sizes(counts: Iterable[int]) -> tuple[int, int]:
    """How many ways there are, and how many nodes they end on."""
    reached = list(filter(None, counts))
    return sum(reached), len(reached)
