"""This module makes a question's evidence a world: its gold passages and images, under their ids in the corpus."""

from msgspec.structs import replace

from hopweave.graphs.descriptions import DescriptionIndex
from hopweave.graphs.programs.trace import Trace
from hopweave.records import Fact, Node, Passage, World


def evidence_of(trace: Trace, id: str, domain: str) -> World:
    graph, pictures = trace.graph, trace.pictures
    numbers = {picture: number for number, picture in enumerate(pictures, 1)}
    nodes: dict[str, Node] = {}
    facts: dict[str, Fact] = {}
    places: dict[str, int] = {}
    passages: list[Passage] = []
    for branch in trace.branches:
        for sight in branch.head.look:
            if branch.picture and (borne := graph.index(DescriptionIndex).bearer(branch.picture, sight)):
                nodes[borne[0].id] = borne[0]
                if fact := graph.index(DescriptionIndex).fact_for(branch.picture, sight):
                    nodes.setdefault(fact.subject, graph.nodes[fact.subject])
                    facts[fact.id] = fact
    for source, target, fact in trace.links:
        entry = graph.entry_of(fact)
        passage = entry.passages[fact.passage or 0]
        if passage.id not in places:
            places[passage.id] = len(passages)
            passages.append(replace(passage, after_image=0, title=entry.style))
        facts[fact.id] = replace(fact, passage=places[passage.id])
        nodes |= {source.id: source, target.id: target}
    facts |= {fact.id: fact for result in trace.results for fact in result.facts if fact.object is None}

    def placed(node: Node) -> Node:
        """A path may go through a pictured thing that nobody has to look at."""
        picture = graph.picture_of.get(node.id)
        return replace(node, image=numbers[picture]) if picture in numbers else replace(node, image=None, box=None)

    return World(
        id=id,
        domain=domain,
        split=pictures[0].entry.split,
        images=[picture.image for picture in pictures],
        passages=passages,
        nodes=[placed(node) for node in nodes.values()],
        facts=list(facts.values()),
    )
