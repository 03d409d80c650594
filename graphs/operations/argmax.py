"""`argmax` gives the one of several rows whose cell in a column is the highest, or the lowest."""

from collections.abc import Iterator

from hopweave.errors import ItemError
from hopweave.graphs.papers.numbers import like_quantities
from hopweave.graphs.papers.tables import TableIndex
from hopweave.graphs.programs.guesses import each_of, rerun
from hopweave.graphs.programs.operator import Doubt, Operator, Result
from hopweave.graphs.programs.trace import Trace


class Argmax(Operator):
    fields = ("attribute", "lowest")

    def run(self, trace: Trace, index: int, *inputs: Result) -> Result:
        (source,), ranking, tables = inputs, trace.program[index], trace.graph.index(TableIndex)
        cells = tuple(cell for line in source.nodes if (cell := tables.cells[line.id].get(str(ranking.attribute))))
        values = [found.value for found in like_quantities([str(cell.value) for cell in cells])]
        best = (min if ranking.lowest else max)(values, default=None)
        if len(values) < max(2, len(source.nodes)) or best is None or values.count(best) > 1:
            raise ItemError("not unique", f"no one line stands out by '{ranking.attribute}'")
        return Result((source.nodes[values.index(best)],), (), cells)

    def doubts(self, trace: Trace, index: int) -> Iterator[Doubt]:
        """A forgotten cell could be the highest or the lowest. With no text at all, any row could win."""
        winner = trace.results[index].node
        losers = tuple(line for line in trace.given(index) if line is not winner)
        for loser in losers:
            yield Doubt("look not needed", f"the value of {loser.name}", rerun(trace, each_of([winner, loser], index)))
        if len(losers) > 1:
            # If the others tie, the question's "the highest" betrays the winner unseen.
            guesses = [*each_of([winner], index), {index - 1: Result(losers)}]
            yield Doubt("look not needed", f"the value of {winner.name}", rerun(trace, guesses))
        rows = trace.graph.index(TableIndex).rivals(winner)
        yield Doubt("text not needed", "the text", rerun(trace, each_of(rows, index)))

    def relates(self, trace: Trace, index: int) -> bool:
        return True


OPERATOR = Argmax()
