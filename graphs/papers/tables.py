"""This module indexes the graph of a paper's world by line and by label."""

from collections import defaultdict

from hopweave.graphs.graph import Graph
from hopweave.graphs.papers.lines import COLUMN, LABELLED, MARKED
from hopweave.records import Fact, Node

LABEL, MARK = "label", "mark"
"""The types of the text's nodes that can be looked up in a table."""


class TableIndex:
    """Text facts join only entities of the text. They end on labels, and an image shows which line bears each."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.world = world = graph.world
        self.lines: dict[tuple[int | None, str | None], list[Node]] = {}
        """The rows or the columns of an image."""
        self.cells: defaultdict[str, dict[str, Fact]] = defaultdict(dict)
        """By a line's id and the name of the line that crosses it, so that a column reads just as a row does."""
        self.bearers: dict[tuple[int | None, str | None, str | None, str], list[Fact]] = {}
        """By image, type of line, predicate and label: the facts that say which lines bear it."""
        for node in world.nodes:
            if node.image is not None:
                self.lines.setdefault((node.image, node.type), []).append(node)
        columns = {(node.image, node.name): node.id for node in world.nodes if node.type == COLUMN}
        for fact in world.facts:
            if fact.seen_in != "image" or fact.value is None or fact.negated:
                continue
            line = graph.nodes[fact.subject]
            if fact.predicate in (LABELLED, MARKED):
                self.bearers.setdefault((line.image, line.type, fact.predicate, fact.value), []).append(fact)
            elif column := columns.get((line.image, fact.predicate)):
                self.cells[line.id][fact.predicate] = self.cells[column][line.name] = fact

    def rivals(self, line: Node) -> list[Node]:
        """All the lines that run the same way in its image, itself included."""
        return self.lines[line.image, line.type]

    def labels(self, predicate: str = LABELLED) -> list[str]:
        """Every label or mark that some line bears."""
        return list(dict.fromkeys(label for _, _, kind, label in self.bearers if kind == predicate))

    def labels_of(self, line_id: str) -> list[str]:
        return list(self._graph.values(line_id, LABELLED))
