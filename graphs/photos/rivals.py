"""This module finds the photos that a description might fit, given that annotators mark only some of their things."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from hopweave.graphs import lexicon
from hopweave.graphs.descriptions import DescriptionIndex
from hopweave.graphs.graph import Graph, Picture
from hopweave.graphs.photos.pointers import SCENERY, scene_of
from hopweave.graphs.routes.sights import PHOTOGRAPH
from hopweave.graphs.routes.subjects import contents_of, signs_of
from hopweave.records import Sight


class RivalIndex:
    """This is stricter than the proof, for which a photo lacks whatever its annotation leaves out.

    It holds the photos that would give a second answer. Unless they are given, those are the ones with a document.
    """

    def __init__(self, graph: Graph, pictures: Iterable[Picture] | None = None) -> None:
        descriptions = graph.index(DescriptionIndex)
        if pictures is None:
            pictures = (graph.picture_of[id] for id in graph.mentioned if graph.nodes[id].type == PHOTOGRAPH)
        self._having: defaultdict[str, set[Picture]] = defaultdict(set)
        self._scenes: defaultdict[str, set[Picture]] = defaultdict(set)
        for picture in pictures:
            self._scenes[scene_of(picture.things)].add(picture)
            for word in contents_of(picture.view):
                self._having[word].add(picture)
        self._marked = cache(lambda sight: descriptions.possible([sight]))
        self._might_show = cache(self._find_showing)

    def is_alone(self, picture: Picture, look: Sequence[Sight]) -> bool:
        """Whether no other photo of a like scene would fit if its annotators had missed one part of the look."""
        alike = self._scenes[scene_of(node for node in picture.entry.nodes if node.box)]
        for missed in look:
            # Scenery may be anywhere.
            unsure = [] if missed.name in SCENERY else [self._might_show(missed)]
            parts = [alike, *unsure, *(self._marked(sight) for sight in look if sight != missed)]
            if any(other.image.id != picture.image.id for other in set.intersection(*sorted(parts, key=len))):
                return False
        return True

    def _find_showing(self, sight: Sight) -> set[Picture]:
        """The photos that do not surely lack a thing, or have it in another colour. Clothes may be on anyone."""
        own, company = signs_of(str(sight.name))
        is_worn = lexicon.sense(str(sight.name)).type in lexicon.WORN_TYPES
        words = own | company | ({"person"} if is_worn else set())
        pictures = set[Picture]().union(*(self._having.get(word, ()) for word in words))
        return pictures - (self._marked(Sight(name=sight.name)) - self._marked(sight))
