"""This module holds what the readers of annotations in JSON share, which is how a file shows its format."""

from collections.abc import Iterable, Sequence
from itertools import islice

from hopweave.items import Annotation
from hopweave.sources.base import Files, Reader, SourceFile
from hopweave.sources.json_stream import NotJsonError, open_json

COCO_TABLES = ("images", "annotations", "categories", "licenses")
# The files often disagree on an object's name or box. The first of these to describe it is believed.
VISUAL_GENOME_PARTS = ("objects", "attributes", "relationships")
# More than one, so that a broken first record does not hide the format.
_ENTRIES_TO_DETECT = 50


class JsonReader(Reader[Annotation]):
    """A reader of annotations in JSON takes all the files of its format as one group."""

    domain = "natural"

    def find(self, names: Sequence[str], files: Files) -> Iterable[Sequence[str]]:
        own = []
        for name in names:
            try:
                own += [name] if _format_of(files[name]) == self.name else []
            except NotJsonError:
                # A README beside the annotations is no fault. An empty relationships.json is.
                if len(names) == 1 or name.lower().endswith(".json"):
                    raise
        return [own] if own else []


def _format_of(file: SourceFile) -> str | None:
    """The formats are told apart together, because one of COCO's tables is too large to be tried as a scene graph."""
    with open_json(file) as document:
        for key in islice(document.entries(), _ENTRIES_TO_DETECT):
            if key is not None and key.strip().lower() in COCO_TABLES:
                return "coco"
            if not isinstance(value := document.value(), dict):
                continue
            if key is not None and "objects" in value:
                return "gqa"
            describes = not value.keys().isdisjoint(VISUAL_GENOME_PARTS) or value.keys() >= {"width", "height"}
            if key is None and describes and not value.keys().isdisjoint(("image_id", "id")):
                return "visual_genome"
    return None
