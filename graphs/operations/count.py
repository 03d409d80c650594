"""`count` gives how many nodes it is given."""

from collections.abc import Iterable

from hopweave.graphs.programs.operator import Operator, Result
from hopweave.graphs.programs.trace import Trace


class Count(Operator):
    gives_value = True
    is_tallied = True
    counts = True
    takes_set = True

    def run(self, trace: Trace, index: int, *inputs: Result) -> Result:
        return Result((), (str(len(inputs[0].nodes)),))

    def clues(self, trace: Trace, index: int) -> Iterable[tuple[str, ...]]:
        return trace.operators[index - 1].clues(trace, index - 1)


OPERATOR = Count()
