"""This module holds one decoded frame, and measures what its pixels tell without any model."""

from functools import cached_property
from io import BytesIO

import av
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from hopweave.sources.videos.pixels import needs_mapping, to_srgb, upright

MAX_SIDE = 1280

_PROBE_SIDE = 192
_LAYOUT_SIDE = 12
_LEVELS = 4
_MIN_RANGE = 40
"""Grey levels between the darkest and the brightest hundredth. A night scene has more, and a fade has less."""
_SAME_LEVEL = 12
"""A change of fewer levels than this is the codec's noise."""
_MIN_CHANGED = 0.005


class Still:
    """This is a frame. Most are only measured, so the full picture is made on demand."""

    def __init__(self, frame: av.VideoFrame, time: float, pixel_aspect: float = 1.0) -> None:
        self.time = round(time, 3)
        self._frame = frame
        self._pixel_aspect = pixel_aspect

    @cached_property
    def picture(self) -> Image.Image:
        """Returns the frame upright and with square pixels, as a player would show it."""
        return upright(self._unturned, self._frame)

    def jpeg(self) -> bytes:
        buffer = BytesIO()
        self.picture.save(buffer, "JPEG", quality=90)
        return buffer.getvalue()

    @property
    def blank(self) -> bool:
        """Says whether it is black, or any other one colour."""
        darkest, brightest = np.percentile(self._grey, (1, 99))
        return bool(brightest - darkest < _MIN_RANGE)

    @cached_property
    def sharpness(self) -> float:
        """Returns the variance of the Laplacian, which motion and a lost focus both lower."""
        grey = self._grey
        return float((grey[:-2, 1:-1] + grey[2:, 1:-1] + grey[1:-1, :-2] + grey[1:-1, 2:] - 4 * grey[1:-1, 1:-1]).var())

    def repeats(self, other: "Still") -> bool:
        """Says whether hardly a pixel differs."""
        return bool((np.abs(self._probe - other._probe).max(axis=2) > _SAME_LEVEL).mean() < _MIN_CHANGED)

    def rearranged(self, other: "Still") -> float:
        """Measures how far the layouts differ for their contrast, so coarsely that a shaking camera hardly counts."""
        contrast = (self._layout.std() + other._layout.std()) / 2 + _SAME_LEVEL
        return float(np.abs(self._layout - other._layout).mean() / contrast)

    def recoloured(self, other: "Still") -> float:
        """Measures from 0 to 1 how far the colours differ, wherever they lie. A cut changes it more than motion."""
        return float(np.abs(self._colours - other._colours).sum() / 2)

    @cached_property
    def _unturned(self) -> Image.Image:
        width, height = self._frame.width * self._pixel_aspect, self._frame.height
        scale = min(1.0, MAX_SIDE / max(width, height))
        return to_srgb(self._frame, max(1, round(width * scale)), max(1, round(height * scale)))

    @cached_property
    def _probe(self) -> NDArray[np.float32]:
        return self._square(_PROBE_SIDE)

    @cached_property
    def _layout(self) -> NDArray[np.float32]:
        return self._square(_LAYOUT_SIDE)

    @cached_property
    def _grey(self) -> NDArray[np.float32]:
        grey: NDArray[np.float32] = self._probe.mean(axis=2)
        return grey

    @cached_property
    def _colours(self) -> NDArray[np.float64]:
        bins = (self._probe * _LEVELS / 256).astype(np.int64) @ np.array([_LEVELS**2, _LEVELS, 1])
        return np.asarray(np.bincount(bins.ravel(), minlength=_LEVELS**3) / bins.size, dtype=np.float64)

    def _square(self, side: int) -> NDArray[np.float32]:
        if needs_mapping(self._frame):
            return np.asarray(self._unturned.resize((side, side), Image.Resampling.BOX), dtype=np.float32)
        return np.asarray(to_srgb(self._frame, side, side), dtype=np.float32)
