"""This module reads the ruled part of a page as a table, or refuses to."""

from collections.abc import Container, Sequence
from itertools import pairwise

from hopweave.sources.papers.base import TableCell, TableLayout
from hopweave.sources.papers.pdf.blocks import unwrap
from hopweave.sources.papers.pdf.columns import find_columns, span_of
from hopweave.sources.papers.pdf.geometry import Box, Page
from hopweave.sources.papers.pdf.header import header_length, read_header
from hopweave.sources.papers.pdf.rows import read_body
from hopweave.sources.papers.pdf.ruling import Line, RuledText, is_value, ruling_of, uncertain
from hopweave.sources.papers.pdf.slots import PlacedText
from hopweave.sources.papers.text import LOST

Grid = dict[tuple[int, int], PlacedText]


def divide(ruling: RuledText) -> tuple[list[Line], list[Line], list[Box]]:
    """Returns a table's header lines, its body lines, and its columns."""
    length = header_length(ruling)
    head, body = ruling.lines[:length], ruling.lines[length:]
    if not body:
        raise uncertain("no rule closes its rows, so it may be cut by the page")
    return head, body, find_columns(body, head)


def read_table(page: Page, region: Box, vocabulary: Container[str]) -> TableLayout:
    ruling = ruling_of(page, region)
    _check_print(page, ruling)
    head, body, columns = divide(ruling)
    headings = read_header(head, columns, ruling)
    header_rows = max(slot.rows.stop for slot in headings)
    slots = [*headings, *read_body(body, columns, ruling, header_rows)]
    grid = _grid(slots)
    _check_labels(grid, header_rows)
    _check_folding(headings)

    # A column with a character that cannot be read is left out, which takes nothing from the others.
    lost = {
        c for slot in slots if any(LOST in p.text for p in slot.pieces) and len(slot.columns) == 1 for c in slot.columns
    }
    lost |= _drawn_columns(page, body, columns)
    kept = [column for column in range(len(columns)) if column == 0 or column not in lost]
    rows = [_entries(grid, row, kept, vocabulary) for row in range(max(slot.rows.stop for slot in slots))]
    return TableLayout(rows, header_rows, [column + 1 for column in range(len(columns)) if column not in kept])


def _check_print(page: Page, ruling: RuledText) -> None:
    if any(ruling.box.holds(line) and line.size < 2 * ruling.lines[0][0].size for line in page.turned):
        raise uncertain("some of its text is set on its side")
    for line in ruling.lines:
        words = [word for piece in line for word in piece.words]
        if any(
            first.gap_to(second) < -0.7 * min(first.width, second.width) < -1.5 for first, second in pairwise(words)
        ):
            raise uncertain("text is printed over other text")
        for rule in page.rules:
            level = (piece for piece in line if abs(rule.middle - piece.middle) < 0.2 * piece.size)
            crossed = [piece for piece in level if rule.left < piece.left and piece.right < rule.right]
            if len(crossed) > 1 and any(map(is_value, crossed)):
                raise uncertain("a line runs through a row, which may be deleted")


def _check_folding(headings: Sequence[PlacedText]) -> None:
    """A long, narrow table may be set as two halves side by side. Each half's columns then hold only some rows."""
    texts = [
        [p.text for slot in headings if c in slot.columns for p in slot.pieces]
        for c in range(max(slot.columns.stop for slot in headings))
    ]
    if texts[0] and any(texts == texts[:width] * (len(texts) // width) for width in range(2, len(texts) // 2 + 1)):
        raise uncertain("it is set in parts side by side, each with the same header")


def _drawn_columns(page: Page, body: Sequence[Line], columns: Sequence[Box]) -> set[int]:
    """Finds the columns in which a cell holds only a drawing, such as a tick or a number made of outlines."""
    return {
        column
        for symbol in page.symbols
        for line in body
        if symbol.text == LOST and abs(symbol.middle - line[0].middle) < symbol.size / 2
        for column in span_of(symbol, columns)
        if not any(columns[column].shares_x(piece) for piece in line)
    }


def _grid(slots: Sequence[PlacedText]) -> Grid:
    grid = {(row, column): slot for slot in slots for row in slot.rows for column in slot.columns}
    if len(grid) < sum(len(slot.rows) * len(slot.columns) for slot in slots):
        raise uncertain("two cells overlap")
    return grid


def _check_labels(grid: Grid, first: int) -> None:
    """A label in the middle of its group, with no rules to bound the group, could be given to the wrong rows."""
    rows = sorted({row for row, _ in grid if row >= first})
    unlabelled = [row for row in rows if (row, 0) not in grid]
    has_spans = any(len(grid[row, 0].rows) > 1 for row in rows if (row, 0) in grid)
    if unlabelled and (has_spans or (unlabelled[0] == first and len(unlabelled) > 1)):
        raise uncertain("it is unclear which rows a label belongs to")
    # A cell that is centred on four rows lies between the middle two.
    for (row, column), slot in grid.items():
        edges = (slot.rows.start - 1, slot.rows.stop)
        if row >= first and len(slot.rows) > 1 and all(edge in rows and (edge, column) not in grid for edge in edges):
            raise uncertain("it is unclear which rows a cell belongs to")


def _entries(grid: Grid, row: int, columns: Sequence[int], vocabulary: Container[str]) -> list[TableCell]:
    entries = []
    for column in columns:
        if (slot := grid.get((row, column))) is None:
            entries.append(TableCell(""))
            continue
        shown = [each for each in slot.columns if each in columns]
        if (row, column) == (slot.rows.start, shown[0]):
            entries.append(
                TableCell(unwrap((piece.text for piece in slot.pieces), vocabulary), len(slot.rows), len(shown))
            )
    return entries
