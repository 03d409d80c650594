"""This module reads a bundle's files within limits, and takes their names apart."""

import posixpath
from collections.abc import Iterable
from pathlib import PurePosixPath

from hopweave.decoding import decode_head, decode_text
from hopweave.errors import ItemError
from hopweave.sources.base import SourceFile

MAX_FILE_BYTES = 100 * 2**20
MAX_MARKUP_BYTES = 20 * 2**20
HEAD_BYTES = 2**14


def read_head(file: SourceFile, size: int = HEAD_BYTES) -> bytes:
    with file.open() as stream:
        return stream.read(size)


def read_whole(file: SourceFile, limit: int = MAX_FILE_BYTES) -> bytes:
    content = read_head(file, limit + 1)
    if len(content) > limit:
        raise ItemError("file too large", f"{file.name} is over the limit of {limit // 2**20} MB")
    return content


def read_text(file: SourceFile, limit: int) -> str:
    try:
        return decode_text(read_whole(file, limit))
    except ValueError as error:
        raise ItemError("broken paper", f"{file.name}: {error}") from None


def start_of(file: SourceFile, size: int = HEAD_BYTES) -> str:
    """Returns as much of the file's text as it takes to recognise its format."""
    return decode_head(read_head(file, size))


def suffix_of(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def stem_of(name: str) -> str:
    return PurePosixPath(name).stem


def beside(name: str, names: Iterable[str]) -> list[str]:
    """Returns the names in the same folder as `name`, or below it."""
    folder = posixpath.join(posixpath.dirname(name), "")
    return [other for other in names if other.startswith(folder)]
