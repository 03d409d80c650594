"""This module finds where a person's top is, for sources that outline people and say nothing of their clothes."""

from collections.abc import Sequence

from hopweave.graphs import lexicon
from hopweave.graphs.geometry import EDGE
from hopweave.items import Thing
from hopweave.records import Box
from hopweave.sources.photos.boxes import Size

_MIN_AREA = 0.025


def unmarked_tops(things: Sequence[Thing], size: Size) -> list[Thing]:
    """The top of each person, unless the source marks tops itself. The boxes are on a photo of `size`."""
    if any(lexicon.sense(thing.name).type == "top" for thing in things):
        return []
    ids = {thing.id for thing in things}
    return [top for thing in things if (top := _top_of(thing, size)) and top.id not in ids]


def _top_of(person: Thing, size: Size) -> Thing | None:
    """The band of an upright person that the top fills, with the person's outline."""
    x, y, w, h = person.box
    if person.name != "person" or person.crowd or not person.outline or w * h < _MIN_AREA * size[0] * size[1]:
        return None
    if h < w or min(x, y, size[0] - x - w) < EDGE * max(size):
        return None
    # Where the legs are out of the frame, the head takes up more of the box.
    is_cut = y + h > (1 - EDGE) * size[1] and h < 2.2 * w
    start, end = (0.35, 0.65) if is_cut else (0.2, 0.46)
    band: Box = (x, round(y + start * h), w, max(1, round((end - start) * h)))
    return Thing(id=f"{person.id} top", name=lexicon.TOP, box=band, outline=person.outline, worn_by=person.id)
