"""This module finds a photo, checks it, and makes its annotation agree with it."""

import re
from dataclasses import dataclass

from msgspec.structs import replace

from hopweave.errors import ItemError
from hopweave.graphs import geometry
from hopweave.items import Annotation, Thing, ThingRelation
from hopweave.sources.names import with_slashes
from hopweave.sources.photos.boxes import Size, clip, scale, turn
from hopweave.sources.photos.colours import needs_pixels, settle_colours
from hopweave.sources.photos.fingerprint import fingerprint
from hopweave.sources.photos.patches import mask_of
from hopweave.sources.photos.tops import unmarked_tops
from hopweave.sources.pictures import MAX_PHOTO_BYTES, MAX_PHOTO_PIXELS, DecodedImage, decode

__all__ = ["MAX_PHOTO_BYTES", "MAX_PHOTO_PIXELS", "LoadedPhoto", "load_photo", "media_candidates"]

_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp")
# An absolute path, a drive letter or URL scheme, a control character, or a step up.
_ESCAPES = re.compile(r"^/|^[a-z][a-z0-9+.-]*:/|^[a-z]:|[\x00-\x1f]|(^|/)\.\.(/|$)", re.IGNORECASE)
_DIRECTIONS = frozenset({"left", "right", "above", "below"})
_ASPECT_TOLERANCE = 0.03


@dataclass(frozen=True)
class LoadedPhoto:
    """This is an upright photo, ready to store, with boxes in its own pixels."""

    content: bytes
    suffix: str
    width: int
    height: int
    things: list[Thing]
    relations: list[ThingRelation]
    fingerprint: int | None


def media_candidates(annotation: Annotation) -> list[str]:
    """Returns the names to try in the media folder, in order."""
    name = annotation.file or annotation.id
    if _ESCAPES.search(name.replace("\\", "/")):
        raise ItemError("unsafe media name", f"{name!r} is not a relative path inside the media folder")
    name = with_slashes(name)
    if annotation.file or name.lower().endswith(_SUFFIXES):
        return [name]
    return [name + suffix for suffix in _SUFFIXES]


def load_photo(annotation: Annotation, content: bytes, *, check_colours: bool) -> LoadedPhoto:
    """Checks a photo and fits its annotation to it. A thing that lies wholly outside it is left out."""
    picture = decode(content)
    frame, as_stored = _frame(annotation, picture)
    things, masks = [], {}
    tops = unmarked_tops(annotation.things, frame) if check_colours and not as_stored else []
    for thing in (*annotation.things, *tops):
        if as_stored:
            box = turn(scale(thing.box, frame, picture.stored_size), picture.stored_size, picture.orientation)
        else:
            box = scale(thing.box, frame, picture.size)
        if inside := clip(box, picture.size):
            things.append(replace(thing, box=inside, outline=[], measured_colour=None))
            # A mask is laid over the box, so it fits only one that was neither turned nor cut.
            fits = thing.outline and not as_stored and geometry.overlap(inside, box) > 0.95
            if (
                check_colours
                and fits
                and needs_pixels(thing)
                and (mask := mask_of(thing.outline, thing.box)) is not None
            ):
                masks[thing.id] = mask
    if annotation.things and not things:
        raise ItemError("no objects", f"no box lies inside the photo, which is {_shown(picture.size)}")

    ids = {thing.id for thing in things}
    relations = [relation for relation in annotation.relations if relation.subject in ids and relation.object in ids]
    if as_stored:
        # What was on the left of the photo lying on its side is not on the left of it upright.
        relations = [relation for relation in relations if _DIRECTIONS.isdisjoint(relation.predicate.split())]
    if check_colours:
        things = settle_colours(things, masks, picture.preview, picture.size)
        things = [thing for thing in things if thing.measured_colour or not thing.worn_by]
    return LoadedPhoto(picture.content, picture.suffix, *picture.size, things, relations, fingerprint(picture.preview))


def _frame(annotation: Annotation, picture: DecodedImage) -> tuple[Size, bool]:
    """Returns the size that the boxes were drawn on, and whether their tool ignored the EXIF rotation."""
    if annotation.width is None or annotation.height is None:
        sideways = _holds(picture.stored_size, annotation) and not _holds(picture.size, annotation)
        return (picture.stored_size, True) if sideways else (picture.size, False)
    frame = annotation.width, annotation.height
    upright, stored = _stretch(frame, picture.size), _stretch(frame, picture.stored_size)
    # Many published copies of these data sets are squashed to the square that a model takes.
    if min(upright, stored) <= _ASPECT_TOLERANCE or picture.size[0] == picture.size[1]:
        return frame, stored < upright
    raise ItemError("wrong photo size", f"the photo is {_shown(picture.size)}, but was annotated as {_shown(frame)}")


def _stretch(one: Size, other: Size) -> float:
    return abs(one[0] * other[1] / (one[1] * other[0]) - 1)


def _holds(size: Size, annotation: Annotation) -> bool:
    """Says whether every box ends inside a frame, or hardly outside it."""
    width, height = (side * (1 + _ASPECT_TOLERANCE) for side in size)
    return all(x + w <= width and y + h <= height for x, y, w, h in (thing.box for thing in annotation.things))


def _shown(size: Size) -> str:
    return f"{size[0]}x{size[1]}"
