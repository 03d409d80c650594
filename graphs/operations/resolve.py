"""`resolve` looks for the thing that a passage points at by a description, such as "the man in the red coat"."""

from hopweave.errors import ItemError
from hopweave.graphs.graph import back, way_of
from hopweave.graphs.operations.pick import Pick
from hopweave.graphs.programs.operator import Result
from hopweave.graphs.programs.trace import NAME, Trace
from hopweave.graphs.routes.index import RouteIndex
from hopweave.graphs.routes.pointing import Pointed
from hopweave.records import Description, Node, Sight


class Resolve(Pick):
    """It takes the result of the `follow` along that passage's fact. Each lane has its own description."""

    fields = ()
    arity = 1

    def run(self, trace: Trace, index: int, *inputs: Result) -> Result:
        thing = inputs[0].node
        # Of two parallel chains, one may need a look where the other's passage names its thing outright.
        if (description := _description(trace, index, thing)) is None:
            return Result((thing,))
        pointed = trace.graph.index(RouteIndex).described(description)
        if pointed.thing is not thing:
            raise ItemError("doubtful look", f"the description of the {thing.name} fits something else")
        return Result((thing,), facts=pointed.facts)

    def look(self, trace: Trace, index: int) -> tuple[Sight, ...]:
        return tuple(sight for sight, _ in self.pointed(trace, index).without)

    def description(self, trace: Trace, index: int) -> Description | None:
        return _description(trace, index, trace.results[index].node)

    def pointed(self, trace: Trace, index: int) -> Pointed:
        if (description := self.description(trace, index)) is None:
            raise ItemError("broken program", "there is no description to resolve")
        if not description.look and trace.program[index + 1] != NAME:
            raise ItemError("broken program", "the text leaves open only what the thing is, and that is not asked")
        return trace.graph.index(RouteIndex).described(description)


OPERATOR = Resolve()


def _description(trace: Trace, index: int, thing: Node) -> Description | None:
    links = trace.graph.links(thing.id, back(way_of(trace.program[index - 1])))
    return next((link.fact.description for link in links.values() if link.fact.object == thing.id), None)
