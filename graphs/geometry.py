"""This module tests what boxes can settle. Each test leaves a margin, so some cases are neither a yes nor a no."""

from hopweave.records import Box, Image

SPATIAL = {"left of": 0, "above": 1}
"""The spatial predicates, each with its axis. Right and below are their inverses."""
PLACES = {"position": ("left", "middle", "right"), "level": ("top", "middle", "bottom")}
"""The attributes that say where in its image a thing is: across, and down."""
EDGE = 0.01
"""A box touches the frame if it comes this near, as a share of the image's length."""


def area_share(box: Box, image: Image) -> float:
    """The share of the image that the box covers."""
    return box[2] * box[3] / (image.width * image.height)


def edges_touched(box: Box, image: Image) -> int:
    """On how many sides the frame may cut the thing off."""
    gaps = (box[0], box[1], image.width - box[0] - box[2], image.height - box[1] - box[3])
    return sum(gap < EDGE * max(image.width, image.height) for gap in gaps)


def may_be_cut_off(box: Box, image: Image) -> bool:
    """Whether the frame may leave only a part of the thing. A box that reaches the bottom alone mostly loses legs."""
    margin = EDGE * max(image.width, image.height)
    x, y, w, h = box
    return min(x, y, image.width - x - w) < margin or (y > 0.7 * image.height and y + h > image.height - margin)


def is_scrap(box: Box, image: Image) -> bool:
    """Whether the box is small and at the edge of the frame, where little of a thing may show."""
    edges = edges_touched(box, image)
    is_corner_or_strip = edges > 1 or max(box[2:]) > 3.5 * min(box[2:])
    return edges > 0 and area_share(box, image) < (0.12 if is_corner_or_strip else 0.06)


def bears(support: Box, box: Box) -> bool:
    """Whether the middle of the lower part of `box` lies within `support`, as it does where one rests on the other."""
    x, bottom = box[0] + box[2] / 2, box[1] + box[3]
    is_level = support[1] <= bottom + 0.05 * box[3] and bottom - 0.25 * box[3] <= support[1] + support[3]
    return is_level and support[0] <= x <= support[0] + support[2]


def _shared(a: Box, b: Box, axis: int) -> int:
    """The length that two boxes share along an axis, or minus the gap between them."""
    return min(a[axis] + a[axis + 2], b[axis] + b[axis + 2]) - max(a[axis], b[axis])


def _intersection(a: Box, b: Box) -> int:
    return max(0, _shared(a, b, 0)) * max(0, _shared(a, b, 1))


def overlap(a: Box, b: Box) -> float:
    """Intersection over union."""
    common = _intersection(a, b)
    return common and common / (a[2] * a[3] + b[2] * b[3] - common)


def inside(a: Box, b: Box) -> float:
    """The share of `a` that lies within `b`."""
    common = _intersection(a, b)
    return common and common / (a[2] * a[3])


def overlap_of_smaller(a: Box, b: Box) -> float:
    """The share of the smaller box that lies within the other."""
    return max(inside(a, b), inside(b, a))


def _lead(a: Box, b: Box, axis: int, image: Image) -> float:
    """How far the centre of `a` comes before that of `b`, as a share of the image."""
    return (b[axis] - a[axis] + (b[axis + 2] - a[axis + 2]) / 2) / (image.width, image.height)[axis]


def clearly(a: Box, predicate: str, b: Box, image: Image) -> bool:
    """Whether anyone would agree that `a` is left of, or above, `b`."""
    axis = SPATIAL[predicate]
    if _lead(a, b, axis, image) < 0.12 or _shared(a, b, axis) > 0.15 * min(a[axis + 2], b[axis + 2]):
        return False
    # Left and right hold at different heights too, but nobody calls a thing in the far corner "above".
    return _shared(a, b, 1) > -0.25 * image.height if axis == 0 else _shared(a, b, 0) > 0


def possibly(a: Box, predicate: str, b: Box, image: Image) -> bool:
    """Whether someone might say that `a` is left of, or above, `b`."""
    return _lead(a, b, SPATIAL[predicate], image) > -0.03


def place(box: Box, attribute: str, image: Image) -> str | None:
    """Which of the three `PLACES` of the attribute the box is in, if it leaves no doubt."""
    axis = list(PLACES).index(attribute)
    length = (image.width, image.height)[axis]
    start, end = box[axis] / length, (box[axis] + box[axis + 2]) / length
    centre = (start + end) / 2
    first, middle, last = PLACES[attribute]
    if centre < 0.27 and end < 0.5:
        return first
    if centre > 0.73 and start > 0.5:
        return last
    if abs(centre - 0.5) < 0.07 and end - start < 0.6:
        return middle
    return None
