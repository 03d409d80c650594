"""`pick` gives the one thing that the question describes, such as "the photograph showing a giraffe"."""

from collections.abc import Iterator
from typing import ClassVar

from hopweave.errors import ItemError
from hopweave.graphs.graph import Picture
from hopweave.graphs.programs.guesses import each_of, rerun
from hopweave.graphs.programs.operator import Doubt, Operator, Result
from hopweave.graphs.programs.probes import Confirmation, has_value, is_found, is_there
from hopweave.graphs.programs.trace import Trace
from hopweave.graphs.routes.index import RouteIndex
from hopweave.graphs.routes.pointing import Pointed
from hopweave.graphs.routes.sights import SHOWS
from hopweave.graphs.weaving.offers import look_for
from hopweave.records import Node, Operation


class Pick(Operator):
    fields: ClassVar[tuple[str, ...]] = ("type", "predicate", "image", "look")
    arity = 0

    def run(self, trace: Trace, index: int, *inputs: Result) -> Result:
        pointed = self.pointed(trace, index)
        return Result((pointed.thing,), facts=pointed.facts)

    def pointed(self, trace: Trace, index: int) -> Pointed:
        return trace.graph.index(RouteIndex).picked(trace.program[index])

    def doubts(self, trace: Trace, index: int) -> Iterator[Doubt]:
        """With any one part forgotten, other things fit, and they must lead to other answers."""
        for sight, things in self.pointed(trace, index).without:
            yield Doubt("look not needed", f"'{sight.value or sight.name}'", rerun(trace, each_of(things, index)))

    def check(self, trace: Trace, index: int) -> None:
        pointed = self.pointed(trace, index)
        for sight, _ in pointed.without:
            is_across = any(one.image != pointed.thing.image for one in pointed.candidates)
            is_telling = is_across and not sight.attribute
            if is_telling and sight.name and trace.graph.index(RouteIndex).is_hinted(sight.name, pointed.thing.image):
                raise ItemError("look not needed", f"the text says which image has the {sight.name}")

    def candidates(self, trace: Trace, index: int) -> list[Node] | None:
        return self.pointed(trace, index).candidates or None

    def pictures(self, trace: Trace, index: int) -> list[Picture]:
        return [trace.graph.picture_of[trace.results[index].node.id]]

    def confirmations(self, trace: Trace, index: int) -> Iterator[Confirmation]:
        graph = trace.graph
        found_by: tuple[Node, Operation] | None = None
        for fact in trace.results[index].facts:
            subject = graph.nodes[fact.subject]
            if fact.object is None:
                yield has_value(subject, fact, found_by)
            elif fact.predicate == SHOWS:
                yield is_there(graph.nodes[fact.object])
            elif look := look_for(graph.view_of(subject), fact.predicate, False, graph.nodes[fact.object]):
                found_by = subject, look
                yield is_found(subject, look, graph.nodes[fact.object], exactly=False)

    def relates(self, trace: Trace, index: int) -> bool:
        return any(fact.object and fact.predicate != SHOWS for fact in trace.results[index].facts)

    def rests_on_labels(self, trace: Trace, index: int) -> bool:
        """A name is ruled out of other photos by their annotators' silence, unless those marked everything."""
        pointed, graph = self.pointed(trace, index), trace.graph
        by_name = any(sight.name and not sight.attribute for sight, _ in pointed.without)
        others = {graph.picture_of[one.id] for one in pointed.candidates} - {graph.picture_of[pointed.thing.id]}
        return by_name and not all(picture.image.complete for picture in others)


OPERATOR = Pick()
