"""This module turns a photo's annotation into nodes and visual facts."""

from dataclasses import dataclass

from msgspec.structs import replace

from hopweave.graphs import geometry, lexicon
from hopweave.graphs.view import View, box_of
from hopweave.graphs.weaving.photo_view import PhotoView
from hopweave.graphs.weaving.statements import statements
from hopweave.items import Photo, Thing
from hopweave.records import Fact, Image, Node

SAME_OBJECT = 0.6
"""Two boxes that overlap this much, under names that could mean each other, are one object."""
SAME_OF_SEVERAL = 0.7
"""The same for things that stand in herds and heaps, where two may well overlap."""

_IN_GROUPS = ("person", "animal", "food", "tableware", *lexicon.WORN_TYPES)
_TIERS = ("single", "common", "other", "general")


@dataclass(slots=True)
class Scene:
    """A photo as a graph. Its nodes get their image number when it joins a world."""

    photo: Photo
    view: View
    facts: list[Fact]


def build_scene(photo: Photo) -> Scene:
    """The photo's things, with their attributes in canonical words, their positions and their relations."""
    image = Image(
        id=photo.image_id,
        path=photo.path,
        source=photo.id,
        licence=photo.licence,
        width=photo.width,
        height=photo.height,
        annotator=photo.annotator,
        complete=photo.complete,
        classes=photo.classes,
    )
    prefix = photo.image_id[:8]
    nodes = _merge(photo.things, prefix, are_distinct=photo.complete)
    view = PhotoView(image, list({node.id: node for node in nodes.values()}.values()))
    facts = [
        Fact(
            id=f"{prefix}-f{index}",
            subject=said.subject,
            predicate=said.predicate,
            object=said.object,
            value=said.value,
            seen_in="image",
            origin="detector" if said.is_measured else photo.origin,
        )
        for index, said in enumerate(statements(photo, nodes, view))
    ]
    return Scene(photo, view, facts)


def _merge(things: list[Thing], prefix: str, *, are_distinct: bool) -> dict[str, Node]:
    """The node of each thing, by the thing's id. Of two names for one object, the more specific stays."""
    named = [replace(thing, name=f"group of {thing.name}") if thing.crowd else thing for thing in things]
    nodes: dict[str, Node] = {}
    known: list[Node] = []
    for thing in sorted(named, key=lambda thing: _TIERS.index(lexicon.sense(thing.name).tier)):
        meaning = lexicon.sense(thing.name)
        node = Node(id=f"{prefix}-{len(nodes)}", name=thing.name, type=meaning.type, box=thing.box)
        if meaning.type != lexicon.UNKNOWN_TYPE and not are_distinct:
            # A plural or a group in the same box shows that the single name was one of several.
            if lexicon.individual(thing.name):
                node = next((other for other in known if _same_object(other, node)), node)
            known.append(node)
        nodes[thing.id] = node
    return nodes


def _same_object(a: Node, b: Node) -> bool:
    return (
        a.type == b.type
        and lexicon.confusable(lexicon.sense(a.name), lexicon.sense(b.name))
        and geometry.overlap(box_of(a), box_of(b)) >= (SAME_OF_SEVERAL if a.type in _IN_GROUPS else SAME_OBJECT)
    )
