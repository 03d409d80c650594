"""This module cuts a stream of records into shards by their ids, without holding the stream in memory."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing

import msgspec

from hopweave.hashing import digest
from hopweave.services.tables import Record

_HASH_BITS = 60


def into_shards(
    records: Iterable[tuple[str, Record]], kind: type[Record], limit: int
) -> Iterator[tuple[str, list[Record]]]:
    """Named shards of the records, each of which comes with its id.

    The range of the ids' hashes is halved until no part holds more than `limit`, and a shard is named by the bits that
    its hashes begin with. So the order of the input is lost, and a new record disturbs only the shard it falls in.
    """
    decode = msgspec.msgpack.Decoder(kind).decode
    # The empty name gives a database in a temporary file that is gone however the process ends.
    with closing(sqlite3.connect("")) as spool:
        spool.execute("CREATE TABLE records (hash INTEGER, body BLOB)")
        spool.executemany(
            "INSERT INTO records VALUES (?, ?)",
            ((int(digest(id)[: _HASH_BITS // 4], 16), msgspec.msgpack.encode(record)) for id, record in records),
        )
        spool.execute("CREATE INDEX by_hash ON records (hash)")
        for prefix in _prefixes(spool, "", limit):
            rows = spool.execute(
                "SELECT body FROM records WHERE hash BETWEEN ? AND ? ORDER BY hash, body", _bounds(prefix)
            )
            yield prefix or "all", [decode(body) for (body,) in rows]


def _prefixes(spool: sqlite3.Connection, prefix: str, limit: int) -> Iterator[str]:
    (count,) = spool.execute("SELECT count(*) FROM records WHERE hash BETWEEN ? AND ?", _bounds(prefix)).fetchone()
    if count > limit and len(prefix) < _HASH_BITS:
        yield from _prefixes(spool, prefix + "0", limit)
        yield from _prefixes(spool, prefix + "1", limit)
    elif count:
        yield prefix


def _bounds(prefix: str) -> tuple[int, int]:
    return int(prefix.ljust(_HASH_BITS, "0"), 2), int(prefix.ljust(_HASH_BITS, "1"), 2)
