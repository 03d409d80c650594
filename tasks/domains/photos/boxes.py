"""This module works out the scale on which a vision model gives its boxes."""

import re
from collections.abc import Sequence
from math import floor, sqrt

from hopweave.errors import SourceError
from hopweave.prompts.looking import GRID, SeenScene
from hopweave.requests import Size
from hopweave.settings import SourceSettings

_GIVES_PIXELS = re.compile(r"qwen-?2[._-]?5[._-]?(vl|omni)", re.IGNORECASE)
_PATCH = 28
_MOST_PIXELS = 1280 * _PATCH**2
_LONGEST_SIDE = 70 * _PATCH
_ENOUGH_PHOTOS = 3


def canvas_of(size: Size, source: SourceSettings) -> Size | None:
    """Returns the size at which a model that gives pixels is shown a photo, or None if it keeps to the grid.

    Its pixels are those of the picture as its server resized it. So the picture is sent at a size that is left alone.
    """
    if not (source.boxes == "pixels" if source.boxes else _GIVES_PIXELS.search(str(source.model))):
        return None
    scale = min(1, sqrt(_MOST_PIXELS / (size[0] * size[1])), _LONGEST_SIDE / max(size))
    width, height = (max(1, round(side / _PATCH)) * _PATCH for side in size)
    if scale < 1 or width * height > _MOST_PIXELS:
        width, height = (max(1, floor(side * scale / _PATCH)) * _PATCH for side in size)
    return width, height


def check_grid(seen: Sequence[tuple[Size, SeenScene]], source: SourceSettings) -> None:
    """Raises if a model that was asked for the grid gives pixels, unless the settings vouch for the grid."""
    if source.boxes or canvas_of((1, 1), source):
        return
    reaches = [
        (size, (max(thing.right for thing in scene.things), max(thing.bottom for thing in scene.things)))
        for size, scene in seen
        if scene.things
    ]
    # In a photo of about the grid's size, the two scales look alike.
    telling = [(size, reach) for size, reach in reaches if any(abs(side - GRID) > 0.15 * GRID for side in size)]
    all_fit = all(end <= side + _PATCH for size, reach in telling for side, end in zip(size, reach, strict=True))
    like_pixels = sum(_is_like_pixels(size, reach) for size, reach in telling)
    if len(telling) >= _ENOUGH_PHOTOS and all_fit and 2 * like_pixels > len(telling):
        raise SourceError(
            f"{source.model} seems to give its boxes in pixels, and not from 0 to {GRID} as it was asked; "
            'set boxes = "pixels" in its [[sources]], or boxes = "grid" if that is not so'
        )


def _is_like_pixels(size: Size, reach: tuple[float, float]) -> bool:
    """Says whether the boxes pass the grid's end, or stop near the photo's edge and well short of the grid's end."""
    pairs = zip(size, reach, strict=True)
    return any(end > 1.02 * GRID or 0.8 * side <= end <= 0.85 * GRID for side, end in pairs)
