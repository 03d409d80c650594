"""`match` says whether two pictured things have the same value of an attribute, such as the same colour."""

from hopweave.errors import ItemError
from hopweave.graphs import lexicon
from hopweave.graphs.graph import Picture
from hopweave.graphs.programs.operator import Likely, Operator, Result
from hopweave.graphs.programs.probes import Confirmation, has_area, has_value
from hopweave.graphs.programs.trace import Trace
from hopweave.graphs.routes.comparing import NO, YES, compared
from hopweave.graphs.routes.index import RouteIndex
from hopweave.graphs.routes.sights import AREA


class Match(Operator):
    """Of the attribute `area`, it says whether the first takes up more of its picture."""

    fields = ("attribute",)
    arity = 2
    gives_value = True
    is_binary = True

    def run(self, trace: Trace, index: int, *inputs: Result) -> Result:
        routes, attribute = trace.graph.index(RouteIndex), str(trace.program[index].attribute)
        found = compared(attribute, *((routes.sights(result.node), result.node) for result in inputs))
        if found is None:
            raise ItemError("doubtful look", f"the two are not plainly alike or unlike in {attribute}")
        return Result((), (found[0],), found[1])

    def check(self, trace: Trace, index: int) -> None:
        trace.graph.index(RouteIndex).check_listed(trace.results[index].facts)

    def pictures(self, trace: Trace, index: int) -> list[Picture]:
        return [trace.graph.picture_of[thing.id] for thing in trace.given(index)]

    def confirmations(self, trace: Trace, index: int) -> list[Confirmation]:
        facts = trace.results[index].facts
        confirm = has_area if trace.program[index].attribute == AREA else has_value
        return [confirm(trace.graph.nodes[fact.subject], fact) for fact in facts]

    def expected(self, trace: Trace, index: int, likely: Likely) -> dict[str, float] | None:
        """Yes is about as common as no. So a cheat says yes if these two are likelier to agree than any two things."""
        if (attribute := str(trace.program[index].attribute)) not in lexicon.VALUES:
            return None
        (first, second), usual = (likely(thing, attribute) for thing in trace.given(index)), likely(None, attribute)
        agreeing = sum(chance * second.get(value, 0) for value, chance in first.items())
        return {YES: agreeing, NO: sum(chance**2 for chance in usual.values())}


OPERATOR = Match()
