"""These cheats answer with what is nearest to the start, or commonest in the world, whatever the question says."""

from collections import ChainMap, Counter, defaultdict
from collections.abc import Callable, Mapping
from itertools import pairwise, product

import networkx as nx

from hopweave.domains import Feature
from hopweave.graphs.graph import Graph
from hopweave.graphs.operations.follow import seen_link
from hopweave.graphs.programs.operator import Result, Swaps
from hopweave.graphs.programs.trace import Trace
from hopweave.graphs.proof.cheats.counts import chance, commonest
from hopweave.graphs.proof.cheats.priors import last_reading
from hopweave.records import Node


def shortcuts(trace: Trace) -> dict[str, float]:
    """Gives the chance of each of these cheats that applies to a program. They need a context, and so no corpus."""
    if Feature.ROUTES in trace.graph.features:
        return _on_a_route(trace)
    by_text = None if Feature.CORPUS in trace.graph.features else _nearest(trace, _characters_from)
    if by_text is None:
        return {}
    values = trace.operators[last := last_reading(trace)].possible_values(trace, last)
    scores = {"commonest value": chance(trace.answer, commonest(Counter(values)))}
    # With one hop, the nearest thing is the honest way to the answer.
    if len(trace.places("follow")) > 1:
        scores |= {"nearest mention": by_text, "closest thing": _nearest(trace, _facts_from) or 0.0}
    return scores


def _nearest(trace: Trace, distances_from: Callable[[Graph, Node], Mapping[str, int]]) -> float | None:
    """Ends each branch on what is nearest to its start, whatever is said of it, and does the rest honestly."""
    guesses = []
    for branch in trace.branches:
        if branch.picture:
            return None
        distances = distances_from(trace.graph, trace.results[branch.first].node)
        if (swaps := trace.operators[branch.last + 1].nearest(trace, branch.last + 1, distances)) is None:
            return None
        guesses.append(swaps)
    return _chance_with(trace, guesses)


def _on_a_route(trace: Trace) -> dict[str, float]:
    """On a route, each cheat puts something else where a branch's text ends, and takes the last looks honestly.

    It is given the start, even one that a description picks, and all that the passages' descriptions point at.
    """
    told = [index for index in trace.places("follow") if not seen_link(trace, index)]
    firsts = [branch.first for branch in trace.branches]
    hops = [[hop for hop in told if first < hop < after] for first, after in pairwise([*firsts, len(trace.program)])]
    ends = [
        (trace.results[first].node, _endings(trace, own[-1])) for first, own in zip(firsts, hops, strict=True) if own
    ]
    if not ends:
        return {}
    answers = Counter(filter(None, map(trace.answer_with, ends[-1][1].values())))
    scores = {"commonest value": chance(trace.answer, commonest(answers))}
    # With one hop of text, the nearest thing is the honest way to the answer.
    if any(len(own) > 1 for own in hops):
        for name, distances_from in (("nearest mention", _characters_from), ("closest thing", _facts_from)):
            guesses = [_closest(endings, distances_from(trace.graph, start), start) for start, endings in ends]
            scores[name] = _chance_with(trace, guesses)
    return scores


def _endings(trace: Trace, hop: int) -> dict[str, Swaps]:
    """Gives, by its id, each pictured node that could stand at the end of a hop and still lead to some answer."""
    graph, place = trace.graph, hop + (trace.takers[hop] == "resolve")
    # The question's last words say whether it is about a whole photo, or about a thing in one.
    is_thing = graph.is_thing(trace.results[place].node.id)
    things = (graph.nodes[id] for id in graph.picture_of if graph.is_thing(id) == is_thing)
    swaps = {thing.id: {place: Result((thing,))} for thing in things if graph.admits(trace.program[hop], thing)}
    return {id: swap for id, swap in swaps.items() if trace.answer_with(swap) is not None}


def _closest(endings: Mapping[str, Swaps], distances: Mapping[str, int], start: Node) -> list[Swaps]:
    reached = {id: distances[id] for id in endings if id in distances and id != start.id}
    least = min(reached.values(), default=0)
    return [endings[id] for id, distance in reached.items() if distance == least]


def _chance_with(trace: Trace, guesses: list[list[Swaps]]) -> float:
    """Gives the chance of being right with one of each branch's guesses."""
    answers = (trace.answer_with(ChainMap(*swaps)) for swaps in product(*guesses))
    return chance(trace.answer, [answer for answer in answers if answer is not None])


def _characters_from(graph: Graph, start: Node) -> dict[str, int]:
    """How near to a mention of the start the text mentions each node."""
    mentions = graph.index(_mentions)
    starts = mentions.get(start.id, [0])
    return {id: min(abs(place - start) for place in places for start in starts) for id, places in mentions.items()}


def _facts_from(graph: Graph, start: Node) -> dict[str, int]:
    """How few facts join each node to the start."""
    return nx.single_source_shortest_path_length(graph.network.to_undirected(as_view=True), start.id)


def _mentions(graph: Graph) -> dict[str, list[int]]:
    """Where each node is named, in characters from the start of the whole text."""
    passages = graph.world.passages
    mentions: defaultdict[str, list[int]] = defaultdict(list)
    for fact in graph.world.facts:
        if fact.passage is not None and fact.span is not None:
            offset = sum(len(passage.text) for passage in passages[: fact.passage]) + fact.span[0]
            text = passages[fact.passage].text[slice(*fact.span)].lower()
            for node_id in filter(None, (fact.subject, fact.object)):
                mentions[node_id].append(offset + max(0, text.find(graph.nodes[node_id].name.lower())))
    return mentions
