"""This module opens a source's files, which may be compressed with gzip or bzip2."""

import bz2
import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import BinaryIO, cast

from hopweave.decoding import decode_head, decode_stream
from hopweave.errors import ItemError
from hopweave.sources.base import SourceFile
from hopweave.sources.sheets import decoded

MAX_PAGE_BYTES = 20 * 2**20
MAX_TABLE_BYTES = 2**30
_HEAD_BYTES = 2**14


@contextmanager
def unpacked(file: SourceFile) -> Iterator[BinaryIO]:
    """Opens the content as a stream. Damage shows only when the reading comes to it."""
    with file.open() as raw:
        magic = raw.read(3)
        raw.seek(0)
        if magic != b"BZh" and not magic.startswith(b"\x1f\x8b"):
            yield raw
            return
        try:
            with bz2.open(raw) if magic == b"BZh" else gzip.open(raw) as stream:
                yield cast(BinaryIO, stream)
        except (EOFError, zlib.error, OSError) as error:
            # bz2 reports damage as an OSError with no number. Any other may pass, and must not be cached as a reject.
            if (
                isinstance(error, OSError)
                and not isinstance(error, gzip.BadGzipFile)
                and "data stream" not in str(error)
            ):
                raise
            raise ItemError("broken file", f"it is damaged or cut off ({error}); download it again") from error


class Utf8Stream:
    """This turns a stream of JSON in any Unicode encoding into UTF-8 with no byte order mark."""

    def __init__(self, stream: BinaryIO) -> None:
        self._text = decode_stream(stream)

    def read(self, size: int) -> bytes:
        return self._text.read(size).encode()


def start_of(file: SourceFile) -> str:
    with unpacked(file) as stream:
        return decode_head(stream.read(_HEAD_BYTES)).lstrip()


def read_text(file: SourceFile, limit: int = MAX_PAGE_BYTES) -> str:
    """Returns a file's text in any usual encoding. Raises `ItemError` if it is not text, or is over `limit` bytes."""
    with unpacked(file) as stream:
        content = bytearray()
        while chunk := stream.read(2**20):
            content += chunk
            if len(content) > limit:
                raise ItemError("file too large", f"the limit is {limit >> 20} MiB")
    try:
        return decoded(bytes(content))
    except ValueError as error:
        raise ItemError("broken file", str(error)) from None


def suffix_of(name: str) -> str:
    """Returns the suffix that says what a file holds, under any compression."""
    return PurePosixPath(_bare(name)).suffix.lower()


def stem_of(name: str) -> str:
    return PurePosixPath(_bare(name)).stem


def _bare(name: str) -> str:
    return name.removesuffix(".gz").removesuffix(".bz2")
