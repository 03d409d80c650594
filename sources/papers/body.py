"""This module holds a table's cells by their places, for the steps that mend its rows."""

from collections.abc import Collection, Sequence

from hopweave.papers import Cell


class Body:
    """A table's body has the `rows` under the header, and in `rules` the places that have a rule above them."""

    def __init__(self, cells: Sequence[Cell], header_rows: int, rules: Collection[tuple[int, int]]) -> None:
        self.rules = rules
        self.rows = range(header_rows, max(cell.row + cell.rows for cell in cells))
        self._width = max(cell.column + cell.columns for cell in cells)
        self._places: dict[tuple[int, int], Cell] = {}
        for cell in cells:
            self.put(cell)

    @property
    def cells(self) -> list[Cell]:
        return [cell for place, cell in sorted(self._places.items()) if place == (cell.row, cell.column)]

    def at(self, row: int, column: int) -> Cell | None:
        """Returns the cell that covers a place, unless it is empty."""
        cell = self._places.get((row, column))
        return cell if cell and (cell.text or cell.marks) else None

    def filled(self, row: int) -> list[Cell]:
        return [cell for column in range(self._width) if (cell := self.at(row, column)) and cell.column == column]

    def put(self, cell: Cell) -> None:
        for row in range(cell.row, cell.row + cell.rows):
            self._places.update(((row, cell.column + across), cell) for across in range(cell.columns))
