"""This module reads the records of a JSON, JSON Lines or CSV file, by its content. It keeps a repeated id."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from hopweave.errors import SourceError
from hopweave.sources.json_text import cause_of, documents_in, starts_as_json
from hopweave.sources.sheets import decoded, find_sheet, heading, unfenced

ID_FIELDS = ("question_id", "sample_id", "qid", "id", "sample_idx", "idx")
WHOLE = "prediction"
"""The field that holds the value of {id: text}."""

_WRAPPERS = ("predictions", "references", "results", "questions", "data", "items", "records")


class PredictionRow(NamedTuple):
    """A row's `place` says where it is in its file. Its fields' names are in lower case, with underscores."""

    place: str
    id: str | None
    fields: Mapping[str, Any]


class _Object(dict[str, Any]):
    """This is a JSON object that remembers all its members, since a dict forgets the first of two with one key."""

    def __init__(self, members: list[tuple[str, Any]]) -> None:
        super().__init__(members)
        self.members = members


def rows_in(file: Path) -> list[PredictionRow]:
    try:
        text = unfenced(decoded(file.read_bytes()))
        rows = list(_json_rows(text) if starts_as_json(text) else _csv_rows(text))
    except IsADirectoryError:
        raise SourceError(f"{file} is a folder; name one file, such as those in an evaluation's predictions/") from None
    except OSError as error:
        raise SourceError(f"{file} cannot be read: {error.strerror}") from None
    except ValueError as error:
        raise SourceError(f"{file}: {error}") from None
    if not rows:
        raise SourceError(f"{file} has no records")
    return rows


def _json_rows(text: str) -> Iterator[PredictionRow]:
    # Numbers stay as they were written, and the NaN that pandas writes for a blank is one.
    decoder = json.JSONDecoder(object_pairs_hook=_Object, parse_float=str, parse_int=str, parse_constant=lambda _: None)
    try:
        for line, document in documents_in(text, decoder):
            yield from _document_rows(f"line {line}", document)
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno}, column {error.colno} is not valid JSON: {cause_of(error)}") from None


def _document_rows(place: str, document: object) -> Iterator[PredictionRow]:
    if isinstance(document, list):
        yield from (_row(f"item {number}", item) for number, item in enumerate(document, 1))
    elif not isinstance(document, _Object) or {*ID_FIELDS, "answer", WHOLE} & set(map(heading, document)):
        yield _row(place, document)
    elif inner := [
        value for key, value in document.members if heading(key) in _WRAPPERS and isinstance(value, list | dict)
    ]:
        yield from _document_rows(place, inner[0])
    else:
        for number, (id, value) in enumerate(document.members, 1):
            row = _row(f"entry {number}", value if isinstance(value, dict) else {WHOLE: value})
            yield row._replace(id=_id(id))


def _row(place: str, record: object) -> PredictionRow:
    if not isinstance(record, dict):
        raise ValueError(f"{place} should be an object with an id")
    fields = {heading(key): value for key, value in record.items()}
    return PredictionRow(place, next((_id(fields[name]) for name in ID_FIELDS if name in fields), None), fields)


def _csv_rows(text: str) -> Iterator[PredictionRow]:
    """Rows are numbered as a spreadsheet shows them."""
    if not text.strip():
        return
    sheet = find_sheet(text, lambda header: not set(header).isdisjoint(ID_FIELDS))
    if sheet is None:
        raise ValueError("it is neither JSON nor a CSV whose header has an id column, such as id,answer")
    yield from (_row(f"row {number}", cells) for number, cells in sheet.records())


def _id(value: object) -> str | None:
    """Returns an id, which is the same whether it is written as 7, 7.0 or " 7"."""
    return (re.sub(r"^(\d+)\.0+$", r"\1", value.strip()) or None) if isinstance(value, str) else None
