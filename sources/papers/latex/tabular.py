"""This module reads the rows and spans of a tabular environment."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hopweave.errors import ItemError
from hopweave.sources.papers.base import TableCell, TableLayout
from hopweave.sources.papers.grid import MAX_PLACES, too_large
from hopweave.sources.papers.latex.dialects import check_readable
from hopweave.sources.papers.latex.inline import LatexRenderer
from hopweave.sources.papers.latex.lengths import points
from hopweave.sources.papers.latex.outline import TABULARS
from hopweave.sources.papers.latex.rows import FULL_RULES, PARTIAL_RULES, Tabular, TabularCell
from hopweave.sources.papers.latex.separators import join_columns
from hopweave.sources.papers.latex.syntax import Command, walk
from hopweave.sources.papers.text import LOST, plain

_MAX_HEADER_ROWS = 3

Places = dict[tuple[int, int], TableCell]


def read_tabular(tabular: Tabular, renderer: LatexRenderer) -> TableLayout:
    check_readable(tabular)
    written = [[_entry(slot, renderer) for slot in row] for row in tabular.rows]
    if sum(entry.columns for row in written for entry in row) > MAX_PLACES:
        raise too_large()
    rows = join_columns(written, tabular, renderer)
    rules = {(row, column) for row, above in enumerate(tabular.rules) for rule in above for column in _ruled(rule)}
    filled = [index for index, row in enumerate(rows) if any(plain(entry.text) for entry in row)]
    ruled = (row for row, above in enumerate(tabular.rules) if any(rule.name in FULL_RULES for rule in above))
    first_rule = next((row for row in ruled if filled and row > filled[0]), None)
    is_header = first_rule is not None and sum(row < first_rule for row in filled) <= _MAX_HEADER_ROWS
    return TableLayout(_join_multirows(rows, rules), first_rule if is_header else None, rules=rules)


def _entry(slot: TabularCell, renderer: LatexRenderer) -> TableCell:
    commands = {node.name: node for node in walk(slot.nodes, TABULARS) if isinstance(node, Command)}
    height = points(commands["multirow"].sources[1]) if "multirow" in commands else 1
    if height is None or slot.width is None:
        raise ItemError("uncertain table", r"the span of a \multirow or \multicolumn is no number")
    text = LOST if "includegraphics" in commands else renderer.text(slot.nodes).strip()
    return TableCell(text, max(-MAX_PLACES, min(MAX_PLACES, round(height))) or 1, slot.width)


def _ruled(rule: Command) -> Iterator[int]:
    """Returns the columns that a rule crosses, of those that may hold the rows' labels."""
    for column in range(TableLayout.LABEL_COLUMNS):
        if rule.name in PARTIAL_RULES:
            ends = re.search(r"\{\s*(\d{1,4})\s*-\s*(\d{1,4})", rule.source)
            is_crossed = bool(ends and int(ends[1]) <= column + 1 <= int(ends[2]))
        else:
            is_crossed = rule.name != "hhline" or re.sub("[^~=-]", "", rule.last.source)[column : column + 1] != "~"
        if is_crossed:
            yield column


def _join_multirows(rows: Sequence[Sequence[TableCell]], rules: set[tuple[int, int]]) -> list[list[TableCell]]:
    """LaTeX wants an empty cell in each place that a \\multirow covers. A span ends where a place is not empty."""
    grid: Places = {}
    for row, entries in enumerate(rows):
        column = 0
        for entry in entries:
            grid[row, column] = entry
            column += entry.columns
    spans = [(place, entry) for place, entry in grid.items() if entry.rows != 1]
    for (row, column), entry in sorted(spans, key=lambda span: not plain(span[1].text)):
        if grid.get((row, column)) is not entry:
            continue
        step, covered = (1 if entry.rows > 0 else -1), [row]
        while (
            len(covered) < abs(entry.rows)
            and not _starts_group(grid, rules, covered[-1] + step, column, step)
            and _vacate(grid, covered[-1] + step, column, entry.columns)
        ):
            covered.append(covered[-1] + step)
        del grid[row, column]
        grid[min(covered), column] = replace(entry, rows=len(covered))
    joined: list[list[TableCell]] = [[] for _ in rows]
    for (row, _), entry in sorted(grid.items()):
        joined[row].append(entry)
    return joined


def _starts_group(grid: Places, rules: set[tuple[int, int]], row: int, column: int, step: int) -> bool:
    """Says whether a span that is too long would cross a rule, into rows that have a label of their own."""
    if (row + (step < 0), column) not in rules:
        return False
    while (row, column) in grid and not plain(grid[row, column].text):
        row += step
        if (row + (step < 0), column) in rules:
            return False
    return (row, column) in grid


def _vacate(grid: Places, row: int, column: int, width: int) -> bool:
    places = [(row, each) for each in range(column, column + width) if (row, each) in grid]
    if sum(grid[place].columns for place in places) != width or any(plain(grid[place].text) for place in places):
        return False
    for place in places:
        del grid[place]
    return True
