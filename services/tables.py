"""Records to Parquet and back.

Reading goes through JSON Lines, which polars and msgspec both handle in native code: twice as fast as `to_pylist`.
Writing does not, because Arrow's JSON reader is no faster than `from_pylist`, and refuses very long rows.
"""

import io
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar

import msgspec
import pyarrow as pa
import pyarrow.parquet

from hopweave.errors import DamageError
from hopweave.hashing import digest_bytes
from hopweave.manifest import TableFile
from hopweave.schemas import schema_of, upgrade
from hopweave.services.store import Store

if TYPE_CHECKING:
    import polars as pl

REBUILD = "build again to restore it, with the sources and settings that made it, or copy it from a backup"

Record = TypeVar("Record", bound=msgspec.Struct)


def to_parquet(records: Sequence[Record], kind: type[Record]) -> bytes:
    table = pa.Table.from_pylist(msgspec.to_builtins(records), schema_of(kind))
    file = io.BytesIO()
    pyarrow.parquet.write_table(table, file, compression="zstd")
    return file.getvalue()


def to_frame(parquet: bytes, columns: list[str] | None = None) -> "pl.DataFrame":
    import polars as pl  # Slow to import, and of no use to a run that finds everything done.

    return pl.read_parquet(parquet, columns=columns)


def to_current_frame(parquet: bytes, kind: type[Record], columns: list[str] | None = None) -> "pl.DataFrame":
    """A frame with today's columns, whichever release wrote the table, so that it can be joined to any other."""
    import polars as pl

    file, schema = pyarrow.parquet.ParquetFile(pa.BufferReader(parquet)), schema_of(kind)
    if file.schema_arrow.equals(schema):
        return to_frame(parquet, columns)
    # Polars resolves the names, so that an unknown one gives the same error as with a current table.
    names = to_frame(to_parquet([], kind), columns).columns
    stored = [name for name in names if name in file.schema_arrow.names]
    return pl.DataFrame(upgrade(file.read(stored), kind, names))


def to_records(parquet: bytes, kind: type[Record]) -> list[Record]:
    lines = io.BytesIO()
    to_frame(parquet).write_ndjson(lines)
    return msgspec.json.Decoder(kind).decode_lines(lines.getvalue())


def write_table(store: Store, path: str, records: Sequence[Record], kind: type[Record]) -> TableFile:
    """A `*` in the path stands for the start of the content's hash."""
    content = to_parquet(records, kind)
    digest = digest_bytes(content)
    path = path.replace("*", digest[:8])
    store.write(path, content)
    return TableFile(path=path, size=len(content), digest=digest, rows=len(records))


def read_table(store: Store, file: TableFile, kind: type[Record]) -> list[Record]:
    return to_records(read_verified(store, file), kind)


def read_verified(store: Store, file: TableFile) -> bytes:
    """The file's content, if it is what was written."""
    try:
        content = store.read(file.path)
    except FileNotFoundError:
        raise DamageError(f"{store.locate(file.path)} is missing; {REBUILD}") from None
    if digest_bytes(content) != file.digest:
        raise DamageError(f"{store.locate(file.path)} is damaged; {REBUILD}")
    return content
