"""This module checks a thing's one stated colour against its pixels, and measures that of a plain thing with none.

Annotators often give one colour to a thing that has several, or to a thing in a black-and-white photo. A question
will rest on each colour that is kept, while one that is dropped only costs a question, so doubt means drop.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from PIL import Image

from hopweave.graphs import geometry, lexicon
from hopweave.items import Thing
from hopweave.records import Box
from hopweave.sources.photos.boxes import Size
from hopweave.sources.photos.colour_names import COLOURS, PLAIN_COLOURS, is_surely, may_be_called
from hopweave.sources.photos.patches import Patch, Pixels, Weights, patch_of

_NEAREST = {"maroon": "red", "teal": "blue"}
_WORDS = {
    word: word if word in COLOURS else _NEAREST.get(value, value)
    for word, (kind, value) in lexicon.ATTRIBUTES.items()
    if kind == "color"
} | {shade + word: word for word in COLOURS for shade in ("light ", "dark ")}

# The least share of the box that a stated colour must have, and the most that a rival may have as a multiple of that.
# Shadow, glare and pavement put neutral pixels into every box, so a neutral colour needs more evidence than a hue.
_NEUTRALS = ("black", "grey", "silver", "white")
_NEUTRAL_BAR = (0.45, 0.55)
_HUE_BAR = (0.33, 0.8)
_MIN_STATED_SHARE = 0.24

_MIN_SURE_SHARE, _MIN_SURE_BLACK = 0.48, 0.7
_MAX_SECOND_SHARE = 0.15
_SECOND_COLOURS = [index for index, colour in enumerate(COLOURS) if colour not in ("black", "grey", "silver")]
_BY_LAMPLIGHT = ("orange", "yellow", "brown", "red", "pink")
"""What lamplight and dusk make of other colours."""
_MIN_UNCOVERED = 0.5
_MIN_PLAIN_SHARE = 0.3
_MIN_DISTINCT_SHARE = 0.75
_MAX_BACKGROUND_SHARE = 0.33
_MIN_FILLED = 0.3
"""Of its box, by its outline. Less is a strap, or what shows of a thing that is mostly hidden."""
_MIN_MEASURED_AREA = 0.005

_MIN_CHROMA = 12  # of 255; a photo in which hardly a pixel is this far from its overall tint is black and white
_MAX_TINT = 48
_MAX_CAST = 0.22
_MIN_BRIGHTNESS = 70
_COVERED_TYPES = (lexicon.SURFACE, "furniture", "tableware")


class _Light(NamedTuple):
    """A photo is `true` if it is bright enough, and its brightest parts are not tinted, as lamplight leaves them."""

    in_colour: bool
    true: bool


def settle_colours(
    things: Sequence[Thing], masks: Mapping[str, Weights], preview: Image.Image, size: Size
) -> list[Thing]:
    """Drops each single colour that the photo does not bear out, and measures the colours that are beyond doubt.

    The things' boxes are on a photo of `size`. `masks` has the mask of each thing that has an outline, by its id.
    """
    pixels = np.asarray(preview)
    light = _light(pixels)

    def patch(thing: Thing) -> Patch:
        return patch_of(pixels, size, thing.box, _covers(thing, things), masks.get(thing.id))

    settled = []
    for thing in things:
        stated = {_WORDS[word] for word in thing.attributes if word in _WORDS}
        if len(stated) == 1 and not (light.in_colour and _borne_out(stated.pop(), patch(thing), thing)):
            thing = replace(thing, attributes=[word for word in thing.attributes if word not in _WORDS])
        elif light.in_colour and _can_be_measured(thing, size, masks.get(thing.id)):
            thing = replace(thing, measured_colour=_measure(patch(thing), thing, light))
        settled.append(thing)
    return settled


def needs_pixels(thing: Thing) -> bool:
    """Whether the thing has a colour to check, or is one whose colour might be measured."""
    return bool(lexicon.measurable_colours(thing.name)) or any(word in _WORDS for word in thing.attributes)


def _light(pixels: Pixels) -> _Light:
    sample = np.ascontiguousarray(pixels[::5, ::5].reshape(-1, 3).T, dtype=np.float64)
    grey, brightness = sample.mean(axis=0), sample.max(axis=0)
    # In a sepia photo, each pixel's tint follows from how light it is.
    bands = (grey // 16).astype(int)
    tints = sample[::2] - sample[1]
    usual = np.stack([np.bincount(bands, tint)[bands] for tint in tints]) / np.bincount(bands)[bands]
    is_coloured = (np.abs(tints - usual).max(axis=0) >= _MIN_CHROMA) | (np.abs(tints).max(axis=0) > _MAX_TINT)
    red, green, blue = sample[:, grey >= np.sort(grey)[len(grey) * 19 // 20]].mean(axis=1)
    is_tinted = max(red, green) - blue > _MAX_CAST * max(red, green)
    return _Light(
        bool(is_coloured.mean() > 0.01), bool(np.mean(brightness >= _MIN_BRIGHTNESS) >= 0.5 and not is_tinted)
    )


def _covers(thing: Thing, things: Sequence[Thing]) -> list[Box]:
    """The boxes of what lies on a plate or a bed, stands before a wall, or is held in a dog's mouth."""
    own = lexicon.sense(thing.name).type
    if own not in (*_COVERED_TYPES, "animal"):
        return []
    typed = ((other.box, lexicon.sense(other.name).type) for other in things)
    return [
        box
        for box, kind in typed
        if kind not in (lexicon.UNKNOWN_TYPE, own)
        and (kind == "equipment" or own != "animal")
        and geometry.inside(thing.box, box) < 0.9
    ]


