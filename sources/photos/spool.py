"""This module gathers the records of one photo from all over the files, without holding them in memory."""

import sqlite3
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

import msgspec

from hopweave.sources.fields import Record


class Spool:
    """A spool keeps records on disk, grouped by a key. Use it under `contextlib.closing`."""

    def __init__(self) -> None:
        # With an empty name SQLite makes a temporary file that disappears even if the process is killed.
        # A reader is a generator, and may be resumed or closed by another thread than the one that began it.
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("CREATE TABLE spool (key TEXT, rank INTEGER, body BLOB)")
        self._database.execute("CREATE INDEX by_key ON spool (key, rank)")

    def add(self, key: str, record: Record, rank: int = 0) -> None:
        """Keeps a record. Within its group, those of lower rank come back first."""
        self._database.execute("INSERT INTO spool VALUES (?, ?, ?)", (key, rank, msgspec.msgpack.encode(record)))

    def groups(self) -> Iterator[tuple[str, Iterator[Record]]]:
        """Yields each key, in order, with its records."""
        rows = self._database.execute("SELECT key, body FROM spool ORDER BY key, rank")
        for key, group in groupby(rows, itemgetter(0)):
            yield key, (msgspec.msgpack.decode(body) for _, body in group)

    def close(self) -> None:
        """Deletes the file."""
        self._database.close()
