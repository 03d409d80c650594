"""This module reads a table's grid as named rows and columns. What has no clear name is left out, and only drawn."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from hopweave.graphs.papers.numbers import quantity
from hopweave.papers import Cell, Exhibit

JOINT = " / "
MAX_STUB_COLUMNS = 3
_NAMED_ENOUGH = 0.9

Grid = list[list[Cell | None]]


@dataclass(frozen=True)
class Line:
    """A row or a column: its place in the grid, and the cells that name it, from the outermost."""

    index: int
    heads: tuple[Cell, ...]

    @property
    def name(self) -> str:
        return JOINT.join(cell.text for cell in self.heads)


@dataclass(frozen=True)
class Table:
    """`grid` has each cell in every place that it spans, and None where a place is empty."""

    grid: Grid
    rows: list[Line]
    columns: list[Line]
    strays: Sequence[Cell] = ()
    """The headings of the sections, and of the rows and columns that are left out."""


def read_grid(exhibit: Exhibit) -> Table:
    grid = _spread(exhibit.cells)
    if not grid or not exhibit.header_rows:
        return Table(grid, [], [])
    header, width = grid[: exhibit.header_rows], len(grid[0])
    body = list(_body(grid, exhibit.header_rows))
    namings = [_name_rows(grid, body, stub) for stub in _stub_widths(grid, body)]
    enough = _NAMED_ENOUGH * max(map(len, namings))
    stub, rows = next((stub, rows) for stub, rows in enumerate(namings, 1) if len(rows) >= enough)
    columns = [Line(index, _once(row[index] for row in header)) for index in range(stub, width)]
    # A long list is often set in two halves, side by side. The second half's cells are not those of these rows.
    corner = Line(0, _once(row[0] for row in header)).name
    end = next((column.index for column in columns if corner and column.name == corner), width)
    named = [column for column in _unique(columns) if column.index < end]
    strays = [head for column in columns if column not in named for head in column.heads]
    return Table(grid, rows, named, [*strays, *_stray_heads(grid, exhibit.header_rows, rows, stub)])


def _stray_heads(grid: Grid, start: int, rows: Sequence[Line], stub: int) -> Iterator[Cell]:
    named = {row.index for row in rows}
    for index, row in enumerate(grid[start:], start):
        if index not in named:
            cells = _once(row)
            yield from cells if len(cells) == 1 else _once(row[:stub])


def _spread(cells: Sequence[Cell]) -> Grid:
    height = max((cell.row + cell.rows for cell in cells), default=0)
    width = max((cell.column + cell.columns for cell in cells), default=0)
    grid: Grid = [[None] * width for _ in range(height)]
    for cell in cells:
        for row in grid[cell.row : cell.row + cell.rows] if cell.text else ():
            row[cell.column : cell.column + cell.columns] = [cell] * cell.columns
    return grid


def _body(grid: Grid, start: int) -> Iterator[tuple[int, Cell | None]]:
    """The index of each row of data, with the heading of its section."""
    section, begun = None, False
    numeric = [index for index in range(1, len(grid[0])) if _is_numeric(row[index] for row in grid[start:])]
    texts = [[cell and cell.text for cell in row] for row in grid]
    # A table that runs over pages repeats its header.
    repeats = {
        row + down
        for row in range(start, len(grid))
        if texts[row : row + start] == texts[:start]
        for down in range(start)
    }
    for index, row in enumerate(grid[start:], start):
        cells = _once(row)
        if index in repeats:
            continue
        if len(cells) == 1 and (cells[0].column == 0 or cells[0].columns > 1):
            section = cells[0]
        elif len(numeric) > 1 and all(_is_heading(row[column]) for column in numeric):
            if begun:
                return  # Below a second header, the columns may mean something else.
        elif cells:
            begun = True
            yield index, section


def _stub_widths(grid: Grid, body: Sequence[tuple[int, Cell | None]]) -> Iterator[int]:
    """How many columns could name the rows. Past the first, one that holds measurements cannot."""
    yield 1
    for width in range(2, min(MAX_STUB_COLUMNS + 1, len(grid[0]))):
        if _is_numeric(grid[index][width - 1] for index, _ in body):
            return
        yield width


def _name_rows(grid: Grid, body: Sequence[tuple[int, Cell | None]], stub: int) -> list[Line]:
    rows: list[tuple[Line, Cell | None]] = []
    above: list[Cell | None] = [None] * stub
    # Where the first row has a name but no group, the groups' names may stand in any of their rows.
    is_centred = stub > 1 and bool(body) and not grid[body[0][0]][0] and any(grid[body[0][0]][1:stub])
    for index, section in body:
        own = grid[index][:stub]
        first = next((column for column, cell in enumerate(own) if cell), stub)
        if rows and rows[-1][1] is not section:
            above = [None] * stub
        # Many publishers leave a group's name out after its first row. Those who span it say where it ends.
        inherited = [None if cell and (cell.rows > 1 or is_centred) else cell for cell in above[:first]]
        above = inherited + own[first:]
        rows.append((Line(index, _once(above)), section))
    # Nothing marks where a section ends, so it is part of a name only where the name needs it.
    counts = Counter(line.name for line, _ in rows)
    return _unique(
        [
            Line(line.index, (section, *line.heads)) if section and line.heads and counts[line.name] > 1 else line
            for line, section in rows
        ]
    )


def _unique(lines: Sequence[Line]) -> list[Line]:
    """A plain "p" is no name beside "Men / p": a reader could take it for either."""
    endings = Counter(Line(0, line.heads[first:]).name for line in lines for first in range(len(line.heads)))
    return [line for line in lines if line.heads and endings[line.name] == 1]


def _once(cells: Iterable[Cell | None]) -> tuple[Cell, ...]:
    return tuple({(cell.row, cell.column): cell for cell in cells if cell}.values())


def _is_numeric(cells: Iterable[Cell | None]) -> bool:
    texts = [cell.text.partition(" (")[0] for cell in cells if cell and cell.columns == 1]
    return 2 * sum(quantity(text) is not None for text in texts) > len(texts)


def _is_heading(cell: Cell | None) -> bool:
    """Words where numbers belong. "NA" and "ref" only stand in for one."""
    return cell is not None and sum(map(str.isalpha, cell.text)) > 3
