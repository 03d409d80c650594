"""This module holds what the readers of timed descriptions share: what they give, and how they know their files."""

import math
import re
import reprlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from hopweave.decoding import decode_head
from hopweave.errors import ItemError
from hopweave.sources.base import Files, Reader, Skipped, SourceFile
from hopweave.sources.printed import printed
from hopweave.videos import Cue

TRACK_SUFFIXES = (".json", ".srt", ".vtt", ".webvtt")
VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv", ".webm")
HEAD_BYTES = 2**16
MALFORMED_CUE = "malformed cue"
BROKEN_TRACK = "broken track"
MAX_CUE_CHARACTERS = 5000
TOO_LONG = f"it is longer than {MAX_CUE_CHARACTERS:,} characters, which is the limit"
_DATABASE = re.compile(r'"\s*database\s*"\s*:', re.IGNORECASE)


@dataclass
class Track:
    """A track holds the cues of one video, in their source's order. A subtitle file's track has no `id`."""

    id: str | None
    cues: list[Cue] = field(default_factory=list)
    faults: list[Skipped] = field(default_factory=list)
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
        self.faults.append(Skipped("cue", place, MALFORMED_CUE, why))


class TrackReader(Reader[Track]):
    """A reader of tracks takes each file alone. It takes every file if the source's `format` names it."""

    domain = "video"

    def find(self, names: Sequence[str], files: Files) -> Iterable[Sequence[str]]:
        return [[name] for name in names if (self.source.format or _format_of(files[name])) == self.name]


def without_id(number: int) -> Skipped:
    return Skipped("video", f"entry {number}", BROKEN_TRACK, "it has no id")


def _format_of(file: SourceFile) -> str:
    with file.open() as stream:
        head = decode_head(stream.read(HEAD_BYTES)).lstrip()
    if head.startswith("{") or file.name.lower().endswith(".json"):
        return "youcook2" if _DATABASE.search(head) else "activitynet"
    return "webvtt" if head.startswith("WEBVTT") else "srt"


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
