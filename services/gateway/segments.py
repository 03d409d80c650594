"""This module packs and unpacks the reply cache's files. A segment is written once, and holds many replies.

    count | count x (key, length) | count x (checksum, reply)

The table comes first, so that it can be read without the replies, and so that a truncated file loses only its tail.
"""

import struct
import zlib
from collections.abc import Callable, Iterator, Mapping

_COUNT = struct.Struct("<I")
_ENTRY = struct.Struct("<12sI")
_CHECKSUM_SIZE = 4


def pack(replies: Mapping[bytes, bytes]) -> bytes:
    table = (_ENTRY.pack(key, _CHECKSUM_SIZE + len(reply)) for key, reply in replies.items())
    records = (_checksum(key, reply) + reply for key, reply in replies.items())
    return b"".join([_COUNT.pack(len(replies)), *table, *records])


def entries(read: Callable[[int, int], bytes], size: int) -> Iterator[tuple[bytes, int, int]]:
    """The key, start and end of each whole record in a file of this size. `read` gives a range of its bytes."""
    count = _COUNT.unpack(read(0, _COUNT.size))[0] if size >= _COUNT.size else 0
    start = _COUNT.size + count * _ENTRY.size
    return _spans(read(_COUNT.size, start) if count and start <= size else b"", start, size)


def entries_in(content: bytes) -> Iterator[tuple[bytes, int, int]]:
    return entries(lambda start, end: content[start:end], len(content))


def verified(key: bytes, record: bytes) -> bytes | None:
    """The reply in a record, unless the record is damaged."""
    reply = record[_CHECKSUM_SIZE:]
    return reply if record[:_CHECKSUM_SIZE] == _checksum(key, reply) else None


def unpack(content: bytes) -> dict[bytes, bytes]:
    """The replies that are whole and sound."""
    return {key: reply for key, start, end in entries_in(content) if (reply := verified(key, content[start:end]))}


def _spans(table: bytes, start: int, size: int) -> Iterator[tuple[bytes, int, int]]:
    for key, length in _ENTRY.iter_unpack(table):
        if start + length > size:
            return
        yield key, start, start + length
        start += length


def _checksum(key: bytes, reply: bytes) -> bytes:
    return zlib.crc32(reply, zlib.crc32(key)).to_bytes(_CHECKSUM_SIZE, "little")
