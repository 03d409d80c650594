"""This module opens a video, and takes stills from it by seeking."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import av
from av.container import InputContainer
from av.stream import Disposition

from hopweave.errors import ItemError
from hopweave.sources.videos.stills import Still

MAX_FRAME_PIXELS = 36_000_000
TRUNCATED = "truncated video"

# FFmpeg goes by content, and some of its other formats are playlists that make it open further files and URLs.
_OPTIONS = {"format_whitelist": "mov,mp4,m4a,3gp,3g2,mj2,matroska,webm"}
# A title that is not UTF-8 stops av 18 unless it is told otherwise. Later releases accept it, and lack the argument.
_ANY_METADATA: dict[str, Any] = {"metadata_errors": "ignore"} if av.__version__.startswith("18.") else {}
_SLACK = 0.5
"""Seconds by which the packets of a whole file may fall short of its stated length."""
_ROUNDING = 1e-6
_NEAR = 2.0
"""Up to this many seconds ahead, decoding on is quicker than starting again from a key frame."""


class Footage:
    """This is an open video. Times are in seconds from its start."""

    def __init__(self, container: InputContainer) -> None:
        # A cover picture is a video stream too.
        stream = next((s for s in container.streams.video if not s.disposition & Disposition.attached_pic), None)
        if stream is None or stream.codec_context is None:
            raise ItemError("corrupt video", "it has no picture that can be decoded")
        self._container = container
        self._stream = stream
        if stream.codec_context.width * stream.codec_context.height > MAX_FRAME_PIXELS:
            raise ItemError("video too large", f"the limit is {MAX_FRAME_PIXELS // 10**6} megapixels a frame")
        self._origin = (container.start_time or 0) / av.time_base
        self._frames: Iterator[av.VideoFrame] = iter(())
        self._current: av.VideoFrame | None = None
        self._next: av.VideoFrame | None = None
        self.duration = self._measure()

    def still(self, time: float) -> Still:
        """Returns the frame that is on screen at a time: the last one at or before it, or else the very first."""
        # Rounding must not tip a time that is just a frame's over to the frame before.
        time += self._origin + _ROUNDING
        if self._current is None or time < self._current.time or (self._next and time - self._next.time > _NEAR):
            self._seek(time)
        while self._next and self._next.time <= time:
            self._current, self._next = self._next, next(self._frames, None)
        if self._current is None:
            raise ItemError(TRUNCATED, f"it has no frame at {time - self._origin:.1f} s")
        return Still(self._current, self._current.time - self._origin, float(self._stream.sample_aspect_ratio or 1))

    def _seek(self, time: float) -> None:
        """Goes to a key frame at or before a time. FFmpeg goes by the order of decoding, and so can land too late."""
        back = 0.0
        while True:
            self._container.seek(int((time - back) * av.time_base))
            self._frames = self._container.decode(self._stream)
            self._current = next(self._frames, None)
            if (self._current and self._current.time <= time) or time - back <= self._origin:
                break
            back = min(2 * back + 1, time - self._origin + _ROUNDING)
        self._next = next(self._frames, None)

    def _measure(self) -> float:
        """Measures the video by its packets, since a download that broke off still states its whole length."""
        stated = (self._container.duration or 0) / av.time_base
        # A live recording states no length, and has to be read through.
        if stated:
            self._container.seek(int((self._origin + stated) * av.time_base))
        reach: dict[int, float] = {}
        for packet in self._container.demux():
            if packet.pts is not None and packet.time_base and not packet.is_corrupt:
                end = float((packet.pts + (packet.duration or 0)) * packet.time_base) - self._origin
                reach[packet.stream.index] = max(end, reach.get(packet.stream.index, 0.0))
        if self._stream.index not in reach or max(reach.values()) + self._origin < stated - _SLACK:
            raise ItemError(TRUNCATED, f"it ends before its stated {stated:.1f} s; download it again")
        return reach[self._stream.index]


@contextmanager
def open_footage(stream: BinaryIO) -> Iterator[Footage]:
    """FFmpeg's failures, on opening or later, come out as `ItemError`."""
    # FFmpeg would seek to before the start of an empty file, which looks like a failing disk.
    if not stream.read(1):
        raise ItemError(TRUNCATED, "it is empty; download it again")
    stream.seek(0)
    try:
        with av.open(stream, "r", container_options=_OPTIONS, **_ANY_METADATA) as container:
            yield Footage(container)
    except av.FFmpegError as error:
        raise ItemError("corrupt video", f"it is cut off, damaged, or no mp4, webm or mkv ({error.strerror})") from None
