"""This module joins the rows over which an author wrapped a label by hand."""

from collections.abc import Sequence

from msgspec.structs import replace

from hopweave.errors import ItemError
from hopweave.papers import Cell
from hopweave.sources.papers.body import Body
from hopweave.sources.papers.text import BREAK, plain
from hopweave.sources.papers.wording import is_aside, is_dangling, is_number, runs_on, starts_small


def joined(upper: Cell, lower: Cell) -> Cell:
    return replace(upper, text=plain(upper.text + BREAK + lower.text), marks=[*upper.marks, *lower.marks])


def join_wrapped_rows(body: Body) -> None:
    """A row's text moves to the row that has its values, and leaves its own empty."""
    rows = [row for row in body.rows if body.filled(row)]
    heading = _first_heading(body, rows)
    above = None
    for row in rows:
        if above is not None and (row, 0) not in body.rules and _is_tail(body, above, row, heading):
            if _may_be_heading(body, above, row):
                text = body.filled(row)[0].text[:40]
                raise ItemError("uncertain table", f"{text!r} may end the label above it, or head the rows under it")
            for cell in body.filled(row):
                _move(body, cell, body.at(above, cell.column))
        elif _leads_in(body, row, is_sectioned=heading is not None):
            _move(body, body.filled(row)[0], body.at(row + 1, 0))
            above = None
        else:
            above = row


def _first_heading(body: Body, rows: Sequence[int]) -> str | None:
    """Returns the heading of the table's first section, if it opens with one or has several."""
    lone = {row: cells[0].text for row in rows if len(cells := body.filled(row)) == 1 and not _leads_in(body, row)}
    if rows and rows[0] in lone:
        return lone[rows[0]]
    headings = [
        text
        for row, text in lone.items()
        if (above := body.at(row - 1, 0)) and not runs_on(above.text, text) and (row + 1, 0) not in body.rules
    ]
    return headings[0] if len(headings) > 1 else None


def _move(body: Body, cell: Cell, target: Cell | None) -> None:
    if target:
        whole = joined(*sorted([cell, target], key=lambda part: part.row))
        body.put(replace(target, text=whole.text, marks=whole.marks))
        body.put(replace(cell, text="", marks=[]))


def _is_tail(body: Body, above: int, row: int, heading: str | None) -> bool:
    """Says whether a row only holds the rest of the cells above it. `heading` is the first section's."""
    tails, cells = [cell for cell in body.filled(row) if cell.row == row], body.filled(above)
    pairs = [
        (upper, tail) for tail in tails if (upper := body.at(above, tail.column)) and upper.columns == tail.columns
    ]
    if len(cells) < 2 or not tails or len(pairs) < len(tails) or any(tail.rows > 1 for tail in tails):
        return False
    (upper, lower), *others = pairs
    if is_number(lower.text) and not (lower.column == 0 and is_dangling(upper.text)):
        return False
    if not all(is_aside(one.text, other.text) for one, other in others):
        has_values = any(is_number(cell.text) and not body.at(row, cell.column) for cell in cells[1:])
        if not has_values or not all(runs_on(one.text, other.text) for one, other in others):
            return False
    if lower.column > 0:
        return any(is_number(cell.text) for cell in cells) and runs_on(upper.text, lower.text)
    if heading is not None and len(tails) == 1:
        is_alike = starts_small(heading) == starts_small(lower.text) and not is_aside(heading, lower.text)
        return not is_alike and runs_on(upper.text, lower.text)
    # A label with a rule under it, and none above, heads no section.
    return runs_on(upper.text, lower.text) or (
        len(tails) == 1 and (row + 1, 0) in body.rules and (above, 0) in body.rules
    )


def _may_be_heading(body: Body, above: int, row: int) -> bool:
    """Says whether only its lower case ties a lone label to the row above, while it could head the next rows."""
    upper, lower = body.at(above, 0), body.at(row, 0)
    if not upper or body.filled(row) != [lower] or not lower or (row + 1, 0) in body.rules:
        return False
    return len(body.filled(row + 1)) > 1 and not is_dangling(upper.text) and not is_aside(upper.text, lower.text)


def _leads_in(body: Body, row: int, *, is_sectioned: bool = False) -> bool:
    """Says whether a row only holds the start of the label under it."""
    cells, below, further = body.filled(row), body.at(row + 1, 0), body.at(row + 2, 0)
    if len(cells) != 1 or not below or (row + 1, 0) in body.rules:
        return False
    start = cells[0]
    if (start.row, start.column, start.rows, start.columns) != (row, 0, 1, below.columns) or start.text.endswith(":"):
        return False
    if is_sectioned and below.text[:1].isupper():
        return False
    # The rows of a section are alike, where a wrapped label's second half is the odd one out.
    has_sibling = further is not None and len(body.filled(row + 2)) > 1 and runs_on(start.text[:1], further.text)
    is_whole = len(body.filled(row + 1)) > 1 or is_dangling(start.text)
    return is_whole and not has_sibling and runs_on(start.text, below.text)
