"""This module reads the rows of a collection's tables from CSV, JSON or JSON Lines."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from hopweave.errors import ItemError, SourceError
from hopweave.sources.base import Skipped, SourceFile
from hopweave.sources.files import MAX_TABLE_BYTES, read_text, suffix_of
from hopweave.sources.json_text import cause_of
from hopweave.sources.sheets import SEPARATORS, find_sheet, heading, split_rows, unfenced

_MAX_DEPTH = 4
_JSON = re.compile(r'\s*(\{|\[\s*[\[{\]"])')


@dataclass(frozen=True)
class CollectionRow:
    """A row has each column's values in `cells`. JSON's {"tags": [{"term": "Men"}]} is the column "tags.term"."""

    place: str
    cells: dict[str, list[str]]
    nested: dict[str, list["CollectionRow"]]
    """The objects in each list, for what must stay together, such as a picture and its caption."""


def rows_in(file: SourceFile, keys: Collection[str], unheaded: Sequence[str] = ()) -> list[CollectionRow | Skipped]:
    """A CSV's header is the row that has one of `keys`. With none, its columns must be just the `unheaded` ones."""
    try:
        text = unfenced(read_text(file, MAX_TABLE_BYTES))
        if suffix_of(file.name) in (".jsonl", ".ndjson") and not _JSON.match(text):
            return list(_line_rows(file.name, text))
        if _JSON.match(text):
            return list(_json_rows(file.name, text, keys))
        return [_row(f"{file.name}, row {number}", cells) for number, cells in _csv_rows(text, keys, unheaded)]
    except ItemError as error:
        raise SourceError(f"{file.name}: {error.detail}") from None
    except ValueError as error:
        raise SourceError(f"{file.name}: {error}") from None
    except RecursionError:
        raise SourceError(f"{file.name}: it is nested too deeply to be a table") from None


def _csv_rows(text: str, keys: Collection[str], unheaded: Sequence[str]) -> list[tuple[int, dict[str, str]]]:
    comments = re.match(r"(?:(?:#(?: .*)?)?\n)*", text)
    skipped = comments[0].count("\n") if comments else 0
    body = text.split("\n", skipped)[-1]
    if sheet := find_sheet("\n" * skipped + body, lambda header: any(key in header for key in keys)):
        return list(sheet.records())
    if not body.strip():
        return []
    if unheaded:
        separator = max(SEPARATORS, key=body.count) if len(unheaded) > 1 else "\t"
        rows = [(number + skipped, cells) for number, cells in split_rows(body, separator) if any(cells)]
        if all(len(cells) == len(unheaded) for _, cells in rows):
            return [(number, dict(zip(unheaded, cells, strict=True))) for number, cells in rows]
    raise ValueError(f"it has no column named {' or '.join(keys)}; add one, or name yours in [sources.columns]")


def _json_rows(name: str, text: str, keys: Collection[str]) -> Iterator[CollectionRow | Skipped]:
    try:
        document = _parsed(text)
    except json.JSONDecodeError as error:
        if not re.match(r"\s*\{.*\}\s*$", text, re.MULTILINE):
            raise ValueError(
                f"line {error.lineno}, column {error.colno} is not valid JSON: {cause_of(error)}"
            ) from None
        yield from _line_rows(name, text)
        return
    if isinstance(document, dict) and not any(heading(key) in keys for key in document):
        document = next((value for value in document.values() if isinstance(value, list)), document)
    for number, record in enumerate(document if isinstance(document, list) else [document], 1):
        yield _checked(f"{name}, item {number}", record)


def _line_rows(name: str, text: str) -> Iterator[CollectionRow | Skipped]:
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                yield _checked(f"{name}, line {number}", _parsed(line))
        except json.JSONDecodeError as error:
            yield Skipped("row", f"{name}, line {number}", "broken row", f"it is not valid JSON: {cause_of(error)}")


def _parsed(text: str) -> object:
    # Numbers stay as they were written, and the NaN that pandas writes for a blank is one.
    return json.loads(text, parse_float=str, parse_int=str, parse_constant=lambda _: None)


def _checked(place: str, record: object) -> CollectionRow | Skipped:
    return _row(place, record) if isinstance(record, dict) else Skipped("row", place, "broken row", "it is no object")


def _row(place: str, record: dict[str, object] | dict[str, str], depth: int = 0) -> CollectionRow:
    row = CollectionRow(place, {}, {})
    for key, content in record.items():
        name = heading(key)
        values = row.cells.setdefault(name, [])
        for value in content if isinstance(content, list) else [content]:
            if isinstance(value, str | bool):
                values.append(value if isinstance(value, str) else "yes" if value else "no")
            elif isinstance(value, dict) and depth < _MAX_DEPTH:
                row.nested.setdefault(name, []).append(inner := _row(place, value, depth + 1))
                for column, found in inner.cells.items():
                    row.cells.setdefault(f"{name}.{column}", []).extend(found)
    return row