def _borne_out(colour: str, patch: Patch, thing: Thing) -> bool:
    if colour not in COLOURS:
        return True
    called = may_be_called(patch.pixels)
    agrees = called[:, COLOURS.index(colour)]
    weights = _painted(patch, thing, colour)
    share = weights @ agrees
    # A rival counts only where the stated word does not fit too, so that grey is no rival to silver.
    rival = ((weights * ~agrees) @ called).max()
    if colour == "purple" and weights @ is_surely(patch.pixels)[:, PLAIN_COLOURS.index(colour)] < share / 4:
        return False  # It is magenta, which some call pink.
    min_share, max_rival = _NEUTRAL_BAR if colour in _NEUTRALS else _HUE_BAR
    return bool(patch.plain @ agrees >= _MIN_STATED_SHARE and share >= min_share and rival <= max_rival * share)


def _painted(patch: Patch, thing: Thing, colour: str) -> Weights:
    """The weights of the pixels that tell a thing's colour. A vehicle's windows and tyres do not."""
    if lexicon.sense(thing.name).type != "vehicle" or colour == "black":
        return patch.distinct
    unpainted = [COLOURS.index(one) for one in (("black",) if colour in _NEUTRALS else ("black", "grey"))]
    weights: Weights = patch.distinct * np.where(may_be_called(patch.pixels)[:, unpainted].any(axis=1), 0.25, 1)
    weights /= weights.sum()
    return weights


def _can_be_measured(thing: Thing, size: Size, mask: Weights | None) -> bool:
    if thing.crowd or not lexicon.measurable_colours(thing.name) or (mask is not None and mask.mean() < _MIN_FILLED):
        return False
    # Nobody who called it striped, or even dark, saw one plain colour.
    is_described = any(
        word in _WORDS or word == "dark" or lexicon.ATTRIBUTES.get(word, ("",))[0] == "pattern"
        for word in thing.attributes
    )
    return not is_described and thing.box[2] * thing.box[3] >= _MIN_MEASURED_AREA * size[0] * size[1]


def _measure(patch: Patch, thing: Thing, light: _Light) -> str | None:
    """The one colour that much of the thing surely has, nearly all of it may have, and its background lacks."""
    sure = is_surely(patch.pixels)
    for index, colour in enumerate(PLAIN_COLOURS):
        is_lit = light.true or colour not in _BY_LAMPLIGHT
        if is_lit and colour in lexicon.measurable_colours(thing.name) and patch.uncovered >= _MIN_UNCOVERED:
            weights = _painted(patch, thing, colour)
            if weights @ sure[:, index] >= (_MIN_SURE_BLACK if colour == "black" else _MIN_SURE_SHARE):
                return colour if _is_only_colour(colour, patch, weights) else None
    return None


def _is_only_colour(colour: str, patch: Patch, weights: Weights) -> bool:
    called, index = may_be_called(patch.pixels), COLOURS.index(colour)
    # White is grey in its folds.
    agrees = called[:, index] | (called[:, COLOURS.index("silver")] & (colour == "white"))
    if patch.plain @ agrees < _MIN_PLAIN_SHARE or weights @ agrees < _MIN_DISTINCT_SHARE:
        return False
    if ((weights * ~agrees) @ called[:, _SECOND_COLOURS]).max() > _MAX_SECOND_SHARE:
        return False
    # What is as dark as all around it lies in shade, and a box that looks like its background may hold little else.
    if patch.is_outlined and colour != "black":
        return True
    return bool(len(patch.around) and may_be_called(patch.around)[:, index].mean() <= _MAX_BACKGROUND_SHARE)
