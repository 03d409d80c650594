"""`pick` gives the one thing that the question describes, such as "the photograph showing a giraffe"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import ClassVar

from hopweave.errors import ItemError
from hopweave.graphs import lexicon
from hopweave.graphs.graph import Graph, Picture
from hopweave.graphs.programs.guesses import each_of, rerun
from hopweave.graphs.programs.operator import Doubt, Operator, Result
from hopweave.graphs.programs.probes import Confirmation, has_count, has_value, is_alone, is_found, is_there
from hopweave.graphs.programs.trace import NAME, Trace
from hopweave.graphs.routes.index import RouteIndex, description_of
from hopweave.graphs.routes.pointing import Pointed
from hopweave.graphs.routes.sights import ANYTHING, PHOTOGRAPH, SHOWS, Sights
from hopweave.graphs.weaving.offers import look_for
from hopweave.records import PHOTO, Description, Fact, Node, Operation, Sight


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
        is_across = any(one.image != pointed.thing.image for one in pointed.candidates)
        for sight, _ in pointed.without:
            is_telling = is_across and not sight.attribute
            if is_telling and sight.name and trace.graph.index(RouteIndex).is_hinted(sight.name, pointed.thing.image):
                raise ItemError("look not needed", f"the text says which image has the {sight.name}")

    def candidates(self, trace: Trace, index: int) -> list[Node] | None:
        return self.pointed(trace, index).candidates or None

    def pictures(self, trace: Trace, index: int) -> list[Picture]:
        return [trace.graph.picture_of[trace.results[index].node.id]]

    def confirmations(self, trace: Trace, index: int) -> Iterator[Confirmation]:
        """The thing must fit, and each rival must not. Nor may a photo have a rival that its annotation missed."""
        pointed, routes = self.pointed(trace, index), trace.graph.index(RouteIndex)
        yield from _fits(trace.graph, pointed.facts, is_answer=trace.program[index + 1] == NAME)
        for rival in pointed.candidates:
            if rival is not pointed.thing:
                yield from _differs(routes.sights(rival), rival, self.look(trace, index))
        if (description := self.description(trace, index)) and description.noun not in (PHOTOGRAPH, ANYTHING):
            for sights in routes.photos:
                if description.image in (None, sights.photo.image):
                    yield has_count(sights.photo, description.noun, len(sights.meant_by(description.noun)))

    def description(self, trace: Trace, index: int) -> Description | None:
        """None if the text lists the candidates."""
        return None if trace.program[index].predicate else description_of(trace.program[index])

    def relates(self, trace: Trace, index: int) -> bool:
        return any(fact.object and fact.predicate != SHOWS for fact in trace.results[index].facts)

    def rests_on_labels(self, trace: Trace, index: int) -> bool:
        """A name is ruled out of other photos by their annotators' silence, unless they set out to mark it."""
        if (description := self.description(trace, index)) is None or description.image is not None:
            return False
        sought = [sight.name for sight in description.look if sight.name and not sight.attribute]
        sought += [description.noun] * (description.noun != PHOTOGRAPH)
        own = trace.results[index].node.image
        others = (sights for sights in trace.graph.index(RouteIndex).photos if sights.photo.image != own)
        return not all(sights.marks_every(name) for sights in others for name in sought)


OPERATOR = Pick()


def _fits(graph: Graph, facts: Sequence[Fact], *, is_answer: bool) -> Iterator[Confirmation]:
    found_by: dict[str, tuple[Node, Operation]] = {}
    for fact in facts:
        subject = graph.nodes[fact.subject]
        if subject.type != PHOTO and subject.id not in found_by:
            yield is_alone(subject)
        if fact.object is None:
            yield has_value(subject, fact, found_by.get(subject.id))
        elif fact.predicate == SHOWS:
            yield is_there(graph.nodes[fact.object])
        elif look := look_for(graph.view_of(subject), fact.predicate, False, graph.nodes[fact.object]):
            found_by[fact.object] = subject, look
            yield is_found(subject, look, graph.nodes[fact.object], exactly=is_answer)


def _differs(sights: Sights, rival: Node, look: Sequence[Sight]) -> Iterator[Confirmation]:
    """What rules a rival out. A relation that leads to one thing alone has ruled out all others already."""
    sight = next((sight for sight in look if sights.verdict(rival, sight) == ()), None)
    if sight and sight.relation == SHOWS:
        yield has_count(rival, str(sight.name), 0)
    elif not (sight and sight.inverse):
        yield is_alone(rival)
    if sight and sight.attribute:
        thing, found_by = rival, None
        for garment, _ in sights.related(rival, sight.relation) if sight.relation else ():
            hop = look_for(sights.view, str(sight.relation), False, garment)
            if hop and garment.type == lexicon.sense(str(sight.name)).type:
                thing, found_by = garment, (rival, hop)
        # Of a thing with two colours, a second look may name either.
        checks = [has_value(thing, fact, found_by) for fact in sights.facts(thing, sight.attribute)]
        yield replace(checks[0], accepted=tuple(answer for check in checks for answer in check.accepted))
