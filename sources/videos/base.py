"""What a reader of timed descriptions gives."""

import math
import reprlib
from dataclasses import dataclass, field

from hopweave.errors import ItemError
from hopweave.sources.base import Unreadable
from hopweave.sources.printed import printed
from hopweave.videos import Cue

MALFORMED_CUE = "malformed cue"
BROKEN_TRACK = "broken track"
MAX_CUE_CHARACTERS = 5000
TOO_LONG = f"it is longer than {MAX_CUE_CHARACTERS:,} characters, which is the limit"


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
    if words := printed(text):
        return words
    raise ItemError(MALFORMED_CUE, "it has no text")
