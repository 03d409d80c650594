"""Opens a video, and takes stills from it by seeking."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import av
from av.container import InputContainer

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
_NEAR = 2.0
"""Up to this many seconds ahead, decoding on is quicker than starting again from a key frame."""


class Footage:
    """An open video. Times are in seconds from its start."""

    def __init__(self, container: InputContainer) -> None:
        if not container.streams.video or container.streams.video[0].codec_context is None:
            raise ItemError("corrupt video", "it has no picture that can be decoded")
        self._container = container
        self._stream = stream = container.streams.video[0]
        if stream.codec_context.width * stream.codec_context.height > MAX_FRAME_PIXELS:
            raise ItemError("video too large", f"the limit is {MAX_FRAME_PIXELS // 10**6} megapixels a frame")
        self._origin = (container.start_time or 0) / av.time_base
        self._frames: Iterator[av.VideoFrame] = iter(())
        self._current: av.VideoFrame | None = None
        self.duration = self._measure()

    def still(self, time: float) -> Still:
        """The first frame at or after a time, or else the last one."""
        # Rounding must not tip a time that is just a frame's over to the next frame.
        time = round(time + self._origin, 6)
        if self._current is None or not 0 <= time - self._current.time <= _NEAR:
            self._container.seek(int(time * av.time_base))
            self._frames, self._current = self._container.decode(self._stream), None
        if self._current is None or self._current.time < time:
            for frame in self._frames:
                self._current = frame
                if frame.time >= time:
                    break
        if self._current is None:
            raise ItemError(TRUNCATED, f"it has no frame at {time:.1f} s")
        return Still(self._current, self._current.time - self._origin, float(self._stream.sample_aspect_ratio or 1))

    def _measure(self) -> float:
        """How far the picture goes. A download that broke off still states its whole length, so the packets count."""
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
