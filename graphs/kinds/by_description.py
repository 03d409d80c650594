"""This module holds what the kinds share that use no image numbers, so that they can be asked of a whole corpus."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

from hopweave.domains import Feature
from hopweave.errors import ItemError
from hopweave.graphs.descriptions import DEPICTS, DescriptionIndex, gives_away, subjects_of
from hopweave.graphs.encyclopedia.names import bare
from hopweave.graphs.encyclopedia.subjects import implies
from hopweave.graphs.graph import Graph, Link, way_of
from hopweave.graphs.kinds.base import Kind
from hopweave.graphs.programs.guesses import named_by
from hopweave.graphs.programs.trace import Program, Trace
from hopweave.graphs.sampling.pictures import PictureSampler
from hopweave.graphs.sampling.walks import Walker
from hopweave.graphs.words import term, words
from hopweave.records import Fact, KindName, Node, Operation, Sight


class ByDescription(Kind):
    needs = frozenset((Feature.DESCRIPTIONS,))
    sampler = PictureSampler

    @abstractmethod
    def draft(self, walker: Walker, thing: Node, rng: Random) -> Iterator[Program]:
        """Programs that look at a pictured node, which the text mentions. They are yet to be proven."""

    def gist(self, trace: Trace) -> frozenset[str]:
        """What sets a question apart. Another description, or the same branches in another order, make no new one."""
        return frozenset(fact.id for fact in (*(link.fact for link in trace.links), *readings_of(trace)))

    def hops(self, program: Program) -> int:
        """Each look is a hop too."""
        return sum(step.op in ("find", "follow", "filter") or step.attribute not in (None, "name") for step in program)

    def names(self, features: frozenset[Feature]) -> set[KindName]:
        return {"relation" if self.answer_in == "text" else "attribute"}

    def check_path(self, trace: Trace) -> None:
        graph, last = trace.graph, trace.program[-1]
        for branch in trace.branches:
            for end in trace.ends(branch):
                path = trace.path(branch.last, end)
                check_no_detour(graph, path, branch.hops)
                if any(
                    trace.answer in subjects_of(graph.values(link.source.id, last.attribute), last) for link in path
                ):
                    raise ItemError("can stop early", "an earlier picture gives the same answer")

    def check_evidence(self, trace: Trace) -> None:
        graph, pictures = trace.graph, trace.pictures
        _check_types(trace)
        named = [*(trace.results[one.first].node for one in trace.branches if not one.picture), named_by(trace)]
        if any(node and graph.is_thing(node.id) for node in named):
            raise ItemError("ambiguous name", "a thing in a photo has no name to start from or to answer with")
        if len(set(pictures)) < len(pictures):
            raise ItemError("same image", "two of its looks are at one image")
        if len({picture.entry.split for picture in pictures}) > 1:
            raise ItemError("crosses splits", "its images are not all of one split")
        # A name that is only given as the answer may be shared, since nobody has to go on from it.
        readings = readings_of(trace)
        for node in [*(link.source for link in trace.links), *(graph.nodes[fact.subject] for fact in readings)]:
            if not graph.is_thing(node.id) and graph.index(_namesakes)[node.name.casefold()] > 1:
                raise ItemError("ambiguous name", f"'{node.name}' might mean something else")
        for fact in readings:
            graph.index(DescriptionIndex).check_untold(graph.picture_of[fact.subject], str(fact.value))

    def is_stated(self, graph: Graph, fact: Fact, said: str) -> bool:
        return graph.names_both_ends(fact)

    def check_leaks(self, trace: Trace, question: str) -> None:
        asked, starts = words(question), {branch.head.node for branch in trace.branches}
        for node in (node for link in trace.links for node in (link.source, link.target)):
            if node.id not in starts and not trace.graph.is_thing(node.id) and term(bare(node.name)) in asked:
                raise ItemError("leak", f"the question names {node.name}")
        if readings_of(trace) and trace.program[-1].op == "read" and any(gives_away(asked, it) for it in trace.items):
            raise ItemError("leak", "the question holds its answer")

    def could_answer(self, trace: Trace, answer: str) -> bool:
        """A subject is no distractor if the picture might show it too, as one of a raven shows a bird."""
        if trace.program[-1].attribute != DEPICTS:
            return super().could_answer(trace, answer)
        possible = trace.graph.index(DescriptionIndex).possible([Sight(attribute=DEPICTS, value=answer)])
        return trace.pictures[-1] not in possible and not implies(answer, trace.answer)

    def aliases(self, trace: Trace) -> list[str]:
        if (node := named_by(trace)) is None:
            return super().aliases(trace)
        name = bare(trace.answer)
        # Text says "the Louvre" and "Night Watch" as readily as "Louvre" and "The Night Watch".
        takes_the = node.type == "museum" or term(f"the {name}") in words(trace.graph.sentence(trace.links[-1].fact))
        other = f"the {name}" if takes_the and not name.startswith("The ") else name.removeprefix("The ")
        return sorted({name, other} - {trace.answer})


def readings_of(trace: Trace) -> list[Fact]:
    """What is seen of the nodes that the text leads to."""
    return trace.facts_of("read", "filter")


def check_no_detour(graph: Graph, path: Sequence[Link], hops: Sequence[Operation]) -> None:
    """A path must meet no node twice, and no hop's result may be had by the same hop from an earlier node."""
    nodes = [path[0].source.id, *(link.target.id for link in path)]
    if len(set(nodes)) < len(nodes):
        raise ItemError("can stop early", "the path comes back to where it has been")
    for index, hop in enumerate(hops):
        if any(nodes[index + 1] in graph.links(id, way_of(hop)) for id in nodes[:index]):
            raise ItemError("hop can be skipped", f"'{hop.predicate}' leads there from an earlier node")


def _check_types(trace: Trace) -> None:
    """Types are loosely recorded, so one may describe a result but never tell it from another."""
    for index in trace.places("follow"):
        hop, before = trace.program[index], trace.results[index - 1]
        for node in before.nodes if hop.type else ():
            came_from = before.links[node.id].source if hop.other else None
            for _, target, _ in trace.graph.links(node.id, way_of(hop)).values():
                if target.type != hop.type and target is not came_from:
                    raise ItemError("not unique", f"'{hop.predicate}' also leads to what is no {hop.type}")


def _namesakes(graph: Graph) -> Counter[str]:
    return Counter(node.name.casefold() for node in graph.nodes.values())
