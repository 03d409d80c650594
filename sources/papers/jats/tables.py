"""This module reads the rows, spans and rules of a table's markup."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hopweave.errors import ItemError
from hopweave.sources.papers.base import TableCell, TableLayout
from hopweave.sources.papers.grid import placed
from hopweave.sources.papers.jats.document import Element
from hopweave.sources.papers.jats.hidden import UNDISPLAYED
from hopweave.sources.papers.jats.inline import render

_BORDER = r"border-{}(?:-style|-width)?\s*:(?!\s*(?:none|hidden|0(?![.\d])))"


def read_table(tables: Sequence[Element]) -> TableLayout:
    if len(tables) > 1:
        raise ItemError("uncertain table", f"it is made of {len(tables)} separate grids")
    head = tables[0].findall("thead/tr")
    rows = [*head, *tables[0].xpath("tr | tbody/tr"), *tables[0].findall("tfoot/tr")]
    rows = [row for row in rows if not row.get(UNDISPLAYED)]
    marked_rows = next((index for index, row in enumerate(rows) if row.find("td") is not None), 0)
    rules = {(row, column) for row in _ruled(rows) for column in range(TableLayout.LABEL_COLUMNS)}
    entries = _without_columns(_entries(rows), set(_hidden_columns(tables[0])))
    return TableLayout(entries, sum(not row.get(UNDISPLAYED) for row in head) or marked_rows, rules=rules)


def _entries(rows: Sequence[Element]) -> list[list[TableCell]]:
    """A cell that is not displayed has no place, unless the rows are of one width only with it."""
    cells = [[(cell.get(UNDISPLAYED), _entry(cell)) for cell in row.iterchildren("td", "th")] for row in rows]
    written = [[entry for _, entry in row] for row in cells]
    widths = {row: column + entry.columns for row, column, entry in placed(written)}
    if len(set(widths.values())) == 1:
        return written
    return [[entry for is_undisplayed, entry in row if not is_undisplayed] for row in cells]


def _entry(cell: Element) -> TableCell:
    rows, columns = (cell.get(span, "").strip() or "1" for span in ("rowspan", "colspan"))
    if not re.fullmatch(r"0*[1-9]\d{0,8} 0*[1-9]\d{0,8}", f"{rows} {columns}"):
        raise ItemError("uncertain table", f"a cell spans {rows!r} rows and {columns!r} columns")
    return TableCell(render(cell), int(rows), int(columns))


def _ruled(rows: Sequence[Element]) -> Iterator[int]:
    """Yields the rows that start a group: by a new <tbody>, or by a border on the row or its first cell."""
    for index, row in enumerate(rows):
        style = row.get("style", "") + ";" + (row[0].get("style", "") if len(row) else "")
        if re.search(_BORDER.format("top"), style) or (index and row.getparent() is not rows[index - 1].getparent()):
            yield index
        if re.search(_BORDER.format("bottom"), style) or (len(row) and row[0].get("rowsep") == "1"):
            yield index + 1


def _hidden_columns(table: Element) -> Iterator[int]:
    start = 0
    for column in table.xpath("col | colgroup/col"):
        span = int(written) if re.fullmatch(r"\d{1,3}", written := column.get("span", "1")) else 1
        if column.get(UNDISPLAYED) or "collapse" in column.get("style", ""):
            yield from range(start, start + span)
        start += span


def _without_columns(rows: list[list[TableCell]], hidden: set[int]) -> list[list[TableCell]]:
    shown: list[list[TableCell]] = [[] for _ in rows]
    for row, column, entry in placed(rows):
        is_hidden = hidden.issuperset(range(column, column + entry.columns))
        shown[row].append(replace(entry, text="") if is_hidden else entry)
    return shown
