"""This module makes the CSV file that reviewers fill in with a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Mapping

from hopweave.verdicts import CRITERIA, FORMULA

_TO_FILL = ["answer", *CRITERIA, "correction", "note"]
_COLUMNS = ["number", "page", "question", *_TO_FILL, "reviewer", "question_id", "content"]


def sheet(rows: Iterable[Mapping[str, str]]) -> bytes:
    """Makes the CSV, without the expected answers, and with the BOM that Excel needs to read UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_COLUMNS)
    for number, row in enumerate(rows, 1):
        writer.writerow([number, *(_as_text(row.get(column, "")) for column in _COLUMNS[1:])])
    return text.getvalue().encode("utf-8-sig")


def is_untouched(content: bytes) -> bool:
    """Tells whether a sheet is surely not filled in. One that was saved in another form counts as touched."""
    try:
        rows = csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline=""))
        return rows.fieldnames == _COLUMNS and not any(row[column] for row in rows for column in _TO_FILL)
    except (UnicodeDecodeError, csv.Error):
        return False


def _as_text(cell: str) -> str:
    return f"'{cell}" if FORMULA.match(cell) else cell
