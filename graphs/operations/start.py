"""`start` gives the node that the question names."""

from collections.abc import Iterator

from hopweave.errors import ItemError
from hopweave.graphs.operations.follow import check_nameable, forget_way
from hopweave.graphs.programs.operator import Doubt, Operator, Result
from hopweave.graphs.programs.probes import Confirmation, is_alone
from hopweave.graphs.programs.trace import Trace


class Start(Operator):
    fields = ("node",)
    arity = 0
    is_tallied = True

    def run(self, trace: Trace, index: int, *inputs: Result) -> Result:
        node_id = trace.program[index].node
        if node_id not in trace.graph.nodes:
            raise ItemError("broken program", f"the graph has no node {node_id}")
        return Result((trace.graph.nodes[node_id],))

    def doubts(self, trace: Trace, index: int) -> Iterator[Doubt]:
        return forget_way(trace, index)

    def check(self, trace: Trace, index: int) -> None:
        check_nameable(trace.graph, trace.results[index].node)

    def confirmations(self, trace: Trace, index: int) -> list[Confirmation]:
        return [is_alone(node) for node in trace.results[index].nodes if node.image is not None]


OPERATOR = Start()
