"""`read` gives a node's name, or the value that an image shows for it: an attribute, or a cell of a table."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from hopweave.domains import Feature
from hopweave.errors import ItemError
from hopweave.graphs import geometry
from hopweave.graphs.descriptions import DEPICTS, subjects_of
from hopweave.graphs.graph import Graph, Picture
from hopweave.graphs.operations.follow import seen_link
from hopweave.graphs.papers.tables import TableIndex
from hopweave.graphs.programs.operator import Likely, Operator, Result, Swaps
from hopweave.graphs.programs.probes import Confirmation, has_count, has_value
from hopweave.graphs.programs.trace import NAME, Trace
from hopweave.graphs.routes.sights import COUNT_OF
from hopweave.graphs.view import box_of
from hopweave.records import Fact, Node, Operation


class Read(Operator):
    fields = ("attribute", "type")
    gives_value = True
    is_tallied = True

    def run(self, trace: Trace, index: int, *inputs: Result) -> Result:
        (source,), read = inputs, trace.program[index]
        if read == NAME:
            nodes = source.nodes if trace.program[index - 1].op == "filter" else (source.node,)
            return Result((), tuple(sorted(node.name for node in nodes)))
        values = values_of(trace.graph, source.node, read)
        if len(values) != 1:
            raise ItemError("not unique", f"{source.node.name} has no single {read.type or read.attribute}")
        return Result((), tuple(values), tuple(values.values()))

    def check(self, trace: Trace, index: int) -> None:
        if Feature.CELLS not in trace.graph.features:
            for fact in trace.results[index].facts:
                check_takes_a_look(trace.graph, fact)

    def pictures(self, trace: Trace, index: int) -> list[Picture]:
        """A proper name needs no look, and a filter has looked at its members already."""
        graph, nodes = trace.graph, trace.given(index)
        is_seen = trace.results[index].facts or (
            trace.program[index - 1].op != "filter" and graph.is_thing(nodes[0].id)
        )
        return [graph.picture_of[nodes[0].id]] if is_seen else []

    def confirmations(self, trace: Trace, index: int) -> list[Confirmation]:
        if (attribute := str(trace.program[index].attribute)).startswith(COUNT_OF):
            return [has_count(trace.given(index)[0], attribute.removeprefix(COUNT_OF), int(trace.results[index].value))]
        hop, look = trace.program[index - 1], seen_link(trace, index - 1)
        named = {node.id for link in trace.links if link.fact.seen_in == "text" for node in link[:2]}
        found_by = (look.source, hop) if look and not hop.mentioned and look.target.id not in named else None
        return [has_value(trace.given(index)[0], fact, found_by) for fact in trace.results[index].facts]

    def rests_on_labels(self, trace: Trace, index: int) -> bool:
        return trace.program[index].attribute == DEPICTS and Feature.CELLS not in trace.graph.features

    def clues(self, trace: Trace, index: int) -> Iterator[tuple[str, ...]]:
        # Where the name is the answer, knowing the node would be knowing the answer.
        if trace.results[index].facts:
            yield (trace.given(index)[0].name,)
        yield from trace.operators[index - 1].clues(trace, index - 1)

    def nearest(self, trace: Trace, index: int, distances: Mapping[str, int]) -> list[Swaps]:
        """The cheat knows what is asked, so it passes over the start and over things that have no such value."""
        values: defaultdict[int, list[str]] = defaultdict(list)
        for id, distance in distances.items():
            if id != trace.program[0].node and (shown := _shown(trace, index, trace.graph.nodes[id])):
                values[distance] += shown
        return [{index: Result((), (value,))} for value in values[min(values, default=0)]]

    def expected(self, trace: Trace, index: int, likely: Likely) -> Mapping[str, float] | None:
        if not trace.results[index].facts or Feature.CELLS in trace.graph.features:
            return None
        return likely(trace.given(index)[0], str(trace.program[index].attribute))

    def possible_values(self, trace: Trace, index: int) -> list[str]:
        graph = trace.graph
        peers = graph.index(TableIndex).rivals(trace.given(index)[0]) if Feature.CELLS in graph.features else None
        return [value for node in peers or graph.nodes.values() for value in _shown(trace, index, node)]


OPERATOR = Read()


def values_of(graph: Graph, node: Node, read: Operation) -> Mapping[str, Fact]:
    """The values that a `read` sees of a node, each with its fact."""
    if Feature.CELLS in graph.features:
        cell = graph.index(TableIndex).cells[node.id].get(str(read.attribute))
        return {str(cell.value): cell} if cell else {}
    return subjects_of(graph.values(node.id, read.attribute), read)


def check_takes_a_look(graph: Graph, fact: Fact) -> None:
    """Raises ItemError for an attribute of a thing that goes without saying, or that its box does not bear out."""
    thing, kind, value = graph.nodes[fact.subject], fact.predicate, str(fact.value)
    if not graph.is_thing(thing.id) or kind == DEPICTS or fact.negated:
        return
    view = graph.view_of(thing)
    if kind in geometry.PLACES and geometry.place(box_of(thing), kind, view.image) != value:
        raise ItemError("doubtful look", f"the box of the {thing.name} doesn't settle its {kind}")
    if not view.worth_asking(thing, kind, value):
        raise ItemError("obvious answer", f"a {thing.name} is {value} without looking")


def _shown(trace: Trace, index: int, node: Node) -> list[str]:
    if trace.program[index] == NAME:
        return [node.name] if node.image is not None else []
    return list(values_of(trace.graph, node, trace.program[index]))
