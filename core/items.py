"""This module defines the records that photo readers give to the pipeline. They are never published."""

from msgspec import Struct

from hopweave.records import Box, Origin, Split


class Thing(Struct, kw_only=True):
    """An annotated object. Its name and attributes are the source's words, in lower case with single spaces."""

    id: str
    name: str
    box: Box
    attributes: list[str] = []
    crowd: bool = False
    text: str | None = None
    """What is written on it, in the writing's own letter case."""
    outline: list[list[int]] = []
    """The polygons that it fills, each as x, y, x, y and so on. They serve to measure its colour, and are not kept."""
    measured_colour: str | None = None
    """The colour that its pixels show beyond doubt, if the source gives it none. The ingest stage sets it."""
    worn_by: str | None = None
    """The id of its wearer, if it is a top that no source marked. The ingest stage adds those of plain colour."""


class ThingRelation(Struct, kw_only=True):
    """An annotated relation between two things of one photo."""

    subject: str
    predicate: str
    object: str


class Annotation(Struct, kw_only=True):
    """A photo as its source describes it. `file` is its name in the media folder, if the source gives one."""

    id: str
    file: str | None = None
    width: int | None = None
    height: int | None = None
    licence: str | None = None
    things: list[Thing]
    relations: list[ThingRelation]
    origin: Origin = "source"
    complete: bool = False
    """Whether its annotators set out to mark every thing of each class that they knew, so that counts hold."""
    classes: tuple[str, ...] = ()
    """The classes that they knew, if the annotation is complete and its source lists them."""


class Photo(Struct, kw_only=True):
    """An ingested photo: stored at `path`, upright, with boxes that lie inside its real size."""

    id: str
    image_id: str
    path: str
    width: int
    height: int
    licence: str | None = None
    split: Split
    things: list[Thing]
    relations: list[ThingRelation]
    origin: Origin = "source"
    annotator: str | None = None
    """The model that finds its things, if its source has none. They are empty until the extract stage."""
    complete: bool = False
    classes: tuple[str, ...] = ()
