"""A chain starts in the text and ends on a thing in a numbered image. Any of its hops may be a look."""

from hopweave.domains import Feature
from hopweave.errors import ItemError
from hopweave.graphs import lexicon
from hopweave.graphs.graph import Graph
from hopweave.graphs.kinds.base import Kind
from hopweave.graphs.kinds.leaks import check_passages, check_question, names
from hopweave.graphs.programs.chain import Chain, choices
from hopweave.graphs.programs.trace import Trace
from hopweave.graphs.sampling.chains import ChainSampler
from hopweave.graphs.videos.vocabulary import MOVING, SAME_AS
from hopweave.graphs.words import term, words
from hopweave.records import Fact, KindName, Node


class ChainKind(Kind):
    needs = frozenset((Feature.SCENES,))
    form = "start( follow)* (read|name)"
    sampler = ChainSampler
    is_reworded = True

    def name(self, trace: Trace) -> KindName:
        return "time" if any(operation.predicate == SAME_AS for operation in trace.program) else super().name(trace)

    def names(self, features: frozenset[Feature]) -> set[KindName]:
        return {"attribute", "relation", "time" if Feature.FRAMES in features else "place"}

    def check_path(self, trace: Trace) -> None:
        graph, chain = trace.graph, Chain.of(trace)
        if chain.nodes[-1].image is None or all(fact.seen_in != "text" for fact in chain.facts):
            raise ItemError("not cross-modal", "a chain needs a fact from the text, and must end on a pictured thing")
        accepted = {chain.answer, *lexicon.aliases(chain.attribute, chain.answer)}
        for index, (node, hop) in enumerate(zip(chain.nodes, chain.hops, strict=False)):
            if node.image is not None and not accepted.isdisjoint(_shown(graph, node, chain.attribute)):
                raise ItemError("can stop early", f"{node.name} gives the same answer")
            if hop.predicate == SAME_AS and not _changes(graph, chain, index):
                raise ItemError("can stop early", f"image {node.image} might give the same answer")

    def is_stated(self, graph: Graph, fact: Fact, said: str) -> bool:
        said = words(said)
        return names(said, graph.nodes[fact.subject]) and names(said, graph.nodes[str(fact.object)])

    def check_leaks(self, trace: Trace, question: str) -> None:
        chain, asked = Chain.of(trace), words(question)
        answers = chain.answer, *lexicon.aliases(chain.attribute, chain.answer)
        check_question(question, answers, choices(trace.graph, chain.attribute))
        # The start may have the name of a later thing in another image: one bench can lead to another.
        beyond_start = asked.replace(term(chain.nodes[0].name), " ", 1)
        for node in chain.nodes[1:]:
            if term(node.name) in beyond_start:
                raise ItemError("leak", f"the question names {node.name}")
        # A name that the text gives stands there among its rivals, or the look would not have been needed.
        if chain.reading:
            check_passages(trace.graph, chain.nodes[-1], answers)


KINDS = [ChainKind()]


def _shown(graph: Graph, thing: Node, attribute: str) -> list[str]:
    return [thing.name] if attribute == "name" else list(graph.values(thing.id, attribute))


def _changes(graph: Graph, chain: Chain, index: int) -> bool:
    """Whether the frame that hop `index` leaves is known not to give the answer.

    A caption that is silent is no negative: the man who holds a guitar later may have held it all along.
    """
    ends = [chain.nodes[index]]
    for hop in chain.hops[index + 1 :]:
        ends = [link.target for node in ends for link in graph.follow(node.id, hop)]
    if there := [value for node in ends for value in _shown(graph, node, chain.attribute)]:
        return chain.answer not in there
    return chain.answer in MOVING and bool(graph.values(chain.nodes[index].id, "pose"))
