"""This module chooses which things of a photo the documents name, and which are kept for questions to describe.

A look that used the documents' words could be followed without seeing the photo, so those of one look are spared.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from hopweave.graphs import geometry
from hopweave.graphs.graph import Graph, Picture
from hopweave.graphs.photos.pointers import Album, Pointer
from hopweave.graphs.sampling.describing import PLAIN_KINDS, describe
from hopweave.graphs.view import box_of
from hopweave.graphs.weaving.scene import Scene
from hopweave.records import Node, Split, World

MOST_MEMBERS = 2
"""Of one photo."""


@dataclass(frozen=True, slots=True)
class Member:
    """A thing that a document can point at. It `shows` the attributes that can be asked of it."""

    pointer: Pointer
    photo: str
    split: Split
    shows: frozenset[str]
    findable: bool
    """Whether a look can find its photo."""

    @property
    def id(self) -> str:
        return self.pointer.thing.id


def bare_entry(scene: Scene, domain: str) -> World:
    """A photo with all of its things, and no text."""
    things, image = [replace(thing, image=1) for thing in scene.view.things], scene.view.image
    return World(
        id=image.id,
        domain=domain,
        split=scene.photo.split,
        images=[image],
        passages=[],
        nodes=things,
        facts=scene.facts,
    )


def choose_members(scenes: Sequence[Scene], domain: str, seed: int) -> Iterator[Member]:
    album, graph = Album(scene.view for scene in scenes), Graph(bare_entry(scene, domain) for scene in scenes)
    pictures = {picture.image.id: picture for picture in graph.pictures}
    for scene in scenes:
        shows = {id: _shown(scene, thing) for id, thing in scene.view.nameable.items()}
        things = sorted(scene.view.nameable.values(), key=lambda thing: not shows[thing.id])
        picture = pictures[scene.photo.image_id]
        spared = next(
            (
                names
                for thing in things
                for names in _looks_beside(thing, picture, graph, seed)
                if album.point(scene, thing, names)
            ),
            [],
        )
        pointers = [pointer for thing in things if (pointer := album.point(scene, thing, spared))]
        for pointer in pointers[:MOST_MEMBERS]:
            yield Member(pointer, scene.photo.image_id, scene.photo.split, shows[pointer.thing.id], bool(spared))


def _looks_beside(thing: Node, picture: Picture, graph: Graph, seed: int) -> Iterator[list[str]]:
    """The names in each look that finds the photo without the thing."""
    rest = Picture(picture.image, picture.entry, [other for other in picture.things if other.id != thing.id])
    return ([str(sight.name) for sight in look] for look in describe(graph, rest, seed))


def _shown(scene: Scene, thing: Node) -> frozenset[str]:
    known = [(fact.predicate, str(fact.value)) for fact in scene.facts if fact.subject == thing.id]
    kinds = [kind for kind, _ in known]
    # The frame may cut off the legs that show a pose.
    is_cut = geometry.edges_touched(box_of(thing), scene.view.image) > 0
    return frozenset(
        kind
        for kind, value in known
        if kind in PLAIN_KINDS and kinds.count(kind) == 1 and scene.view.worth_asking(thing, kind, value)
    ) - ({"pose"} if is_cut else set())
