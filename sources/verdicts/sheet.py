"""This module reads a CSV of verdicts, as a spreadsheet saves it or as Label Studio exports it."""

from collections.abc import Iterator

from hopweave.sources.sheets import Sheet, possible_sheets
from hopweave.sources.verdicts.entries import VerdictRow
from hopweave.sources.verdicts.label_studio import flat_entry
from hopweave.verdicts import CRITERIA, FORMULA

_NEEDED = ("question_id", *CRITERIA)


def sheet_entries(text: str) -> Iterator[VerdictRow]:
    """Rows are numbered as a spreadsheet shows them."""
    for number, cells in _sheet(text).records(used=(*_NEEDED, "correction", "reviewer")):
        fields = {name: _unguarded(cell) for name, cell in cells.items()}
        yield (
            flat_entry(f"row {number}", fields) if "annotator" in fields else VerdictRow(f"row {number}", "csv", fields)
        )


def _sheet(text: str) -> Sheet:
    fewest_missing = list(_NEEDED)
    for sheet in possible_sheets(text):
        if not (missing := [name for name in _NEEDED if name not in sheet.header]):
            return sheet
        fewest_missing = min(fewest_missing, missing, key=len)
    raise ValueError(f"it has no column named {', '.join(fewest_missing)}; keep the header of review.csv")


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell[1:]) else cell
