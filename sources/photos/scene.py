"""This module assembles and checks a scene graph, whichever reader found its parts."""

from collections.abc import Iterable

from hopweave.errors import ItemError
from hopweave.items import Annotation, Thing, ThingRelation
from hopweave.sources import fields
from hopweave.sources.fields import Record
from hopweave.sources.printed import printed

MAX_OBJECTS = 1000

Triple = tuple[str, str, str]


def read_thing(id: str, entry: Record) -> Thing:
    """Reads an object as GQA and Visual Genome both write it."""
    what = f"object {id}"
    names = fields.phrases(entry.get("name"), f"the name of {what}")
    names += fields.phrases(entry.get("names"), f"the name of {what}")
    if not names:
        raise ItemError(fields.BROKEN, f"{what} has no name")
    return Thing(
        id=id,
        name=names[0],
        box=fields.box([entry.get(side) for side in "xywh"], what, fields.rotation(entry, what)),
        attributes=sorted(set(fields.phrases(entry.get("attributes"), f"an attribute of {what}"))),
        text=writing(entry.get("text")),
    )


def writing(value: object) -> str | None:
    """Reads what is written on a thing. Some tools mean a flag or a table by "text", which is passed over."""
    is_writing = isinstance(value, str | int) and not isinstance(value, bool)
    return (printed(str(value)) or None) if is_writing else None


def assemble(
    id: str,
    photo: Record,
    things: Iterable[Thing],
    triples: Iterable[Triple] = (),
    licence: str | None = None,
    classes: tuple[str, ...] | None = None,
) -> Annotation:
    """Makes a checked annotation, in an order that is not the file's. `photo` gives the size and the file name.

    Given `classes`, the annotation is complete for those.
    """
    by_id: dict[str, Thing] = {}
    for thing in things:
        if by_id.setdefault(thing.id, thing) != thing:
            raise ItemError(fields.BROKEN, f"two different objects have the id {thing.id}")
        if len(by_id) > MAX_OBJECTS:
            raise ItemError("too many objects", f"the limit is {MAX_OBJECTS:,} in one photo")
    if not by_id:
        raise ItemError("no objects", "nothing in the photo is annotated")

    relations = []
    for subject, predicate, target in sorted(set(triples)):
        for end in (subject, target):
            if end not in by_id:
                raise ItemError("dangling relation", f"in '{subject} {predicate} {target}' there is no object {end}")
        if subject != target:
            relations.append(ThingRelation(subject=subject, predicate=predicate, object=target))

    return Annotation(
        id=id,
        file=fields.text(photo.get("file_name")),
        width=fields.length(photo.get("width"), "the photo's width"),
        height=fields.length(photo.get("height"), "the photo's height"),
        licence=licence,
        things=[by_id[key] for key in sorted(by_id)],
        relations=relations,
        complete=classes is not None,
        classes=classes or (),
    )
