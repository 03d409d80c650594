"""`select` gives the rows or the columns of a table that bear some labels or marks."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from hopweave.errors import ItemError
from hopweave.graphs.graph import Picture
from hopweave.graphs.papers.tables import TableIndex
from hopweave.graphs.programs.guesses import in_place_of, rerun
from hopweave.graphs.programs.operator import Doubt, Operator, Result, Swaps
from hopweave.graphs.programs.trace import Trace
from hopweave.records import Fact, Node


class Select(Operator):
    fields = ("predicate", "type", "image")

    def run(self, trace: Trace, index: int, *inputs: Result) -> Result:
        (source,), select = inputs, trace.program[index]
        facts: dict[str, Fact] = {}
        for label in [node.name for node in source.nodes] or source.items:
            bearers = trace.graph.index(TableIndex).bearers.get((select.image, select.type, select.predicate, label))
            if not bearers:
                raise ItemError("not unique", f"no {select.type} of image {select.image} bears '{label}'")
            facts |= {fact.subject: fact for fact in bearers}
        return Result(tuple(trace.graph.nodes[line] for line in facts), (), tuple(facts.values()))

    def doubts(self, trace: Trace, index: int) -> Iterator[Doubt]:
        """Forgetting a cell that is read, or subtracted, leaves the same choices as forgetting its line."""
        for line in trace.results[index].nodes:
            guesses = in_place_of(line, trace.graph.index(TableIndex).rivals(line), trace, index)
            yield Doubt("look not needed", line.name, rerun(trace, guesses))

    def pictures(self, trace: Trace, index: int) -> list[Picture]:
        return [trace.graph.picture_of[trace.results[index].nodes[0].id]]

    def relates(self, trace: Trace, index: int) -> bool:
        return trace.program[index - 1].op == "read"

    def nearest(self, trace: Trace, index: int, distances: Mapping[str, int]) -> list[Swaps]:
        """The cheat knows what is asked, so it passes over labels that the table lacks, and takes a list as a whole."""
        graph, select, several = trace.graph, trace.program[index], len(trace.given(index)) > 1
        lists: defaultdict[object, list[Node]] = defaultdict(list)
        for fact in graph.world.facts:
            if fact.object is not None and fact.object in distances:
                label = graph.nodes[fact.object]
                if (select.image, select.type, select.predicate, label.name) in graph.index(TableIndex).bearers:
                    lists[(fact.subject, fact.predicate) if several else label.id].append(label)
        guesses: defaultdict[int, list[Swaps]] = defaultdict(list)
        for labels in lists.values():
            if not several or len(labels) > 1:
                distance = min(distances[label.id] for label in labels)
                guesses[distance].append({index - 1: Result(tuple(labels if several else labels[:1]))})
        return guesses[min(guesses, default=0)]


OPERATOR = Select()
