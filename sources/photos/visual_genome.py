"""This module reads Visual Genome, which is lists of records that each tell something about one photo.

A record is known by its keys, not by the name of its file. So the combined scene graphs and the separate files of
objects, attributes, relationships and sizes are all read in one way, and may be mixed.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing

from hopweave.errors import ItemError
from hopweave.items import Annotation, Thing
from hopweave.sources import fields
from hopweave.sources.base import Files, Skipped
from hopweave.sources.fields import Record
from hopweave.sources.json_stream import records
from hopweave.sources.photos.base import VISUAL_GENOME_PARTS, JsonReader
from hopweave.sources.photos.scene import Triple, assemble, read_thing
from hopweave.sources.photos.spool import Spool


class VisualGenomeReader(JsonReader):
    name, version = "visual_genome", 2

    def read(self, names: Sequence[str], files: Files) -> Iterator[Annotation | Skipped]:
        """Yields each photo that any of the files mentions, in the order of their ids."""
        with closing(Spool()) as spool:
            for file in (files[name] for name in names):
                for position, (_, value) in enumerate(records(file), 1):
                    try:
                        record = fields.record(value, "the entry")
                        spool.add(fields.identifier(record.get("image_id", record.get("id")), "image_id"), record)
                    except ItemError as error:
                        yield Skipped("photo", f"{file.name} entry {position}", error.reason, error.detail)
            for id, group in spool.groups():
                try:
                    yield _annotation(id, group)
                except ItemError as error:
                    yield Skipped("photo", id, error.reason, error.detail)


def _annotation(id: str, group: Iterable[Record]) -> Annotation:
    size: Record = {}
    scene = _Scene()
    for record in group:
        if "width" in record:
            size = record
        for part in ("objects", "attributes"):
            for key, entry in fields.members(record.get(part), part):
                scene.add_object(entry, part, key)
        for _, relationship in fields.members(record.get("relationships"), "relationships"):
            scene.add_relationship(relationship)
    return assemble(id, size, scene.things(), scene.triples())


class _Scene:
    """This gathers every description of a photo's objects, and settles on one for each."""

    def __init__(self) -> None:
        self._descriptions: list[tuple[int, Thing]] = []
        self._triples: list[Triple] = []
        self._listed: set[str] = set()
        self._merged_into: dict[str, str] = {}

    def add_object(self, entry: Record, part: str, key: str | None = None) -> str:
        id = fields.thing_id(entry.get("object_id", entry.get("id", key)), "object_id")
        self._descriptions.append((VISUAL_GENOME_PARTS.index(part), read_thing(id, entry)))
        if part == "objects":
            self._listed.add(id)
        for value in fields.as_list(entry.get("merged_object_ids")):
            merged = fields.thing_id(value, f"a merged id of object {id}")
            self._merged_into[merged] = min(id, self._merged_into.get(merged, id))
        return id

    def add_relationship(self, entry: Record) -> None:
        predicate = fields.phrase(entry.get("predicate"), "the predicate of a relationship")
        self._triples.append((self._end(entry, "subject"), predicate, self._end(entry, "object")))

    def things(self) -> Iterable[Thing]:
        things: dict[str, Thing] = {}
        for _, described in sorted(self._descriptions, key=self._precedence):
            id = self._resolve(described.id)
            thing = things.setdefault(id, Thing(id=id, name=described.name, box=described.box))
            thing.attributes = sorted({*thing.attributes, *described.attributes})
            thing.text = thing.text or described.text
        return things.values()

    def triples(self) -> list[Triple]:
        return [(self._resolve(start), predicate, self._resolve(end)) for start, predicate, end in self._triples]

    def _end(self, relationship: Record, side: str) -> str:
        """The separate file describes both ends in full, often objects that are listed nowhere else."""
        end = relationship.get(side)
        if isinstance(end, dict):
            return self.add_object(end, "relationships")
        return fields.thing_id(relationship.get(f"{side}_id", end), f"the {side} of a relationship")

    def _resolve(self, id: str) -> str:
        return id if id in self._listed else self._merged_into.get(id, id)

    def _precedence(self, description: tuple[int, Thing]) -> tuple[object, ...]:
        """Ties go by content, so that the order in the file decides nothing."""
        rank, thing = description
        return self._resolve(thing.id) != thing.id, rank, thing.name, thing.box
