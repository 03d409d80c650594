"""This module finds the ways from the text to some lines of a table, with which every program over tables begins."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from hopweave.graphs.graph import Graph, Link
from hopweave.graphs.papers.lines import LABELLED, MARKED, ROW
from hopweave.graphs.papers.statements import LISTED_AS, mark_type
from hopweave.graphs.papers.tables import LABEL, TableIndex
from hopweave.records import Node, Operation

MAX_HOPS = 3


class Lead(NamedTuple):
    """A `start`, some `follow`s and a `select`, with the lines that they find."""

    program: tuple[Operation, ...]
    lines: tuple[Node, ...]
    invented: bool

    @property
    def hops(self) -> int:
        return len(self.program) - 2


def find_leads(graph: Graph) -> Iterator[Lead]:
    arrivals: defaultdict[str, list[tuple[Node, Operation]]] = defaultdict(list)
    for source, hop, reached in _hops(graph):
        # A chain goes on from a label only as from a reference's mark, though a row may be named by one.
        if len(reached) == 1 and (reached[0].target.type != LABEL or hop.predicate == LISTED_AS):
            arrivals[reached[0].target.id].append((source, hop))

    def ways_to(node: Node, rest: tuple[Operation, ...], met: set[str]) -> Iterator[tuple[Operation, ...]]:
        yield Operation(op="start", node=node.id), *rest
        for source, hop in arrivals[node.id] if len(rest) <= MAX_HOPS else ():
            if source.type not in met:
                yield from ways_to(source, (hop, *rest), met | {source.type})

    for source, hop, reached in _hops(graph):
        for select, lines in _selections(graph, [link.target for link in reached]):
            invented = reached[0].fact.origin == "invented"
            # An invented passage speaks of rows, though a column elsewhere may have the same label.
            if select.type == ROW or not invented:
                programs = ways_to(source, (hop, select), {source.type, LABEL})
                yield from (Lead(program, lines, invented) for program in programs)


def _hops(graph: Graph) -> Iterator[tuple[Node, Operation, list[Link]]]:
    """The paper's own facts are worded only forwards."""
    for (predicate, inverse), edges in graph.edges.items():
        hop = Operation(op="follow", predicate=predicate, inverse=inverse)
        for reached in (list(links.values()) for links in edges.values()):
            if not inverse or reached[0].fact.origin == "invented":
                yield reached[0].source, hop, reached


def _selections(graph: Graph, labels: list[Node]) -> Iterator[tuple[Operation, tuple[Node, ...]]]:
    tables = graph.index(TableIndex)
    for image, kind in tables.lines:
        for predicate, type_name in ((LABELLED, LABEL), (MARKED, mark_type(image))):
            found = [tables.bearers.get((image, kind, predicate, label.name), []) for label in labels]
            if labels[0].type == type_name and all(found):
                lines = {fact.subject: graph.nodes[fact.subject] for bearers in found for fact in bearers}
                yield Operation(op="select", predicate=predicate, type=kind, image=image), tuple(lines.values())
