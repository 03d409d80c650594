"""This module gives a table's cells their places, and finds its header."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from hopweave.errors import ItemError
from hopweave.papers import Cell
from hopweave.sources.papers.base import TableCell, TableLayout
from hopweave.sources.papers.body import Body
from hopweave.sources.papers.groups import span_groups
from hopweave.sources.papers.marks import split_marks
from hopweave.sources.papers.split_values import join_split_values
from hopweave.sources.papers.text import LOST
from hopweave.sources.papers.wording import CONTINUED
from hopweave.sources.papers.wording import is_number as is_number
from hopweave.sources.papers.wrapped import join_wrapped_rows

MAX_PLACES = 20_000
_MAX_HEADER_ROWS = 4
_UNIT = re.compile(r"[(\[][^\d].*[)\]]|%")
_PAGE_NOTE = re.compile(rf"(?:tab\w+ \S+)?[\W ]{{0,5}}{CONTINUED}\W*", re.IGNORECASE)
_GOES_ON = re.compile(rf" ?\({CONTINUED}\)$", re.IGNORECASE)


def too_large() -> ItemError:
    return ItemError("table too large", f"the limit is {MAX_PLACES:,} cells")


def lay_out(layout: TableLayout, legend: str) -> tuple[list[Cell], int]:
    """Returns the cells and the number of header rows. Rows and columns that only add space are left out."""
    cells = _without_page_notes(_place(layout, legend))
    if any(LOST in cell.text for cell in cells):
        raise ItemError("unreadable cell", "a cell holds a picture, or a formula that has no plain form")
    cells, rows, columns = _compact(cells)
    stated = sum(row < (layout.header_rows or 0) for row in rows)
    header_rows = _header_rows(cells, stated if 0 < stated < len(rows) else 0, len(rows))
    if layout.rules is None:
        return cells, header_rows
    # An empty row parts two groups as a rule does.
    rules = {
        (row, column)
        for row, (above, below) in enumerate(pairwise(rows), 1)
        for column, written in enumerate(columns[: TableLayout.LABEL_COLUMNS])
        if below > above + 1 or (below, written) in layout.rules
    }
    body = Body(join_split_values(cells, header_rows), header_rows, rules)
    join_wrapped_rows(body)
    span_groups(body)
    return _compact(body.cells)[0], header_rows


def placed(rows: Sequence[Sequence[TableCell]]) -> Iterator[tuple[int, int, TableCell]]:
    """Yields each cell with its row and column. No cell reaches past the last row."""
    taken: set[tuple[int, int]] = set()
    for row, entries in enumerate(rows):
        column = 0
        for entry in entries:
            while (row, column) in taken:
                column += 1
            height = min(entry.rows, len(rows) - row)
            if len(taken) + height * entry.columns > MAX_PLACES:
                raise too_large()
            places = {(row + down, column + across) for down in range(height) for across in range(entry.columns)}
            if places & taken:
                raise ItemError("uncertain table", f"two cells overlap in row {row + 1}")
            taken |= places
            yield row, column, TableCell(entry.text, height, entry.columns)


def width_of(rows: Sequence[Sequence[TableCell]]) -> int:
    return max((column + entry.columns for _, column, entry in placed(rows)), default=0)


def _place(layout: TableLayout, legend: str) -> list[Cell]:
    cells = []
    for row, column, entry in placed(layout.rows):
        text, marks = split_marks(entry.text, legend)
        cells.append(Cell(row=row, column=column, rows=entry.rows, columns=entry.columns, text=text, marks=marks))
    return cells


def _without_page_notes(cells: Sequence[Cell]) -> list[Cell]:
    """A row that only says "Continued on next page" is no row, and "(continued)" is no part of a label."""
    filled = Counter(cell.row for cell in cells if cell.text)
    return [
        replace(
            cell, text="" if filled[cell.row] == 1 and _PAGE_NOTE.fullmatch(cell.text) else _GOES_ON.sub("", cell.text)
        )
        for cell in cells
    ]


def _compact(cells: Sequence[Cell]) -> tuple[list[Cell], list[int], list[int]]:
    """Returns the cells without the empty rows and columns, and the rows and columns that are kept."""
    filled = [cell for cell in cells if cell.text or cell.marks]
    rows, columns = sorted({cell.row for cell in filled}), sorted({cell.column for cell in filled})
    if len(rows) < 2 or len(columns) < 2:
        raise ItemError("not a grid", "it has fewer than two rows or two columns")
    return [moved for cell in cells if (moved := _squeeze(cell, rows, columns))], rows, columns


def _squeeze(cell: Cell, rows: Sequence[int], columns: Sequence[int]) -> Cell | None:
    down = range(bisect_left(rows, cell.row), bisect_left(rows, cell.row + cell.rows))
    across = range(bisect_left(columns, cell.column), bisect_left(columns, cell.column + cell.columns))
    return (
        replace(cell, row=down[0], column=across[0], rows=len(down), columns=len(across)) if down and across else None
    )


def _header_rows(cells: Sequence[Cell], stated: int, height: int) -> int:
    """Counts the header rows by the table's shape, as publishers often mark only the top one, or none."""
    count = stated or 1
    while count < min(_MAX_HEADER_ROWS, height - 1) and _continues_header(cells, count):
        count += 1
    return count


def _continues_header(cells: Sequence[Cell], row: int) -> bool:
    below = [cell for cell in cells if cell.row == row and cell.text]
    values = [cell for cell in below if cell.column > 0]
    if not values:
        return False
    if any(cell.row < row < cell.row + cell.rows for cell in cells) or all(_UNIT.fullmatch(c.text) for c in below):
        return True
    groups = [cell for cell in cells if cell.row + cell.rows == row and cell.columns > 1 and cell.text]
    divided = any(sum(0 <= cell.column - group.column < group.columns for cell in below) > 1 for group in groups)
    has_stub, has_numbers = len(values) < len(below), any(is_number(cell.text) for cell in values)
    if divided and any(group.column > 0 or len(groups) == len([c for c in cells if c.row == 0]) for group in groups):
        return not (has_stub and has_numbers)
    # A row of spans under the last row of headings is a subheading: others like it may follow further down.
    if has_stub or has_numbers or any(cell.columns > 1 for cell in values):
        return False
    return any(is_number(cell.text) for cell in cells if cell.row > row)
