"""`compare` is an `argmax` of two rows, each of which is found by a branch of its own."""

from hopweave.graphs.operations.argmax import Argmax
from hopweave.graphs.programs.operator import Result
from hopweave.graphs.programs.trace import Trace


class Compare(Argmax):
    arity = 2

    def run(self, trace: Trace, index: int, *inputs: Result) -> Result:
        return super().run(trace, index, Result(tuple(result.node for result in inputs)))


OPERATOR = Compare()
