"""This module reads COCO instances, which are tables of images, annotations, categories and licences in JSON."""

import re
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from typing import Annotated, cast

import msgspec

from hopweave.errors import ItemError, SourceError
from hopweave.items import Annotation, Thing
from hopweave.sources import fields
from hopweave.sources.base import Files, Skipped, SourceFile
from hopweave.sources.fields import Record
from hopweave.sources.json_stream import open_json
from hopweave.sources.photos.base import COCO_TABLES, JsonReader
from hopweave.sources.photos.scene import assemble, writing
from hopweave.sources.photos.spool import Spool

# Captions, keypoints and panoptic segments share the layout and the folder of the instances.
_OTHER_TASKS = ("caption", "num_keypoints", "segments_info")
_KEPT = ("id", "category_id", "bbox", "iscrowd", "attributes", "utf8_string", "legibility", *fields.ANGLES)
# LVIS shares the layout, but marks only some of its classes in each photo.
_PARTLY_MARKED = ("neg_category_ids", "not_exhaustive_category_ids")
_MIN_OUTLINED_AREA = 400
"""Pixels. Outlines are most of a file, and a smaller thing's colour is never measured."""
_CREATIVE_COMMONS = re.compile(r"creativecommons\.org/licenses/([a-z-]+)/(\d\.\d)", re.IGNORECASE)

RowsById = Mapping[str, Record]
_Coordinate = Annotated[float, msgspec.Meta(ge=-(10**6), le=10**6)]


class CocoReader(JsonReader):
    name, version = "coco", 3

    def read(self, names: Sequence[str], files: Files) -> Iterator[Annotation | Skipped]:
        """Yields each photo of each file of instances. A file stands alone, as its ids mean nothing in another."""
        found = False
        for file in (files[name] for name in names):
            found |= yield from _read_file(file)
        if not found:
            raise SourceError(
                f"{files[names[0]].name} holds COCO captions, keypoints or segments, not instances. "
                "Point `path` at a file such as instances_val2017.json."
            )


def _read_file(file: SourceFile) -> Generator[Annotation | Skipped, None, bool]:
    """Gives the file's photos, and returns whether it is a file of instances."""
    lookups: dict[str, dict[str, Record]] = {"categories": {}, "licenses": {}}
    with closing(Spool()) as spool:
        for table, position, value in _rows(file):
            try:
                row = fields.record(value, "the entry")
                if table == "images":
                    spool.add(fields.identifier(row.get("id"), "id"), {"image": row})
                elif table != "annotations":
                    lookups[table][fields.identifier(row.get("id"), "id")] = row
                elif any(key in row for key in _OTHER_TASKS):
                    return False
                else:
                    wanted = {key: row.get(key) for key in _KEPT} | {"outline": _outline(row)}
                    spool.add(fields.identifier(row.get("image_id"), "image_id"), wanted, rank=1)
            except ItemError as error:
                yield Skipped("photo", f"{file.name} {table} entry {position}", error.reason, error.detail)
        classes = tuple(sorted(set(_classes(lookups["categories"]))))
        for id, group in spool.groups():
            try:
                yield _annotation(id, group, lookups["categories"], lookups["licenses"], classes)
            except ItemError as error:
                yield Skipped("photo", id, error.reason, error.detail)
    return True


def _rows(file: SourceFile) -> Iterator[tuple[str, int, object]]:
    with open_json(file) as document:
        for key in document.entries():
            table = (key or "").strip().lower()
            if not document.at_container:
                continue
            for position, _ in enumerate(document.entries(), 1):
                row = document.value()
                if table in COCO_TABLES:
                    yield table, position, row
        document.finish()


def _classes(categories: RowsById) -> Iterator[str]:
    """A category that has no name spoils only the photos that use it."""
    for category in categories.values():
        with suppress(ItemError):
            yield fields.phrase(category.get("name"), "the name of a category")


def _annotation(
    id: str, group: Iterator[Record], categories: RowsById, licences: RowsById, classes: tuple[str, ...]
) -> Annotation:
    first = next(group)
    if "image" not in first:
        raise ItemError(fields.BROKEN, "it has annotations, but is not among the images")
    image = fields.record(first["image"], "the image")
    things = (_thing(row, categories) for row in group if "image" not in row)
    licence, is_partial = _licence(image.get("license"), licences), any(key in image for key in _PARTLY_MARKED)
    return assemble(id, image, things, licence=licence, classes=None if is_partial else classes)


def _outline(row: Record) -> list[list[int]]:
    """The polygons of an annotation. A mask in run lengths, or anything else, is no fault: the box then serves."""
    polygons, area = row.get("segmentation"), row.get("area")
    if not isinstance(polygons, list) or (isinstance(area, int | float) and area < _MIN_OUTLINED_AREA):
        return []
    try:
        points = msgspec.convert(polygons, list[list[_Coordinate]], strict=False)
    except msgspec.ValidationError:
        return []
    return [list(map(round, polygon)) for polygon in points if len(polygon) >= 6 and len(polygon) % 2 == 0]


def _thing(row: Record, categories: RowsById) -> Thing:
    id = fields.thing_id(row["id"], "an annotation's id")
    what = f"annotation {id}"
    category = fields.identifier(row["category_id"], f"category_id of {what}")
    if category not in categories:
        raise ItemError(fields.BROKEN, f"{what} has category {category}, which is not among the categories")
    if not isinstance(row["bbox"], list):
        raise fields.broken(f"bbox of {what}", "a list of four numbers", row["bbox"])
    attributes = row["attributes"] if isinstance(row["attributes"], dict) else {}
    text = None if row["legibility"] == "illegible" else attributes.get("text", row["utf8_string"])
    return Thing(
        id=id,
        name=fields.phrase(categories[category].get("name"), f"the name of category {category}"),
        box=fields.box(row["bbox"], what, fields.rotation(row, what)),
        crowd=fields.flag(row["iscrowd"], f"iscrowd of {what}"),
        text=writing(text),
        outline=cast("list[list[int]]", row["outline"]),
    )


def _licence(id: object, licences: RowsById) -> str | None:
    """Returns a name such as "CC BY-NC 2.0". COCO's names leave out the version, which only the URL gives."""
    if fields.is_blank(id):
        return None
    licence = licences.get(fields.identifier(id, "license"), {})
    url = fields.text(licence.get("url"))
    if match := _CREATIVE_COMMONS.search(url or ""):
        return f"CC {match[1].upper()} {match[2]}"
    return fields.text(licence.get("name")) or url
