import networkx as nx
from msgspec.structs import replace

from hopweave.graphs.graph import Graph
from tests.galleries import entry, random_gallery


def test_the_indexes_agree_with_the_network():
    graph = Graph(random_gallery(0))
    assert dict(graph.network.nodes(data="node")) == graph.nodes
    for inverse, network in ((False, graph.network), (True, nx.reverse_view(graph.network))):
        held = {(source, target, key): fact for source, target, key, fact in network.edges(keys=True, data="fact")}
        assert held == {
            (source, target, predicate): link.fact
            for (predicate, way), edges in graph.edges.items()
            for source, links in edges.items()
            for target, link in links.items()
            if way == inverse
        }
        assert len(held) > 100


def test_of_two_entries_that_give_a_fact_the_first_that_states_it_is_the_evidence():
    silent, first, second = (entry(id, [("Artist1", "died in", "Town1")]) for id in "abc")
    silent = replace(silent, passages=[replace(silent.passages[0], text="Nothing is said of that here.")])
    graph = Graph([second, silent, first])
    (link,) = graph.links("Artist1", ("died in", False)).values()
    assert (link.fact.id, graph.entry_of(link.fact).id, graph.network.number_of_edges()) == ("b-t0", "b", 1)
