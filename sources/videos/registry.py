"""The formats of timed descriptions, and how a file shows which it is in."""

import re
from collections.abc import Callable, Iterator

from hopweave.decoding import decode_head
from hopweave.sources.base import SourceFile, Unreadable
from hopweave.sources.videos import activitynet, subtitles, youcook2
from hopweave.sources.videos.base import Track

VIDEO_FORMATS: dict[str, Callable[[SourceFile], Iterator[Track | Unreadable]]] = {
    "activitynet": activitynet.read,
    "youcook2": youcook2.read,
    "webvtt": subtitles.read,
    "srt": subtitles.read,
}
TRACK_SUFFIXES = (".json", ".srt", ".vtt", ".webvtt")
VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv", ".webm")

_HEAD_BYTES = 2**16
_DATABASE = re.compile(r'"\s*database\s*"\s*:', re.IGNORECASE)


def read_tracks(file: SourceFile, format: str | None = None) -> Iterator[Track | Unreadable]:
    """Streams a file's tracks, in its own order."""
    return VIDEO_FORMATS[format or _recognise(file)](file)


def _recognise(file: SourceFile) -> str:
    with file.open() as stream:
        head = decode_head(stream.read(_HEAD_BYTES)).lstrip()
    if head.startswith("{") or file.name.lower().endswith(".json"):
        return "youcook2" if _DATABASE.search(head) else "activitynet"
    return "webvtt" if head.startswith("WEBVTT") else "srt"
