"""This module reads a JSON file of any size one record at a time, in any Unicode encoding, within fixed limits."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import ijson

from hopweave.decoding import decode_head, decode_stream
from hopweave.errors import SourceError
from hopweave.sources.base import SourceFile
from hopweave.typos import slip_at

MAX_DEPTH = 32
MAX_RECORD_BYTES = 8 * 2**20
_CHUNK_BYTES = 2**16
_SUSPECT = re.compile(r"(?<=[:,\[ ])-?(?:NaN|Infinity)(?= ?[,\]}])|, ?[\]}]|```")


class NotJsonError(SourceError):
    """A file does not even begin like JSON records, as opposed to one that breaks further on."""


class _Utf8Feed:
    """This gives the parser UTF-8. It also counts bytes, as only here can an endless string be stopped in time."""

    def __init__(self, name: str, stream: BinaryIO) -> None:
        self._name = name
        _check_start(name, stream.read(_CHUNK_BYTES))
        stream.seek(0)
        self._text = decode_stream(stream)
        self.record_bytes = 0

    def read(self, size: int) -> bytes:
        if size == 0:  # the parser's probe for bytes or text
            return b""
        if self.record_bytes > MAX_RECORD_BYTES:
            raise SourceError(
                f"{self._name} has a record of more than {MAX_RECORD_BYTES // 2**20} MB, which is the limit. "
                "Check that each record describes one photo, and holds no image data."
            )
        chunk = self._text.read(_CHUNK_BYTES).encode()
        self.record_bytes += len(chunk)
        return chunk


class JsonStream:
    """This is a cursor at the start of a JSON value. Take each value once, by `value` or by `entries`."""

    def __init__(self, name: str, stream: BinaryIO) -> None:
        self._name = name
        self._feed = _Utf8Feed(name, stream)
        self._events = ijson.basic_parse(self._feed, use_float=True)
        self._event, self._scalar = next(self._events)

    @property
    def at_container(self) -> bool:
        """Says whether the value under the cursor is a list or an object."""
        return self._event in ("start_map", "start_array")

    def entries(self) -> Iterator[str | None]:
        """Steps through a list or an object, and yields each key as it is written, or None in a list."""
        key = None
        for event, scalar in self._events:
            if event in ("end_map", "end_array"):
                return
            if event == "map_key":
                key = scalar
            else:
                self._event, self._scalar, self._feed.record_bytes = event, scalar, 0
                yield key

    def value(self) -> object:
        """Returns the value under the cursor, with its keys trimmed and in lower case."""
        return self._build(self._event, self._scalar, 1)

    def finish(self) -> None:
        """Reads to the end, so that a second document in the file is an error and is not lost in silence."""
        next(self._events, None)

    def _build(self, event: str, scalar: Any, depth: int) -> object:
        if event not in ("start_map", "start_array"):
            return scalar
        if depth > MAX_DEPTH:
            raise SourceError(
                f"{self._name} is nested more than {MAX_DEPTH} levels deep, which is the limit. "
                "Check that it is the annotation file."
            )
        if event == "start_array":
            items = []
            for event, scalar in self._events:
                if event == "end_array":
                    break
                # Only containers and nulls have no scalar. The rest, by far the most, are spared a call.
                items.append(self._build(event, None, depth + 1) if scalar is None else scalar)
            return items
        fields = {}
        for event, key in self._events:
            if event == "end_map":
                break
            event, scalar = next(self._events)
            fields[key.strip().lower()] = self._build(event, None, depth + 1) if scalar is None else scalar
        return fields


@contextmanager
def open_json(file: SourceFile) -> Iterator[JsonStream]:
    """Opens a cursor at the file's outer list or object. The parser's failures come out as `SourceError`."""
    with file.open() as stream:
        try:
            yield JsonStream(file.name, stream)
        except UnicodeError as error:
            raise SourceError(f"{file.name} is not valid UTF-8 or UTF-16 text. Save it again as UTF-8.") from error
        except ijson.JSONError as error:
            raise SourceError(f"{file.name} {_diagnosis(error)}") from error


def records(file: SourceFile) -> Iterator[tuple[str | None, object]]:
    """Yields each entry of the file's outer list or object, with its key."""
    with open_json(file) as document:
        for key in document.entries():
            yield key, document.value()
        document.finish()


def _check_start(name: str, head: bytes) -> None:
    text = decode_head(head).lstrip()
    if not text:
        raise NotJsonError(f"{name} is empty. Download or export it again.")
    if head.startswith((b"PK\x03\x04", b"\x1f\x8b")):
        raise NotJsonError(f"{name} is a compressed archive, not JSON. Unpack it first.")
    if text[0] != "#" and (slip := slip_at(text, 0)):
        raise NotJsonError(f"{name} is not JSON: it begins with {slip}. Remove that.")
    if text[0] not in "[{":
        raise NotJsonError(
            f"{name} is not JSON annotations: it begins with {text[:30]!r}. Point `path` at the annotation file."
        )


def _diagnosis(error: Exception) -> str:
    message = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
    cause, _, excerpt = message.partition("\n")
    if "premature EOF" in cause or "Incomplete" in cause:
        return "is cut off before its end. Download or export it again."
    if "trailing garbage" in cause:
        return "goes on after its JSON ends. If it is JSON Lines, join the lines into one list or object."
    near = " ".join(excerpt.partition("(right here)")[0].split())
    # The excerpt is cut from the text, and the fault is somewhere about its middle.
    if suspect := _SUSPECT.search(near):
        cause = f"it has {slip_at(suspect[0], 0)}"
    return f"is not valid JSON ({cause.rstrip('. ')}) near {near!r}. Mend it there, or export it again."
