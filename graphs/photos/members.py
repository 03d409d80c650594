"""This module chooses what the documents speak of, and which things are kept for questions to describe.

A look that used the documents' words could be followed without seeing the photo, so those of one look are spared.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from msgspec.structs import replace

from hopweave.graphs.graph import Graph, Picture
from hopweave.graphs.photos.pointers import Album, Pointer, scene_of
from hopweave.graphs.photos.rivals import RivalIndex
from hopweave.graphs.routes.sights import PHOTOGRAPH, SHOWS, photo_node
from hopweave.graphs.sampling.describing import PLAIN_KINDS, descriptions_by_rank
from hopweave.graphs.weaving.scene import Scene
from hopweave.records import Fact, Node, Origin, Split, World

MOST_MEMBERS = 2
"""Of one photo's things."""
_LOOKS_TRIED = 24
_LEAST_AREA = 0.02
"""The share of its photo that a thing must fill if its attribute is to be the answer."""
_NO_NOUN = frozenset(("person", "food", "structure", "headwear", "footwear", "legwear"))
"""The types of what a question could not call an object, an animal or a garment."""


@dataclass(frozen=True, slots=True)
class Member:
    """A photo or a thing that a document can point at. A thing `shows` the attributes that can be asked of it."""

    pointer: Pointer
    photo: str
    split: Split
    shows: frozenset[str]
    findable: bool
    """Whether it is a photo that a look can find."""
    scene: str = ""
    """The sort of scene, if it is a photo."""

    @property
    def id(self) -> str:
        return self.pointer.thing.id


def bare_entry(scene: Scene, domain: str) -> World:
    """A photo with all of its things, and no text."""
    image = scene.view.image
    whole = _whole(scene)
    things = [replace(thing, image=1) for thing in (*scene.view.things, whole)]
    origin: Origin = "model" if image.annotator else "source"
    shows = [
        Fact(
            id=f"{thing.id}-{SHOWS}", subject=whole.id, predicate=SHOWS, object=thing.id, seen_in="image", origin=origin
        )
        for thing in scene.view.things
        if scene.view.visible(thing)
    ]
    return World(
        id=image.id,
        domain=domain,
        split=scene.photo.split,
        images=[image],
        passages=[],
        nodes=things,
        facts=[*scene.facts, *shows],
    )


def choose_members(scenes: Sequence[Scene], domain: str, seed: int) -> Iterator[Member]:
    """Each photo that a document can point at, and those of its things that have an attribute to ask for."""
    album, graph = Album(scene.view for scene in scenes), Graph(bare_entry(scene, domain) for scene in scenes)
    pictures = {picture.image.id: picture for picture in graph.pictures}
    rivals = RivalIndex(graph, (pictures[one.photo.image_id] for one in scenes if album.point(one, _whole(one))))
    for scene in scenes:
        id, split, whole = scene.photo.image_id, scene.photo.split, _whole(scene)
        shows = {id: _shown(scene, thing) for id, thing in scene.view.nameable.items()}
        things = [thing for thing in scene.view.nameable.values() if shows[thing.id] and album.point(scene, thing)]
        spared = next(
            (
                names
                for thing in [*things, whole]
                for names in _looks_beside(thing, pictures[id], graph, rivals, seed)
                if album.point(scene, thing, names) and album.point(scene, whole, names)
            ),
            [],
        )
        if pointer := album.point(scene, whole, spared):
            yield Member(pointer, id, split, frozenset(), bool(spared), scene_of(scene.view.things))
        pointers = [pointer for thing in things if (pointer := album.point(scene, thing, spared))]
        for pointer in pointers[:MOST_MEMBERS]:
            yield Member(pointer, id, split, shows[pointer.thing.id], findable=False)


def _whole(scene: Scene) -> Node:
    """In a corpus, the photo as a whole is one of its things, so a look finds it as it would find any other."""
    return replace(photo_node(scene.view), type=PHOTOGRAPH)


def _looks_beside(thing: Node, picture: Picture, graph: Graph, rivals: RivalIndex, seed: int) -> Iterator[list[str]]:
    """The names in each look that finds the photo without the thing."""
    rest = Picture(picture.image, picture.entry, [other for other in picture.things if other.id != thing.id])
    looks = islice(chain.from_iterable(descriptions_by_rank(graph, rest, seed, rivals)), _LOOKS_TRIED)
    return ([str(sight.name) for sight in look] for look in looks)


def _shown(scene: Scene, thing: Node) -> frozenset[str]:
    if thing.type in _NO_NOUN or scene.view.area(thing) < _LEAST_AREA:
        return frozenset()
    known = [(fact.predicate, str(fact.value)) for fact in scene.facts if fact.subject == thing.id]
    kinds = [kind for kind, _ in known]
    return frozenset(
        kind
        for kind, value in known
        if kind in PLAIN_KINDS and kinds.count(kind) == 1 and scene.view.worth_asking(thing, kind, value)
    )
