"""This module defines what the reader of a benchmark's layout takes and gives."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from hopweave.records import Image
from hopweave.sources.benchmarks.images import Images
from hopweave.sources.fields import Record, as_list, broken, is_blank


@dataclass(frozen=True)
class BenchmarkQuestion:
    """This is a benchmark's question. Each of `passages` is a text, and the number of the image that it follows."""

    id: str
    domain: str
    question: str
    answer: str
    images: Sequence[Image]
    passages: Sequence[tuple[str, int]] = ()
    aliases: Sequence[str] = ()
    steps: Sequence[str] = ()
    answer_type: str = "text"
    answer_items: Sequence[str] = ()


RecordParser = Callable[[str, Record], Iterator[BenchmarkQuestion]]
"""Is given each record of a file, with its id."""


@dataclass(frozen=True)
class BenchmarkLayout:
    """A benchmark's layout is known by `recognises`, which sees the field names of a file's first record."""

    recognises: Callable[[set[str]], bool]
    open: Callable[[Path, Images], RecordParser]


def words(value: object, what: str) -> str:
    """Returns text that must be there. An answer may be written as a number, or as true or false."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, str | int | float) or is_blank(value):
        raise broken(what, "text", value)
    # Half of a surrogate pair is valid in JSON, but cannot be stored.
    return str(value).strip().encode(errors="replace").decode()


def lines(value: object, what: str) -> list[str]:
    """Returns a list of texts, without its blanks."""
    return [words(item, f"an entry of {what}") for item in as_list(value) if not is_blank(item)]
