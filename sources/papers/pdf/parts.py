"""This module joins the parts of a table that runs over columns or pages, or refuses to."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from hopweave.sources.papers.base import TableCell, TableLayout
from hopweave.sources.papers.pdf.captions import PageCaption
from hopweave.sources.papers.pdf.geometry import Box, Page
from hopweave.sources.papers.pdf.ruling import uncertain
from hopweave.sources.papers.pdf.tables import read_table

_Rows = Sequence[Sequence[TableCell]]


@dataclass(frozen=True)
class TablePart:
    """A part is the ruled region of a page that holds some or all of a table, with its caption if it has one."""

    page: Page
    region: Box
    caption: Box | None = None


@dataclass
class JoinedTable:
    """This holds a table's parts in order. `fault` says why they cannot be taken for the whole of it."""

    caption: PageCaption
    first_page: int
    parts: list[TablePart] = field(default_factory=list)
    fault: str | None = None

    def read(self, vocabulary: Container[str]) -> TableLayout:
        if self.fault:
            raise uncertain(self.fault)
        first, *rest = layouts = [read_table(part.page, part.region, vocabulary) for part in self.parts]
        height = first.header_rows
        for part, (before, after) in zip(self.parts[1:], pairwise(layouts), strict=True):
            where = f"its part on page {part.page.number + 1}"
            if after.lost_columns != first.lost_columns:
                raise uncertain(f"a column cannot be read, either in {where} or before it")
            if after.header_rows != height or after.rows[:height] != first.rows[:height]:
                raise uncertain(f"{where} does not repeat its header")
            if _is_cut(before.rows[height:], after.rows[height:]):
                raise uncertain(f"{where} may start in the middle of a row or of a group")
        rows = [*first.rows, *(row for layout in rest for row in layout.rows[height:])]
        return TableLayout(rows, height, first.lost_columns)


def add_part(tables: list[JoinedTable], caption: PageCaption, page: Page, region: Box | None) -> None:
    """Files a caption and its region under the table that it continues, or else under a new one."""
    table = next((table for table in reversed(tables) if table.caption.id == caption.id), None)
    is_near = table and table.parts and page.number - table.parts[-1].page.number <= 1
    if table is None or not (caption.is_continued or is_near):
        tables.append(table := JoinedTable(caption, page.number))
        if caption.is_continued:
            table.fault = "it is the continuation of a table whose start was not found"
    elif region is None and not caption.is_continued:
        # It is the caption in another language, or a sentence that starts with the label.
        return
    if region:
        table.parts.append(TablePart(page, region, caption.box))
    else:
        table.fault = table.fault or f"no text between rules lies beside its caption on page {page.number + 1}"


def _is_cut(before: _Rows, after: _Rows) -> bool:
    """Says whether a row, or a group with one label, may lie on both sides of the break."""
    label, *values = (entry.text for entry in after[0])
    if not label:
        return any(entry.rows > 1 for row in (*before, *after) for entry in row) or not all(values)
    is_bare = any(len(row) > 1 and not any(entry.text for entry in row[1:]) for row in (before[-1], after[0]))
    return is_bare or (label[0].islower() and not any(row[0].text[:1].islower() for row in before))
