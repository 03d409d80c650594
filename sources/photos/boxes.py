"""This module moves a box along with the photo that it was drawn on."""

from hopweave.records import Box

Size = tuple[int, int]
"""Width and height in pixels."""


def scale(box: Box, old: Size, new: Size) -> Box:
    """Resizes a box. A speck stays at least a pixel wide, because it still counts against others of its name."""
    across, down = new[0] / old[0], new[1] / old[1]
    x, y, w, h = box
    return round(x * across), round(y * down), max(1, round(w * across)), max(1, round(h * down))


def turn(box: Box, stored: Size, orientation: int) -> Box:
    """Turns a box as its photo is set upright. Each EXIF orientation is some mirrorings and a swap of the axes."""
    x, y, w, h = box
    if orientation in (2, 3, 7, 8):
        x = stored[0] - x - w
    if orientation in (3, 4, 6, 7):
        y = stored[1] - y - h
    return (y, x, h, w) if orientation >= 5 else (x, y, w, h)


def clip(box: Box, size: Size) -> Box | None:
    """Returns the part of the box that lies inside the photo, if any does."""
    x, y, w, h = box
    left, top, right, bottom = max(x, 0), max(y, 0), min(x + w, size[0]), min(y + h, size[1])
    return (left, top, right - left, bottom - top) if left < right and top < bottom else None
