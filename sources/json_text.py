"""This module reads JSON that is small enough to hold as text: one document, or several as in JSON Lines."""

import json
import re
from collections.abc import Iterator

from hopweave.typos import slip_at

_INK = re.compile(r"\S")
_START = re.compile(r"\s*+(?:(?://|#|/\*).*\n\s*+)*+[\[{]")


def starts_as_json(text: str) -> bool:
    """Says whether a text is meant as JSON, even if comments that JSON does not allow stand above it."""
    return bool(_START.match(text))


def documents_in(text: str, decoder: json.JSONDecoder) -> Iterator[tuple[int, object]]:
    """Yields each document after the number of its first line. Bad JSON raises a ValueError."""
    line, start, end = 1, 0, 0
    while ink := _INK.search(text, end):
        line, start = line + text.count("\n", start, ink.start()), ink.start()
        try:
            document, end = decoder.raw_decode(text, start)
        except RecursionError:
            raise ValueError(f"line {line} is nested too deeply") from None
        yield line, document


def cause_of(error: json.JSONDecodeError) -> str:
    return f"it has {slip}" if (slip := slip_at(error.doc, error.pos)) else error.msg
