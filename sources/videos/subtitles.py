"""This module reads WebVTT and SRT in one way, since they differ in little and real files mix the two."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile
from pathlib import PurePosixPath

from hopweave.decoding import decode_text
from hopweave.sources.base import Files, Skipped
from hopweave.sources.videos.base import BROKEN_TRACK, MAX_CUE_CHARACTERS, TOO_LONG, Track, TrackReader
from hopweave.sources.videos.markup import hidden_selectors, joined, shown_lines

MAX_TRACK_BYTES = 8 * 2**20

_TIME = r"(?:(\d{1,4}):)?(\d{1,3}):([0-5]\d)(?:[.,](\d{1,6}))?"
_TIMING = re.compile(rf"{_TIME}\s*-+>\s*{_TIME}(?:\s.*)?")
_LIKE_TIMING = re.compile(
    r"(?=.*\d:\d\d).*-->|(?=\W*+\d[\d\W]*+$).*-->|\d+:\d\d[\d:.,]*+\D{1,8}\d+:\d\d[\d:.,]*+(?:\s+\w+:\S+)*$"
)
"""A timing, however mistyped. A sentence that only has an arrow, or two times of day, is none."""
_ASIDE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)\b", re.IGNORECASE)
_SPEECH = re.compile(r"^kind:\s*(captions|subtitles)\b", re.IGNORECASE | re.MULTILINE)
_BLOCK = re.compile(r"NOTE(?:\s|$)|(?:STYLE|REGION|WEBVTT)$")
_ROLLED_LINES = 3
_INSTANT = 0.05


class WebVttReader(TrackReader):
    name, version = "webvtt", 1

    def read(self, names: Sequence[str], files: Files) -> Iterator[Track | Skipped]:
        file = files[names[0]]
        name = PurePosixPath(file.name).name
        with file.open() as stream:
            content = stream.read(MAX_TRACK_BYTES + 1)
        if len(content) > MAX_TRACK_BYTES:
            yield Skipped(
                "video", name, BROKEN_TRACK, f"it is larger than {MAX_TRACK_BYTES >> 20} MiB, which is the limit"
            )
            return
        try:
            lines = [line.strip() for line in decode_text(content).split("\n")]
        except ValueError as error:
            yield Skipped("video", name, BROKEN_TRACK, str(error))
            return
        starts = [number for number, line in enumerate(lines) if _LIKE_TIMING.match(line) and not _ASIDE.match(line)]
        if not starts:
            yield Skipped("video", name, BROKEN_TRACK, "no line is like 00:00:01.000 --> 00:00:04.000")
        elif kind := _SPEECH.search("\n".join(lines[: starts[0]])):
            yield Skipped("video", name, "speech track", f"it holds {kind[1]}; give the track of descriptions")
        else:
            try:
                yield _track(lines, starts)
            except RecursionError:
                yield Skipped("video", name, BROKEN_TRACK, "its styles are nested too deeply")


class SrtReader(WebVttReader):
    name = "srt"


def _track(lines: list[str], starts: list[int]) -> Track:
    track = Track(None)
    header = "\n".join(lines[: starts[0]]).lstrip()
    is_webvtt = header.startswith("WEBVTT")
    hidden = hidden_selectors("\n".join(block for block in header.split("\n\n") if block.lstrip().startswith("STYLE")))
    before: list[str] = []
    ended = 0.0
    for at, following in pairwise([*starts, len(lines)]):
        place = f"line {at + 1}"
        if (times := _TIMING.fullmatch(lines[at])) is None:
            track.lose(place, f"{lines[at][:60]!r} is not like 00:00:01.000 --> 00:00:04.000")
            continue
        text = _payload(lines[at + 1 : following], is_webvtt=is_webvtt, is_last=following == len(lines))
        if len(text) > MAX_CUE_CHARACTERS:
            track.lose(place, TOO_LONG)
            continue
        start, end = _seconds(*times.groups()[:4]), _seconds(*times.groups()[4:])
        shown = [] if f"#{lines[at - 1]}" in hidden else shown_lines(text, hidden)
        fresh = _unrolled(shown, before) if abs(start - ended) <= _INSTANT else shown
        # Rolling text stands still for an instant between two steps. A longer repeat is a cue of its own.
        if fresh or not shown or end - start > _INSTANT:
            track.add(place, start, end, joined(fresh or shown))
        before, ended = shown, end
    return track


def _payload(following: list[str], *, is_webvtt: bool, is_last: bool) -> str:
    """Returns the text between one timing and the next. Blank lines may come before it, or break it."""
    blocks = [list(block) for filled, block in groupby(following, bool) if filled]
    if not blocks:
        return ""
    last, touches_next = blocks[-1], bool(following[-1]) and not is_last
    stands_apart = len(blocks) > 1 or not following[0]
    # The next cue's number or name comes before its timing, with or without the blank line that should be there.
    is_name = len(last) == 1 and stands_apart and (touches_next or last[0].isdigit())
    if is_name or (len(last) > 1 and touches_next and last[-1].isdigit()):
        last.pop()
    blocks = [block for block in blocks if block]
    if is_webvtt:
        own = blocks[:1] if blocks and (following[0] or not _BLOCK.match(blocks[0][0])) else []
        # A player shows nothing past a blank line here, but the rest of a sentence belongs to its start.
        blocks = own and own + list(takewhile(lambda block: block[0][0].islower(), blocks[1:]))
    return "\n".join(line for block in blocks for line in block)


def _unrolled(shown: list[str], before: list[str]) -> list[str]:
    """Returns the lines without those that have only moved up from the cue before, as in YouTube's tracks."""
    return next((shown[n:] for n in range(_ROLLED_LINES, 0, -1) if len(shown) >= n and shown[:n] == before[-n:]), shown)


def _seconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    return float(f"{int(hours or 0) * 3600 + int(minutes) * 60 + int(seconds)}.{fraction or 0}")
