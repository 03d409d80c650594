"""This module says which colour words fit a pixel."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from hopweave.sources.photos.patches import Pixels

_Range = tuple[int, int]
_Regions = dict[str, list[tuple[_Range, _Range, _Range]]]
_ANY_HUE = (0, 360)

# What may be called by each word: ranges of hue in degrees, of saturation and of brightness in percent.
# They overlap, as the words do, and allow for shade: a white wall is seldom white in a photo.
_WIDE: _Regions = {
    "black": [(_ANY_HUE, (0, 100), (0, 16)), (_ANY_HUE, (0, 35), (0, 29))],
    "grey": [(_ANY_HUE, (0, 16), (33, 76))],
    "silver": [(_ANY_HUE, (0, 16), (36, 90))],
    "white": [(_ANY_HUE, (0, 16), (60, 100)), (_ANY_HUE, (0, 25), (76, 100))],
    "red": [((340, 14), (50, 100), (26, 100))],
    "orange": [((9, 40), (52, 100), (58, 100))],
    "yellow": [((40, 68), (34, 100), (50, 100))],
    "gold": [((32, 56), (40, 100), (48, 100))],
    "green": [((62, 178), (17, 100), (12, 100)), ((54, 62), (30, 100), (15, 62))],
    "blue": [((182, 250), (28, 100), (20, 100)), ((182, 240), (16, 100), (55, 100))],
    "purple": [((252, 320), (20, 100), (20, 100))],
    "pink": [((305, 10), (16, 55), (56, 100)), ((305, 345), (16, 100), (60, 100))],
    "brown": [((8, 44), (22, 100), (14, 76))],
    "tan": [((20, 50), (20, 55), (52, 100))],
    "beige": [((22, 56), (12, 42), (58, 100))],
}
# What anyone would call by each word. Grey and beige have no such range: shade and lamplight make them of white.
_NARROW: _Regions = {
    "black": [(_ANY_HUE, (0, 100), (0, 8)), (_ANY_HUE, (0, 45), (0, 14)), (_ANY_HUE, (0, 22), (0, 22))],
    "white": [(_ANY_HUE, (0, 14), (70, 100))],
    "red": [((346, 10), (60, 100), (36, 100))],
    "orange": [((18, 34), (75, 100), (78, 100))],
    "yellow": [((43, 64), (50, 100), (58, 100))],
    "green": [((80, 165), (35, 100), (20, 100))],
    "blue": [((198, 238), (45, 100), (28, 100))],
    "purple": [((262, 292), (35, 100), (30, 100))],
    "pink": [((318, 350), (22, 62), (64, 100))],
    "brown": [((10, 34), (40, 90), (18, 62))],
}
COLOURS = list(_WIDE)
PLAIN_COLOURS = list(_NARROW)


def may_be_called(pixels: Pixels) -> NDArray[np.bool_]:
    """For each pixel, which of `COLOURS` someone might call it."""
    red, green, blue = (pixels >> 3).T
    called: NDArray[np.bool_] = _table(narrow=False)[red, green, blue]
    return called


def is_surely(pixels: Pixels) -> NDArray[np.bool_]:
    """For each pixel, which of `PLAIN_COLOURS` anyone would call it."""
    red, green, blue = (pixels >> 3).T
    called: NDArray[np.bool_] = _table(narrow=True)[red, green, blue]
    return called


@cache
def _table(*, narrow: bool) -> NDArray[np.bool_]:
    """Tells which colour words fit each red, green and blue, at five bits each."""
    table = _NARROW if narrow else _WIDE
    cube = (np.indices((32, 32, 32)).reshape(3, 1, -1).T * 8 + 4).astype(np.uint8)
    hsv = np.asarray(Image.fromarray(cube).convert("HSV")).reshape(32, 32, 32, 3) / 255 * (360, 100, 100)
    fits = np.zeros((32, 32, 32, len(table)), dtype=np.bool_)
    for index, regions in enumerate(table.values()):
        for region in regions:
            low, high = np.array(region).T
            # The hues of red and pink run past 360 and on from 0.
            within = np.where(low <= high, (low <= hsv) & (hsv <= high), (low <= hsv) | (hsv <= high))
            fits[..., index] |= within.all(axis=-1)
    return fits
