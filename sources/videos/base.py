"""What a reader of timed descriptions gives."""

import math
import re
import reprlib
import unicodedata
from dataclasses import dataclass, field

from hopweave.errors import ItemError
from hopweave.sources.base import Unreadable
from hopweave.videos import Cue

MALFORMED_CUE = "malformed cue"
BROKEN_TRACK = "broken track"
MAX_CUE_CHARACTERS = 5000
TOO_LONG = f"it is longer than {MAX_CUE_CHARACTERS:,} characters, which is the limit"

_UNPRINTED = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f]")
"""A terminal's colour codes, and control characters."""


@dataclass
class Track:
    """The cues of one video, in their source's order. A subtitle file names no video, so it has no `id`."""

    id: str | None
    cues: list[Cue] = field(default_factory=list)
    faults: list[Unreadable] = field(default_factory=list)
    """The cues that were lost, each with its place in the track as its id."""

    def add(self, place: str, start: object, end: object, text: object) -> None:
        """Takes a cue, or notes why it cannot."""
        try:
            cue = Cue(_seconds(start, "start"), _seconds(end, "end"), _sentence(text))
            if cue.end < cue.start:
                raise ItemError(MALFORMED_CUE, f"it ends at {cue.end} s, before its start at {cue.start} s")
        except ItemError as error:
            self.lose(place, error.detail)
        else:
            self.cues.append(cue)

    def lose(self, place: str, why: str) -> None:
        self.faults.append(Unreadable(place, MALFORMED_CUE, why))


def _seconds(value: object, what: str) -> float:
    if isinstance(value, str | int | float) and not isinstance(value, bool):
        try:
            if 0 <= float(value) < math.inf:
                return float(value)
        except (ValueError, OverflowError):
            pass
    raise ItemError(MALFORMED_CUE, f"its {what} should be a number of seconds, not {reprlib.repr(value)}")


def _sentence(value: object) -> str:
    text = value if isinstance(value, str) else ""
    if len(text) > MAX_CUE_CHARACTERS:
        raise ItemError(MALFORMED_CUE, TOO_LONG)
    if not text.isascii():
        # Soft hyphens, marks of direction and spaces of no width take up no room, even inside a word.
        text = unicodedata.normalize("NFKC", "".join(each for each in text if unicodedata.category(each) != "Cf"))
    if words := _UNPRINTED.sub(" ", text).split():
        return " ".join(words)
    raise ItemError(MALFORMED_CUE, "it has no text")
