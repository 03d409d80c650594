"""This module turns a table into pictured nodes and visual facts."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from hopweave.graphs.papers.grid import Line, Table
from hopweave.graphs.papers.labels import citations, labels_in
from hopweave.papers import Cell
from hopweave.records import Box, Fact, Node, Origin

ROW, COLUMN = "row", "column"
LABELLED, MARKED = "is labelled", "is marked"
"""The predicates of a line's own attributes. Every other one is the name of a column."""
_SOURCES = re.compile(r"\b(?:refs?|refer[eê]nc\w+|sources?|study|citations?)\b", re.IGNORECASE)
"""Such a column says whose row it is. A citation beside a value speaks only of that value."""

Boxes = Mapping[tuple[int, int], Box]
"""Each cell's box, by the row and column of its top left place."""


def graph_of(
    table: Table, boxes: Boxes, image: int, marks: Sequence[str], origin: Origin
) -> tuple[list[Node], list[Fact]]:
    """`marks` are the ways in which the paper cites its references."""
    nodes: list[Node] = []
    facts: list[Fact] = []

    def box(cells: Iterable[Cell]) -> Box:
        return _around([boxes[cell.row, cell.column] for cell in cells])

    def see(predicate: str, value: str, where: Box) -> None:
        facts.append(
            Fact(
                id=f"i{image}f{len(facts)}",
                subject=nodes[-1].id,
                predicate=predicate,
                value=value,
                seen_in="image",
                origin=origin,
                box=where,
            )
        )

    columns = [column for column in table.columns if column.name not in (LABELLED, MARKED)]
    sources = [column.index for column in columns if _SOURCES.search(column.name)]
    # A reader would find more lines by these than the graph knows of, and might rank other rows.
    unsafe = {handle for cell in table.strays for handle in _shown_by(cell, marks)}
    for kind, line in chain(((ROW, row) for row in table.rows), ((COLUMN, column) for column in columns)):
        places = table.grid[line.index] if kind == ROW else [row[line.index] for row in table.grid]
        cells = [cell for cell in places if cell]
        extent = box([cell for cell in cells if (cell.rows if kind == ROW else cell.columns) == 1] or cells)
        nodes.append(Node(id=f"i{image}{kind[0]}{line.index}", name=line.name, type=kind, image=image, box=extent))
        cited = [cell for index in sources if (cell := places[index])] if kind == ROW else []
        for (predicate, value), cell in dict(_handles(line, cited, marks)).items():
            if (predicate, value) not in unsafe:
                see(predicate, value, box([cell]))
        for column in columns if kind == ROW else ():
            if held := places[column.index]:
                see(column.name, held.text, box([held]))
    return nodes, facts


def _handles(line: Line, cited: Sequence[Cell], marks: Sequence[str]) -> Iterator[tuple[tuple[str, str], Cell]]:
    """What a text could find the line by, each with the cell that shows it."""
    yield (LABELLED, line.name), line.heads[-1]
    for head in line.heads:
        yield from ((handle, head) for handle in _shown_by(head, marks))
    for cell in cited:
        found = chain(citations(cell.text), (mark for mark in marks if mark in cell.text))
        yield from (((LABELLED, mark), cell) for mark in found)


def _shown_by(head: Cell, marks: Sequence[str]) -> Iterator[tuple[str, str]]:
    found = chain(labels_in(head.text), (mark for mark in marks if mark in head.text))
    yield from ((LABELLED, label) for label in found)
    yield from ((MARKED, mark) for mark in head.marks)


def _around(boxes: Sequence[Box]) -> Box:
    left, top = min(box[0] for box in boxes), min(box[1] for box in boxes)
    right, bottom = max(box[0] + box[2] for box in boxes), max(box[1] + box[3] for box in boxes)
    return left, top, right - left, bottom - top
