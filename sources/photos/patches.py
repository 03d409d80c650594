"""This module samples the pixels of a thing, each with a weight for how likely it is to belong to the thing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from hopweave.records import Box
from hopweave.sources.photos.boxes import Size

Pixels = NDArray[np.uint8]
Weights = NDArray[np.float64]

_SIDE = 24
_MARGIN = 6
"""How many cells of the grid lie beyond each side of the box. They show what the background looks like."""
_STEPS = (np.arange(-_MARGIN, _SIDE + _MARGIN) + 0.5) / _SIDE
_WITHIN = np.outer(*2 * [(_STEPS > 0) & (_STEPS < 1)])
# The edges of a box hold background.
_BELL = np.outer(*2 * [np.exp(-(((_STEPS - 0.5) / 0.28) ** 2) / 2)]) * _WITHIN
_FINE = 4


@dataclass(frozen=True)
class Patch:
    """The pixels of a thing, and those `around` it.

    `plain` weighs them by their place, and `distinct` also by how unlike the background they are. Each adds up to 1.
    `uncovered` is the share of the thing that lies outside the boxes of whatever is on it.
    """

    pixels: Pixels
    plain: Weights
    distinct: Weights
    around: Pixels
    uncovered: float
    is_outlined: bool


def patch_of(pixels: Pixels, size: Size, box: Box, covers: Sequence[Box], mask: Weights | None) -> Patch:
    """Samples a box on a grid. The boxes are on a photo of `size`, and `pixels` may be a smaller copy of it."""
    xs, ys = box[0] + _STEPS * box[2], box[1] + _STEPS * box[3]
    rows = (ys * pixels.shape[0] / size[1]).astype(int).clip(0, pixels.shape[0] - 1)
    columns = (xs * pixels.shape[1] / size[0]).astype(int).clip(0, pixels.shape[1] - 1)
    grid: Pixels = pixels.take(rows, axis=0).take(columns, axis=1)
    whole = _BELL if mask is None else np.pad(mask, _MARGIN)
    weights = whole.copy()
    for x, y, w, h in covers:
        weights[np.outer((ys >= y) & (ys < y + h), (xs >= x) & (xs < x + w))] = 0
    uncovered = float(weights.sum() / whole.sum())
    plain = (weights if uncovered else whole)[_WITHIN]
    plain /= plain.sum()
    own, around = grid[_WITHIN], grid[~_WITHIN & np.outer((ys >= 0) & (ys < size[1]), (xs >= 0) & (xs < size[0]))]
    distinct = plain * _contrast(own, plain, around) if mask is None and len(around) else plain
    return Patch(own, plain, distinct / distinct.sum(), around, uncovered, mask is not None)


def _contrast(own: Pixels, weights: Weights, around: Pixels) -> Weights:
    """For each pixel, how much more usual its colour is within the box than around it, from 0 to 1."""
    bins, outer = ((one >> 5).astype(int) @ (64, 8, 1) for one in (own, around))
    within = np.bincount(bins, weights, 512)[bins] + 1e-9
    beyond = np.bincount(outer, minlength=512)[bins] / len(around)
    contrast: Weights = (within / (within + beyond)) ** 2
    return contrast


def mask_of(outline: Sequence[Sequence[int]], box: Box) -> Weights | None:
    """Which cells of the grid over a box lie wholly within an outline, or None if none does."""
    side = _SIDE * _FINE
    image = Image.new("L", (side, side))
    for polygon in outline:
        if len(polygon) >= 6:
            points = np.reshape(polygon[: len(polygon) // 2 * 2], (-1, 2))
            ImageDraw.Draw(image).polygon(((points - box[:2]) * side / np.maximum(box[2:], 1)).ravel().tolist(), 255)
    mask = (np.asarray(image.reduce(_FINE)) == 255).astype(np.float64)
    return mask if mask.any() else None
