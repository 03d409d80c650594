"""This module looks for a table's rows outside its rules: beside them, in the next column, or on the next page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from hopweave.errors import ItemError
from hopweave.sources.papers.labels import is_table
from hopweave.sources.papers.pdf.blocks import is_prose, label_of
from hopweave.sources.papers.pdf.columns import span_of
from hopweave.sources.papers.pdf.geometry import Box, Page, TextRun, around, levels_of
from hopweave.sources.papers.pdf.parts import JoinedTable, TablePart
from hopweave.sources.papers.pdf.regions import region_from
from hopweave.sources.papers.pdf.ruling import Line, is_value, pieces_of, ruling_of, uncertain
from hopweave.sources.papers.pdf.tables import divide
from hopweave.sources.papers.wording import CONTINUED

GOES_ON = re.compile(
    rf"\W*((tab\w+\.?( \S+)?|to be)\W+)?{CONTINUED}( (on|in|overleaf|na|en)\b[\w ]*)?\W*", re.IGNORECASE
)
_LOOKED_AT = 4
"""How many lines at the head or foot of a column are compared with a table."""
_DOWN, _UP = 1, -1


@dataclass(frozen=True)
class _Pattern:
    """This describes what a table's lines look like."""

    columns: Sequence[Box]
    heading: list[str]
    has_values: bool

    @classmethod
    def of(cls, part: TablePart) -> "_Pattern":
        head, body, columns = divide(ruling_of(part.page, part.region))
        return cls(columns, [piece.text for piece in head[0]], any(is_value(p) for line in body for p in line[1:]))

    def fits(self, line: Line, shift: float) -> bool:
        """Says whether a line is the header or, moved back by `shift`, has a piece in most of the columns."""
        if [piece.text for piece in line] == self.heading:
            return True
        spans = [span_of(Box(p.left - shift - 3, 0, p.right - shift + 3, 0), self.columns) for p in line]
        filled = {span[0] for span in spans if len(span) == 1}
        if len(filled) < max(2, 0.6 * len(self.columns), 0.6 * len(line)):
            return False
        if self.has_values:
            return any(map(is_value, line[1:]))
        # Words side by side are common outside tables too, so they must line up with their columns.
        return all(any(_lines_up(piece, column, shift) for column in self.columns) for piece in line)


def _lines_up(piece: Box, column: Box, shift: float) -> bool:
    return min(abs(piece.left - shift - column.left), abs(piece.centre - shift - column.centre)) < 2


def complete(table: JoinedTable, pages: Sequence[Page], taken: Sequence[list[Box]]) -> None:
    """Adds the parts that have no caption, or notes that some of the table is missing.

    `taken` holds, page by page, the places of the captions and exhibits. The parts that are found are added to it.
    """
    if table.fault:
        return
    try:
        first = table.parts[0]
        if first.caption and first.caption.top > first.region.top and (rows := _find_rows(first, _UP, pages, taken)):
            raise uncertain(f"it starts on page {rows[0].number + 1}, apart from its caption")
        # The list grows as it is walked, so that each new part is followed in turn.
        for index, part in enumerate(table.parts):
            if rows := _find_rows(part, _DOWN, pages, taken):
                page, line = rows
                if (region := region_from(page, line)) is None:
                    raise uncertain(f"it goes on outside its rules on page {page.number + 1}")
                table.parts.insert(index + 1, TablePart(page, region))
                taken[page.number].append(region)
        if _says_it_goes_on(table.parts[-1]):
            raise uncertain("it is marked as continued, and the rest of it was not found")
    except ItemError as error:
        table.fault = error.args[1]


def _says_it_goes_on(part: TablePart) -> bool:
    lines = (line for line in (*part.page.lines, *part.page.furniture) if line.shares_x(part.region))
    return any(-24 < line.middle - part.region.bottom < 48 and GOES_ON.fullmatch(line.text) for line in lines)


def _find_rows(
    part: TablePart, step: int, pages: Sequence[Page], taken: Sequence[list[Box]]
) -> tuple[Page, Box] | None:
    """Finds the first line that looks like more of the table, in the next column or at the end of the last."""
    page, region, pattern = part.page, part.region, _Pattern.of(part)
    edge = region.bottom if step == _DOWN else region.top
    beyond = [line for line in page.lines if line.shares_x(region) and step * (line.middle - edge) > 0]
    close = [line for line in beyond if step * (line.middle - edge) < 4 * line.size]
    if any(pattern.fits(line, 0) for line in _first_lines(page, close, step, [])):
        raise uncertain(f"it goes on outside its rules on page {page.number + 1}")

    others = [line for line in beyond if not (part.caption and part.caption.holds(line))]
    labels = (label_of(line) for line in others if not GOES_ON.fullmatch(line.text))
    if any(label and is_table(label["kind"]) for label in labels):
        return None
    prose = [line for line in others if is_prose(line) and not _is_in(line, taken[page.number])]
    if sum(line.top < 0.8 * page.box.bottom for line in prose) > 2:
        return None
    heads = {round(line.top) for line in page.furniture if not region.holds(line)}
    for other, window in _next_columns(part, step, pages):
        # A repeated header, or a row at the very top, may have been taken for a running head.
        lines = [*other.lines, *(line for line in other.furniture if round(line.top) not in heads)]
        inside = [line for line in lines if window.left <= line.left and line.right <= window.right]
        for line in _first_lines(other, inside, step, taken[other.number]):
            shifts = (0, line[0].left - pattern.columns[0].left, line[-1].right - pattern.columns[-1].right)
            if any(pattern.fits(line, shift) for shift in shifts):
                return other, around(line)
    return None


def _first_lines(page: Page, lines: Sequence[TextRun], step: int, taken: Sequence[Box]) -> Iterator[Line]:
    """Yields the first of these lines, or the last, up to a caption or an exhibit."""
    levels = levels_of(lines)[::step][:_LOOKED_AT]
    for level in takewhile(lambda level: not any(label_of(line) or _is_in(line, taken) for line in level), levels):
        yield pieces_of([word for line in level for word in line.words], page.posts)


def _is_in(line: TextRun, boxes: Sequence[Box]) -> bool:
    return any(box.holds(line) for box in boxes)


def _next_columns(part: TablePart, step: int, pages: Sequence[Page]) -> Iterator[tuple[Page, Box]]:
    """Yields the places in which a table could go on: the other column of its page, and the next page."""
    page, region = part.page, part.region
    middle = page.box.centre
    halves = [Box(0, 0, middle + 12, page.box.bottom), Box(middle - 12, 0, page.box.right, page.box.bottom)]
    first, second = halves[::step]
    is_narrow = any(half.left <= region.left and region.right <= half.right for half in halves)
    if is_narrow and not second.holds(region):
        yield page, second
    if 0 <= page.number + step < len(pages):
        other = pages[page.number + step]
        yield other, other.box
        if is_narrow:
            yield other, first
