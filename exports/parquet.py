"""This module writes Parquet files a world at a time."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

_ROW_GROUP_BYTES = 16 << 20
_PART_BYTES = 500 << 20


class ParquetFiles(ExitStack):
    """A set of Parquet files with one schema. A name that holds `{part}` is cut into numbered files."""

    def __init__(self, folder: Path, schema: pa.Schema) -> None:
        super().__init__()
        self._folder = folder
        self._schema = schema
        self._tables: dict[str, _TableWriter] = {}

    def add(self, name: str, rows: Sequence[Mapping[str, object]]) -> None:
        """Adds rows to one row group, whose dictionary stores only once what they repeat, such as an image."""
        if name not in self._tables:
            self._tables[name] = _TableWriter(self._folder, name)
            self.callback(self._tables[name].close)
        self._tables[name].add(pa.RecordBatch.from_pylist(rows, self._schema))


class _TableWriter:
    def __init__(self, folder: Path, name: str) -> None:
        self._folder, self._name = folder, name
        self._batches: list[pa.RecordBatch] = []
        self._bytes = self._part = 0
        self._writer: pq.ParquetWriter | None = None

    def add(self, batch: pa.RecordBatch) -> None:
        self._batches.append(batch)
        self._bytes += batch.get_total_buffer_size()
        if self._bytes >= _ROW_GROUP_BYTES:
            self._write_row_group()
            if "{part}" in self._name and self._file.stat().st_size >= _PART_BYTES:
                self.close()
                self._part += 1

    def close(self) -> None:
        if self._batches:
            self._write_row_group()
        if self._writer:
            self._writer.close()
            self._writer = None

    @property
    def _file(self) -> Path:
        return self._folder / self._name.format(part=f"{self._part:05}")

    def _write_row_group(self) -> None:
        table = pa.Table.from_batches(self._batches).combine_chunks()
        self._batches, self._bytes = [], 0
        if self._writer is None:
            self._file.parent.mkdir(exist_ok=True)
            # At the default limit of 1 MB, the dictionary is given up after a few photos.
            self._writer = pq.ParquetWriter(
                self._file, table.schema, compression="zstd", dictionary_pagesize_limit=1 << 30
            )
        self._writer.write_table(table)
