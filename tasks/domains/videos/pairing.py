"""This module finds the video that a track describes, by their names."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

from hopweave.errors import ItemError
from hopweave.services.inputs import InputFile
from hopweave.sources.names import NameIndex, folded, with_slashes
from hopweave.sources.videos.base import VIDEO_SUFFIXES

Video = tuple[str, InputFile]
"""A video is a file, with its path within the media folder."""

_NUMBER = re.compile(r"[-_ ]*\d+(?!\d|p\b)")
"""This matches a number such as ends "park2" or "park-2", but not the size in "720p"."""


def bare_id(id: str) -> str:
    """Some copies of a data set put "v_" before YouTube's ids, and some don't."""
    return id.removeprefix("v_")


class VideoIndex:
    """This indexes a source's videos. A search raises ItemError unless it finds one video, which may have copies."""

    def __init__(self, videos: Sequence[Video]) -> None:
        self._index = NameIndex((_key(name), _key(file.location), (name, file)) for name, file in videos)
        self._by_stem: defaultdict[tuple[PurePosixPath | None, str], list[Video]] = defaultdict(list)
        self._beside: defaultdict[PurePosixPath, dict[str, Video]] = defaultdict(dict)
        for video in videos:
            path = PurePosixPath(video[0])
            self._beside[path.parent].setdefault(path.stem, video)
            for folder in (*path.parents, None):
                self._by_stem[folder, folded(bare_id(path.stem))].append(video)

    def with_id(self, id: str) -> Video:
        """An id may be a path, and may have the video's suffix."""
        return _only(self._index.find(_key(id)))

    def described_by(self, track: PurePosixPath) -> Video:
        """Returns the video with the longest name that begins the track's, or else the only one beside it.

        Videos in or under the track's folder come before those elsewhere.
        """
        stem = folded(bare_id(track.stem))
        ends = [end for end in range(len(stem), 0, -1) if not stem[end : end + 1].isalnum()]
        names = [stem[:end] for end in ends if not _NUMBER.match(stem, end)]
        beside = self._beside.get(track.parent, {})
        alone = [v for name, v in beside.items() if not _in_series(stem, folded(name))] if len(beside) == 1 else []
        # A video that is alone with the track outranks one elsewhere whose name is only a part of the track's.
        far = [name for name in names if not alone or stem[len(name) :][:1] in ("", ".")]
        for folder, name in [*((track.parent, name) for name in names), *((None, name) for name in far)]:
            if found := self._by_stem.get((folder, name)):
                close = [video for video in found if PurePosixPath(video[0]).parent == track.parent] or found
                return _only([video for video in close if track.stem.startswith(PurePosixPath(video[0]).stem)] or close)
        return _only(alone)


def _key(name: str) -> str:
    """Returns a path without its video suffix, and without the "v_" of its last part."""
    folder, slash, last = with_slashes(name).rpartition("/")
    return folder + slash + bare_id(last.rpartition(".")[0] if last.lower().endswith(VIDEO_SUFFIXES) else last)


def _in_series(track: str, video: str) -> bool:
    """Says whether the track's name parts from the video's at a number, as "park2" does from "park" or "park1"."""
    shared = os.path.commonprefix([track, video]).rstrip("0123456789")  # noqa: RUF071
    return bool(_NUMBER.match(track, len(shared)) and (shared or _NUMBER.match(video)))


def _only(videos: Sequence[Video]) -> Video:
    """Files that differ only in their suffix, or that have one size, are taken to be copies."""
    if not videos:
        raise ItemError("missing video", "no mp4, webm or mkv file has its name; check `media` in [[sources]]")
    first, file = videos[0]
    for name, other in videos:
        if other.size != file.size and PurePosixPath(name).with_suffix("") != PurePosixPath(first).with_suffix(""):
            raise ItemError("ambiguous name", f"both {first} and {name} fit; point `media` at one folder")
    return videos[0]
