"""`intersect` gives the nodes that several branches have in common."""

from collections.abc import Iterable, Iterator

from hopweave.graphs.programs.guesses import Guesses, shared_by_others
from hopweave.graphs.programs.operator import Doubt, Operator, Result
from hopweave.graphs.programs.trace import Trace


class Intersect(Operator):
    arity = None
    is_tallied = True

    def run(self, trace: Trace, index: int, *inputs: Result) -> Result:
        shared = set.intersection(*({node.id for node in result.nodes} for result in inputs))
        return Result(tuple(node for node in inputs[0].nodes if node.id in shared))

    def doubts(self, trace: Trace, index: int) -> Iterator[Doubt]:
        right = trace.graph.index(Guesses).answering_to(trace.results[index].node)
        for number, place in enumerate(trace.inputs[index], 1):
            among = shared_by_others(trace, index, place)
            yield Doubt("branch not needed", f"branch {number}", len(among & right) / len(among))

    def clues(self, trace: Trace, index: int) -> Iterable[tuple[str, ...]]:
        return trace.operators[index - 1].clues(trace, index - 1)


OPERATOR = Intersect()
