"""These cheats answer with what is nearest to the start, or commonest in the world, whatever the question says."""

from collections import ChainMap, Counter, defaultdict
from collections.abc import Callable, Mapping
from itertools import product

import networkx as nx

from hopweave.domains import Feature
from hopweave.graphs.graph import Graph
from hopweave.graphs.programs.trace import Trace
from hopweave.graphs.proof.cheats.counts import chance, commonest
from hopweave.graphs.proof.cheats.priors import last_reading
from hopweave.records import Node


def shortcuts(trace: Trace) -> dict[str, float]:
    """Gives the chance of each of these cheats that applies to a program. They need a context, and so no corpus."""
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
