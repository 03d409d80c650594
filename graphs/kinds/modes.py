"""These kinds are the five modes of CrossModalQA (arXiv 2609.05518)."""

from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import Literal

from hopweave.domains import Feature
from hopweave.errors import ItemError
from hopweave.graphs.kinds.by_description import ByDescription, readings_of
from hopweave.graphs.operations.follow import MAX_BREADTH
from hopweave.graphs.programs.trace import COUNT, NAME, Program, Trace
from hopweave.graphs.sampling.walks import MOST_PATHS, Walker
from hopweave.graphs.words import in_words
from hopweave.records import KindName, Node, Operation


class TextToImage(ByDescription):
    """Text hops find an image, in which the answer is seen. Where images have numbers, a chain does this."""

    needs = frozenset((Feature.DESCRIPTIONS, Feature.CORPUS))
    form = "start( follow)+ read"

    def draft(self, walker: Walker, thing: Node, rng: Random) -> Iterator[Program]:
        if reads := walker.reads(thing):
            for path in walker.leading_to(thing.id, rng):
                if not walker.graph.is_thing(path.nodes[0]):
                    yield Operation(op="start", node=path.nodes[0]), *walker.follows(path), rng.choice(reads)


class ImageToText(ByDescription):
    """A description finds an image, and text hops lead from it to a name."""

    mode = "v2t"
    form = "find( follow)+ name"
    answer_in = "text"

    def draft(self, walker: Walker, thing: Node, rng: Random) -> Iterator[Program]:
        if walker.can_find(thing.id):
            for path in walker.leading_from(thing.id, rng):
                yield walker.find(thing.id, rng), *walker.follows(path), NAME


class ImageToImage(ByDescription):
    """A description finds an image, and text hops lead to another, in which the answer is seen."""

    mode = "v2t2v"
    form = "find( follow)+ read"

    def draft(self, walker: Walker, thing: Node, rng: Random) -> Iterator[Program]:
        if reads := walker.reads(thing):
            for path in walker.leading_to(thing.id, rng):
                if walker.can_find(path.nodes[0], beside=thing):
                    yield walker.find(path.nodes[0], rng), *walker.follows(path), rng.choice(reads)


class Intersection(ByDescription):
    """Descriptions find images, and the answer is what the text paths from them have in common."""

    mode = "intersection"
    form = "(find( follow)+ ){2,}intersect name"
    needs_sets = True
    answer_in = "text"

    def draft(self, walker: Walker, thing: Node, rng: Random) -> Iterator[Program]:
        if not walker.can_find(thing.id):
            return
        graph = walker.graph
        paths = walker.walk(thing.id, rng, lambda path, way, _: len(graph.links(path.nodes[-1], way)) <= MAX_BREADTH, 3)
        firsts = [path for path in paths if not graph.is_thing(path.nodes[-1]) and walker.widens(path)]
        # The shortest are always among them, or an intersection would mostly be as long as a question can be.
        for first in dict.fromkeys([*firsts[:2], *rng.sample(firsts, min(len(firsts), 1))]):
            onward = (path.reverse() for path in walker.walk(first.nodes[-1], rng, lambda *_: True, 3))
            apart = (path for path in onward if set(first.nodes).isdisjoint(path.nodes[:-1]))
            seconds = (path for path in apart if walker.can_find(path.nodes[0], beside=thing) and walker.widens(path))
            one = walker.find(thing.id, rng), *walker.follows(first, single=False)
            for second in islice(seconds, MOST_PATHS // 8):
                other = walker.find(second.nodes[0], rng), *walker.follows(second, single=False)
                yield *one, *other, Operation(op="intersect", inputs=(len(one) - 1, len(one) + len(other) - 1)), NAME


class ImageSet(ByDescription):
    """The text picks a set of images, and the answer counts or lists those that show something."""

    mode = "image_set"
    form = "start( follow)+ filter (count|name)"
    needs_sets = True

    def draft(self, walker: Walker, thing: Node, rng: Random) -> Iterator[Program]:
        return ((*filtered, rng.choice((COUNT, NAME))) for filtered in walker.sets(thing, rng))

    def gist(self, trace: Trace) -> frozenset[str]:
        """Another way to the same set makes no new question."""
        return frozenset(fact.id for fact in readings_of(trace))

    def check_evidence(self, trace: Trace) -> None:
        super().check_evidence(trace)
        members = trace.results[-3].nodes
        if trace.program[-1] == NAME and len({member.name for member in members}) < len(members):
            raise ItemError("ambiguous name", "two members of the set have one name")

    def names(self, features: frozenset[Feature]) -> set[KindName]:
        return {"count", "attribute"}

    def answer_type(self, trace: Trace) -> Literal["number", "set"]:
        return "number" if trace.program[-1] == COUNT else "set"

    def aliases(self, trace: Trace) -> list[str]:
        if trace.program[-1] == COUNT:
            return [in_words(int(trace.answer))]
        is_named = not trace.graph.is_thing(trace.results[-2].nodes[0].id)
        return [] if is_named else [", ".join(f"the {name}" for name in trace.items)]

    def could_answer(self, trace: Trace, answer: str) -> bool:
        return answer not in ("", "0")

    def asks_for(self, trace: Trace) -> str:
        return self.answer_type(trace)


KINDS = [TextToImage(), ImageToText(), ImageToImage(), Intersection(), ImageSet()]
