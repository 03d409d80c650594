"""This module reads the records of a JSON, JSON Lines or Parquet file, each with its id."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

from hopweave.decoding import decode_stream
from hopweave.errors import ItemError, SourceError
from hopweave.sources import fields
from hopweave.sources.base import SourceFile
from hopweave.sources.json_stream import records
from hopweave.sources.json_text import cause_of

_Values = Iterator[tuple[str | None, object]]
_ROWS_AT_ONCE = 64


def records_in(file: Path, first: int = 0) -> Iterator[tuple[str, fields.Record]]:
    """A record that has no id goes by its place, counted from `first`."""
    for place, (key, value) in enumerate(_values(file), first):
        try:
            record = {name.strip().lower(): entry for name, entry in fields.record(value, "it").items()}
            id = fields.identifier(record.get("id", place) if key is None else key, "id")
        except ItemError as error:
            raise SourceError(f"{file}, record {place - first + 1}: {error.detail}") from None
        yield id, record


def first_fields(file: Path) -> set[str]:
    """Returns the names in a file's first record. There are none if it holds something else than records."""
    _, value = next(_values(file), (None, None))
    return {name.strip().lower() for name in value} if isinstance(value, dict) else set()


def _values(file: Path) -> _Values:
    return READERS.get(file.suffix.lower(), _json)(file)


def _json(file: Path) -> _Values:
    return records(SourceFile(str(file), lambda: file.open("rb")))


def _json_lines(file: Path) -> _Values:
    try:
        with file.open("rb") as stream:
            for number, line in enumerate(decode_stream(stream), 1):
                try:
                    yield from [(None, json.loads(line))] if line.strip() else []
                except (ValueError, RecursionError) as error:
                    if number == 1 and line.lstrip().startswith("["):
                        raise SourceError(f"{file} is one list, not JSON Lines. End its name in .json.") from None
                    cause = cause_of(error) if isinstance(error, json.JSONDecodeError) else error
                    raise SourceError(f"{file}, line {number}: is not JSON ({cause}). Mend it there.") from None
    except UnicodeError:
        raise SourceError(f"{file} is not valid UTF-8 or UTF-16 text. Save it again as UTF-8.") from None


def _parquet(file: Path) -> _Values:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        for batch in pq.ParquetFile(file).iter_batches(_ROWS_AT_ONCE):
            yield from ((None, row) for row in batch.to_pylist())
    except pa.ArrowException as error:
        raise SourceError(f"{file} is not a whole Parquet file ({error}). Download it again.") from None


READERS: dict[str, Callable[[Path], _Values]] = {".json": _json, ".jsonl": _json_lines, ".parquet": _parquet}
