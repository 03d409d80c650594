"""This module reads GQA scene graphs, which are one JSON object that maps each photo's id to its graph."""

from collections.abc import Iterator, Sequence

from hopweave.errors import ItemError
from hopweave.items import Annotation
from hopweave.sources import fields
from hopweave.sources.base import Files, Skipped
from hopweave.sources.json_stream import records
from hopweave.sources.photos.base import JsonReader
from hopweave.sources.photos.scene import Triple, assemble, read_thing


class GqaReader(JsonReader):
    name, version = "gqa", 2

    def read(self, names: Sequence[str], files: Files) -> Iterator[Annotation | Skipped]:
        """Yields each photo of each file, in the order of the files."""
        for file in (files[name] for name in names):
            for position, (key, graph) in enumerate(records(file), 1):
                id = f"{file.name} entry {position}"
                try:
                    id = fields.identifier(key, "the photo's id")
                    yield _annotation(id, fields.record(graph, "the scene graph"))
                except ItemError as error:
                    yield Skipped("photo", id, error.reason, error.detail)


def _annotation(id: str, graph: fields.Record) -> Annotation:
    things = []
    triples: list[Triple] = []
    for key, entry in fields.members(graph.get("objects"), "objects"):
        subject = fields.thing_id(entry.get("object_id", entry.get("id", key)), "an object's id")
        things.append(read_thing(subject, entry))
        for _, relation in fields.members(entry.get("relations"), f"the relations of object {subject}"):
            predicate = fields.phrase(relation.get("name"), f"the name of a relation of object {subject}")
            target = fields.thing_id(relation.get("object"), f"the object of a relation of object {subject}")
            triples.append((subject, predicate, target))
    return assemble(id, graph, things, triples)
