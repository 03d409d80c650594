"""This module words a chain of thought for a question that uses no image numbers: one step for each fact."""

from collections.abc import Sequence

from hopweave.graphs import lexicon
from hopweave.graphs.descriptions import DescriptionIndex
from hopweave.graphs.graph import Graph, Link
from hopweave.graphs.programs.trace import Branch, Trace
from hopweave.graphs.routes.sights import PHOTOGRAPH
from hopweave.graphs.words import listed
from hopweave.prompts.corpus.phrases import name_of, said, shown
from hopweave.prompts.grammar.vocabulary import relation_of
from hopweave.records import Fact, Node, Step, World


def word_steps(trace: Trace, world: World) -> list[Step]:
    """Each path is told up to what is seen at its end. Then come the conclusion, and any hops that go on from that."""
    chain, place = _StepWriter(trace.graph, world), trace.ending
    operation, result = trace.program[place], trace.results[place]
    ends: list[int] = []
    for branch in trace.branches:
        found = chain.find(branch)
        for index, end in enumerate(trace.ends(branch)):
            after = found
            for link in trace.path(branch.last, end):
                after = chain.follow(link, after)
            ends += chain.read(end, result.facts[index], after) if result.facts else after
    if operation.op == "intersect":
        ends = chain.add(f"So what both have in common is {chain.mention(result.node)}.", None, ends)
    elif operation.op == "filter":
        (sight,), kept = operation.look, [chain.mention(node) for node in result.nodes]
        fits = said(str(sight.attribute), str(sight.value), plural=len(kept) != 1)
        which = f"{len(kept)} of the {len(result.facts)}" if trace.takers[place] == "count" else f"only {listed(kept)}"
        ends = chain.add(f"So {which} {fits}.", None, ends)
    for link in (link for later in trace.results[place:] for link in later.links.values()):
        ends = chain.follow(link, ends)
    return chain.steps


class _StepWriter:
    def __init__(self, graph: Graph, world: World) -> None:
        self._graph = graph
        self._numbers = {image.id: number for number, image in enumerate(world.images, 1)}
        self._said: dict[str, list[int]] = {}
        self._names: dict[str, str] = {}
        self.steps: list[Step] = []

    def add(self, text: str, fact: Fact | None, after: Sequence[int]) -> list[int]:
        self.steps.append(Step(text=text, fact_id=fact.id if fact else None, depends_on=list(after)))
        return [len(self.steps) - 1]

    def find(self, branch: Branch) -> list[int]:
        """One step for each part of the look, with the fact that bears it out."""
        if (picture := branch.picture) is None:
            return []
        what = f"the picture of “{picture.image.label}”" if picture.is_whole else "the photo"
        number = self._numbers[picture.image.id]
        places: list[int] = []
        for sight in branch.head.look:
            fact = self._graph.index(DescriptionIndex).fact_for(picture, sight)
            places += self.add(f"From image {number}, {what} shows {shown([sight])}.", fact, [])
        return places

    def follow(self, link: Link, after: Sequence[int]) -> list[int]:
        """The members of a set share the way to it, which is said once."""
        fact = link.fact
        if fact.id not in self._said:
            for node in (link.source, link.target):
                self._names[node.id] = self._thing(node) if self._graph.is_thing(node.id) else name_of(node, link)
            told = relation_of(fact.predicate).of_subject[0].replace("{}", self._names[str(fact.object)])
            self._said[fact.id] = self.add(f"From the text, {self._names[fact.subject]} {told}.", fact, after)
        return self._said[fact.id]

    def read(self, node: Node, fact: Fact, after: Sequence[int]) -> list[int]:
        what = f"the {lexicon.phrase(node.name)}" if self._graph.is_thing(node.id) else self.mention(node)
        seen = said(fact.predicate, str(fact.value), negated=fact.negated)
        return self.add(f"From image {self._number(node)}, {what} {seen}.", fact, after)

    def mention(self, node: Node) -> str:
        return self._names[node.id]

    def _thing(self, node: Node) -> str:
        number = self._number(node)
        if node.type == PHOTOGRAPH:
            return f"image {number}" if number else "another photo"
        return f"the {lexicon.phrase(node.name)} in {f'image {number}' if number else 'another photo'}"

    def _number(self, node: Node) -> int | None:
        return self._numbers.get(self._graph.picture_of[node.id].image.id)
