"""`difference` gives how far apart two cells of a table are."""

from collections.abc import Iterator
from itertools import permutations

from hopweave.graphs.papers.numbers import like_quantities
from hopweave.graphs.papers.tables import TableIndex
from hopweave.graphs.programs.guesses import rerun
from hopweave.graphs.programs.operator import Doubt, Operator, Result
from hopweave.graphs.programs.trace import Trace


class AbsoluteDifference(Operator):
    arity = 2
    gives_value = True

    def run(self, trace: Trace, index: int, *inputs: Result) -> Result:
        first, second = like_quantities([result.value for result in inputs])
        return Result((), (f"{abs(first.value - second.value):f}",))

    def doubts(self, trace: Trace, index: int) -> Iterator[Doubt]:
        first, second = trace.places("select")[-2:]
        pairs = permutations(trace.graph.index(TableIndex).rivals(trace.results[first].node), 2)
        guesses = ({first: Result((one,)), second: Result((other,))} for one, other in pairs)
        yield Doubt("text not needed", "the text", rerun(trace, guesses))

    def relates(self, trace: Trace, index: int) -> bool:
        return True


OPERATOR = AbsoluteDifference()
