"""This module reads CSV as people and spreadsheets save it, in any usual encoding and separator, titled or not."""

import csv
import io
import re
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from itertools import islice

from hopweave.decoding import decode_text

SEPARATORS = ",;\t|"
_ROWS_BEFORE_HEADER = 20
_FENCE = re.compile(r"\A(\s*)```\w*|```\s*\Z")


@dataclass(frozen=True)
class Sheet:
    """A sheet has its headings, and the rows below them with the numbers that a spreadsheet shows."""

    header: list[str]
    rows: Iterator[tuple[int, list[str]]]

    def records(self, used: Container[str] | None = None) -> Iterator[tuple[int, dict[str, str]]]:
        """Yields each row that says something, by heading. A heading may be repeated only if it is not `used`."""
        header = self.header
        if twice := [name for name in header if name and header.count(name) > 1 and (used is None or name in used)]:
            raise ValueError(f"it has two columns named {twice[0]}; keep one")
        for number, cells in self.rows:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise ValueError(f"row {number} has more cells than the header; put quotes round text with a separator")
            if any(map(str.strip, cells)) and list(map(heading, cells)) != header:
                yield number, dict(zip(header, cells + [""] * len(header), strict=False))


def decoded(content: bytes) -> str:
    """Returns a file's text. Like all here, it raises ValueError with words that follow the file's name."""
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1", b"\x1f\x8b")):
        raise ValueError("it is a workbook, an archive or Parquet; save it as CSV, JSON or JSON Lines")
    if "\0" in (text := decode_text(content)):
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(f"it is not text: line {line} has a NUL character; remove that, or save it as UTF-8")
    return text


def unfenced(text: str) -> str:
    """Strips the Markdown fence from data that was copied from a chat. Its lines keep their numbers."""
    return _FENCE.sub(r"\1", text) if text.lstrip().startswith("```") else text


def find_sheet(text: str, is_header: Callable[[list[str]], bool]) -> Sheet | None:
    """The separator is the one that gives a header. A row with a single heading is more often a title."""
    sheets = (sheet for fewest in (2, 1) for sheet in possible_sheets(text) if len(set(sheet.header) - {""}) >= fewest)
    return next((sheet for sheet in sheets if is_header(sheet.header)), None)


def possible_sheets(text: str) -> Iterator[Sheet]:
    """Yields the text under each separator, with each of its first rows as the header."""
    for separator in SEPARATORS:
        rows = split_rows(text, separator)
        try:
            for _, cells in islice(rows, _ROWS_BEFORE_HEADER):
                yield Sheet(list(map(heading, cells)), rows)
        except ValueError:
            continue


def split_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    # A cell may be as long as its file: Label Studio's hold whole images.
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    # Strict, because a quote that is never closed would swallow the rows after it.
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            yield number, cells
    except csv.Error as error:
        raise ValueError(f"row {number + 1} has a stray quotation mark ({error}); save it as CSV again") from None


def heading(name: str) -> str:
    """Normalises a heading, so that "Question ID", "question-id" and "questionId" are the same."""
    return re.sub(r"[\s-]+|(?<=[a-z])(?=[A-Z])", "_", name.strip()).casefold()
