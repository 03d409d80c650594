"""This module checks a thing's one stated colour against its pixels.

Annotators often give one colour to a thing that has several, or to a thing in a black-and-white photo. A question
will rest on each colour that is kept, while one that is dropped only costs a question, so doubt means drop.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from PIL import Image

from hopweave.items import Thing
from hopweave.records import Box
from hopweave.sources.photos.boxes import Size

# What may be called by each word: ranges of hue in degrees, of saturation and of brightness in percent.
# They overlap, as the words do, and allow for shade: a white wall is seldom white in a photo.
_Range = tuple[int, int]
_ANY_HUE = (0, 360)
_REGIONS: dict[str, list[tuple[_Range, _Range, _Range]]] = {
    "black": [(_ANY_HUE, (0, 100), (0, 16)), (_ANY_HUE, (0, 35), (0, 29))],
    "gray": [(_ANY_HUE, (0, 16), (33, 76))],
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
_COLOURS = list(_REGIONS)
_WORDS = {
    shade + word: "gray" if word == "grey" else word
    for word in [*_COLOURS, "grey"]
    for shade in ("", "light ", "dark ")
}

# The least share of the box that the stated colour must have, and the most that a rival may have as a multiple of that.
# Shadow, glare and pavement put neutral pixels into every box, so a neutral colour needs more evidence than a hue.
_NEUTRALS = ("black", "gray", "silver", "white")
_NEUTRAL_BAR = (0.33, 0.75)
_HUE_BAR = (0.24, 1.3)
_MIN_CHROMA = 14  # of 255; a photo in which hardly a pixel reaches it is black and white

# A box is sampled on a grid, weighted to its centre because its edges hold background.
_GRID = (np.arange(20) + 0.5) / 20
_BELL = np.exp(-(((_GRID - 0.5) / 0.28) ** 2) / 2)
_WEIGHTS = np.outer(_BELL, _BELL).ravel() / _BELL.sum() ** 2

Pixels = NDArray[np.uint8]


def drop_doubtful_colours(things: Sequence[Thing], preview: Image.Image, size: Size) -> list[Thing]:
    """Drops each single colour that the photo does not bear out. The things' boxes are on a photo of `size`."""
    pixels = np.asarray(preview)
    in_colour = _is_in_colour(pixels)
    checked = []
    for thing in things:
        stated = {_WORDS[attribute] for attribute in thing.attributes if attribute in _WORDS}
        if len(stated) == 1 and not (in_colour and _borne_out(stated.pop(), _sample(pixels, thing.box, size))):
            thing = replace(thing, attributes=[attribute for attribute in thing.attributes if attribute not in _WORDS])
        checked.append(thing)
    return checked


def _is_in_colour(pixels: Pixels) -> bool:
    red, green, blue = pixels[::4, ::4].astype(np.int16).transpose(2, 0, 1)
    chroma = np.maximum(np.abs(red - green), np.abs(blue - green))
    return bool(np.mean(chroma >= _MIN_CHROMA) > 0.01)


def _sample(pixels: Pixels, box: Box, size: Size) -> Pixels:
    x, y, w, h = box
    rows = ((y + _GRID * h) * pixels.shape[0] / size[1]).astype(int)
    columns = ((x + _GRID * w) * pixels.shape[1] / size[0]).astype(int)
    sample: Pixels = pixels[rows[:, None], columns]
    return sample.reshape(-1, 3)


def _borne_out(colour: str, sample: Pixels) -> bool:
    red, green, blue = (sample >> 3).T
    called = _names()[red, green, blue]
    agrees = called[:, _COLOURS.index(colour)]
    share = _WEIGHTS @ agrees
    # A rival counts only where the stated word does not fit too, so that gray is no rival to silver.
    rival = ((_WEIGHTS * ~agrees) @ called).max()
    min_share, max_rival = _NEUTRAL_BAR if colour in _NEUTRALS else _HUE_BAR
    return bool(share >= min_share and rival <= max_rival * share)


@cache
def _names() -> NDArray[np.bool_]:
    """Tells which colour words fit each red, green and blue, at five bits each."""
    cube = (np.indices((32, 32, 32)).reshape(3, 1, -1).T * 8 + 4).astype(np.uint8)
    hsv = np.asarray(Image.fromarray(cube).convert("HSV")).reshape(32, 32, 32, 3) / 255 * (360, 100, 100)
    fits = np.zeros((32, 32, 32, len(_COLOURS)), dtype=np.bool_)
    for index, regions in enumerate(_REGIONS.values()):
        for region in regions:
            low, high = np.array(region).T
            # The hues of red and pink run past 360 and on from 0.
            within = np.where(low <= high, (low <= hsv) & (hsv <= high), (low <= hsv) | (hsv <= high))
            fits[..., index] |= within.all(axis=-1)
    return fits
