"""This module indexes a world of photos by what its descriptions point at, and by what its text gives away."""

from collections.abc import Iterable
from functools import cached_property

from hopweave.errors import ItemError
from hopweave.graphs import lexicon
from hopweave.graphs.graph import Graph
from hopweave.graphs.routes.pointing import Pointed, point, point_among
from hopweave.graphs.routes.sights import ANYTHING, Sights
from hopweave.graphs.words import term, words
from hopweave.records import Description, Fact, Node, Operation


class RouteIndex:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        seen: dict[int | None, list[Fact]] = {}
        for fact in graph.world.facts:
            if fact.seen_in == "image":
                seen.setdefault(graph.nodes[fact.subject].image, []).append(fact)
        self.photos = [
            Sights(picture.view, picture.node, seen.get(picture.node.image, ()))
            for picture in graph.pictures
            if picture.node
        ]
        self._by_image = {sights.photo.image: sights for sights in self.photos}
        self._facts = {fact.id: fact for facts in seen.values() for fact in facts}
        self._pointed: dict[Description | Operation, Pointed] = {}

    def sights(self, node: Node) -> Sights:
        """What is known of the photo that a node is in."""
        if node.image not in self._by_image:
            raise ItemError("broken program", f"{node.name} is in no photo that can be described")
        return self._by_image[node.image]

    def described(self, description: Description) -> Pointed:
        if description not in self._pointed:
            self._pointed[description] = self._listed(point(description, self.photos))
        return self._pointed[description]

    def picked(self, pick: Operation) -> Pointed:
        """What a `pick` points at. With a predicate, the text itself lists the candidates, so none can be missing."""
        if pick not in self._pointed:
            if pick.predicate:
                things = (self._graph.nodes[id] for id in self._graph.edges.get((pick.predicate, True), ()))
                pointed = self._listed(point_among([(self.sights(one), one, ()) for one in things], pick.look))
            else:
                pointed = self.described(description_of(pick))
            self._pointed[pick] = pointed
        return self._pointed[pick]

    def is_told(self, name: str, image: int | None) -> bool:
        """Whether a reader of the text knows that an image has a thing of this name."""
        return is_among(name, self._told.get(image, set()) - lexicon.TYPE_NOUNS.keys())

    def is_hinted(self, name: str, image: int | None) -> bool:
        """Whether the text would lead a reader to look for it there, as "the animal in image 2" does for a giraffe."""
        return is_among(name, self._told.get(image, ()))

    def is_mentioned(self, name: str) -> bool:
        """Whether any passage has the name, whichever image it speaks of."""
        return term(name) in self._text

    def check_listed(self, facts: Iterable[Fact]) -> None:
        """Raises ItemError unless the world lists what has been derived from its boxes, since a step will cite it."""
        for fact in facts:
            if self._facts.get(fact.id) != fact:
                raise ItemError("doubtful look", f"the world does not list fact {fact.id} as its boxes give it")

    def _listed(self, pointed: Pointed) -> Pointed:
        self.check_listed(pointed.facts)
        return pointed

    @cached_property
    def _text(self) -> str:
        return words(" ".join(passage.text for passage in self._graph.world.passages))

    @cached_property
    def _told(self) -> dict[int | None, set[str]]:
        told: dict[int | None, set[str]] = {}
        for fact in self._graph.world.facts:
            if fact.seen_in == "text" and fact.object:
                thing = self._graph.nodes[fact.object]
                told.setdefault(thing.image, set()).update(names_told(thing, fact.description))
        return told


def names_told(thing: Node, description: Description | None) -> list[str]:
    """The names and types that a passage ties to an image's number, when it points at a thing in it."""
    if description is None:
        return [thing.name]
    return [description.noun, *(sight.name for sight in description.look if sight.name)] if description.image else []


def is_among(name: str, names: Iterable[str]) -> bool:
    sense = lexicon.sense(name)
    return any(other == sense.type or lexicon.confusable(sense, lexicon.sense(other)) for other in names)


def description_of(pick: Operation) -> Description:
    return Description(noun=pick.type or ANYTHING, image=pick.image, look=pick.look)


def takes_a_look(fact: Fact) -> bool:
    """Whether a passage leaves open which thing it means. "The animal in image 2" leaves open only what that is."""
    return bool(fact.description and fact.description.look)
