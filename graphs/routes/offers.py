"""This module finds what a photo offers to a weave: ways for a route to end in it, and ways to describe its things."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from hopweave.errors import ItemError
from hopweave.graphs import lexicon
from hopweave.graphs.geometry import PLACES
from hopweave.graphs.routes.pointing import point_among
from hopweave.graphs.routes.sights import ANYTHING, COUNT_OF, EXCLUSIVE, RANKS, SHOWS, Sights, photo_node
from hopweave.graphs.weaving.offers import Finish, asks_name, look_for
from hopweave.graphs.weaving.scene import Scene
from hopweave.records import Description, Fact, KindName, Node, Operation, Sight

USUAL_KINDS: Mapping[KindName, float] = {
    "attribute": 10,
    "relation": 8,
    "count": 4,
    "text": 4,
    "compare": 4,
    "place": 1.5,
}
SHOWN = {name: Operation(op="follow", predicate=SHOWS, type=name) for name in ("animal", "vehicle", "equipment")}
"""The looks that ask a photo for its subject. Of other types, a photo has more things than annotators mark."""
COUNTED = ("person", "animal", "vehicle")
TOLD_APART = ("person", "animal", "vehicle")
"""The types that a description may use with no image number: "the red vehicle", "the person in the blue shirt"."""
NAMING = Finish(None, "name")
_NAMED_BY_TYPE = ("animal", "vehicle", "appliance", "food")
_READ = (*lexicon.VALUES, lexicon.TEXT, "position")
_RELATIONS = tuple(dict.fromkeys(lexicon.RELATIONS.values()))


class RouteEnding(NamedTuple):
    """An end of a route. The text points at `anchor`, by its name or else by a `description`."""

    anchor: Node
    answer: str
    facts: tuple[Fact, ...]
    """What is seen on the way from the anchor."""
    description: Description | None = None
    """It lacks the image's number, which the photo gets when it joins a world."""


@dataclass(slots=True, eq=False)
class RouteOffer:
    scene: Scene
    sights: Sights
    endings: dict[Finish, list[RouteEnding]]
    marks: dict[str, tuple[Node, Sight] | None]
    """By type: the photo's one thing of it, with what sets it apart. None if it may have things that nothing would."""

    def __bool__(self) -> bool:
        return bool(self.endings or self.sights.subjects)


def kind_of_reading(attribute: str) -> KindName:
    """The kind of a question that ends by reading an attribute, or the name of what it has come to."""
    if attribute in PLACES:
        return "place"
    if attribute.startswith(COUNT_OF):
        return "count"
    return "relation" if attribute == "name" else "text" if attribute == "text" else "attribute"


def weights_of(wanted: Mapping[KindName, float]) -> Mapping[KindName, float]:
    """The kinds to ask of photos, with their weights. If none of those that they offer is wanted, all are asked."""
    return {name: weight for name, weight in wanted.items() if weight and name in USUAL_KINDS} or USUAL_KINDS


def survey(scene: Scene, kinds: Mapping[KindName, float]) -> RouteOffer:
    """Finds what a photo offers to questions of the wanted kinds."""
    sights = Sights(scene.view, photo_node(scene.view), scene.facts)
    endings: dict[Finish, list[RouteEnding]] = {}
    for finish, ending in (*_in_things(sights), *_unnamed(sights), *endings_of_photo(sights)):
        if kind_of_reading(finish.attribute) in kinds or ("compare" in kinds and finish == Finish(None, "color")):
            endings.setdefault(finish, []).append(ending)
    return RouteOffer(scene, sights, endings, dict(_marks(sights)))


def endings_at(sights: Sights, thing: Node) -> Iterator[tuple[Finish, RouteEnding]]:
    """What can be asked once a reader knows which thing is meant."""
    for attribute in _READ:
        if fact := sights.value(thing, attribute):
            yield Finish(None, attribute), RouteEnding(thing, str(fact.value), (fact,))
    for predicate in _RELATIONS:
        for target, link in sights.related(thing, predicate):
            look = look_for(sights.view, predicate, False, target)
            if look and asks_name(sights.view, look, target):
                yield Finish(look, "name"), RouteEnding(thing, target.name, (link,))
            if target.type == "top" and (fact := sights.value(target, "color")):
                yield Finish(look, "color"), RouteEnding(thing, str(fact.value), (link, fact))


def endings_of_photo(sights: Sights) -> Iterator[tuple[Finish, RouteEnding]]:
    """What can be asked once a reader knows which photo is meant."""
    for type_name, look in SHOWN.items():
        if thing := sights.sole(type_name):
            yield Finish(look, "name"), RouteEnding(sights.photo, thing.name, (shown := sights.showing(thing),))
            if thing.id in sights.view.nameable and (fact := sights.value(thing, "color")):
                yield Finish(look, "color"), RouteEnding(sights.photo, str(fact.value), (shown, fact))
    for noun in COUNTED if sights.view.image.complete else ():
        if fact := sights.count(noun):
            yield Finish(None, fact.predicate), RouteEnding(sights.photo, str(fact.value), (fact,))


def _in_things(sights: Sights) -> Iterator[tuple[Finish, RouteEnding]]:
    view = sights.view
    for thing in view.prominent:
        if thing.id in view.nameable:
            yield from endings_at(sights, thing)
        # A second look asks for a thing by its name alone, so it could not confirm what a model says of a namesake.
        elif thing.type not in lexicon.WORN_TYPES and not view.image.annotator:
            yield from _among_namesakes(sights, thing)


def _unnamed(sights: Sights) -> Iterator[tuple[Finish, RouteEnding]]:
    """The things that a text can point at without saying what they are, so that a question can ask."""
    view, related = sights.view, set()
    for holder in view.nameable.values():
        for predicate in _RELATIONS:
            for thing, _ in sights.related(holder, predicate):
                if (look := look_for(view, predicate, False, thing)) and asks_name(view, look, thing):
                    related.add(thing.id)
                    sight = Sight(relation=predicate, inverse=True, name=holder.name)
                    yield NAMING, RouteEnding(thing, thing.name, (), Description(noun=ANYTHING, look=(sight,)))
    for thing in sights.subjects.values():
        if (
            thing.id not in related
            and thing.type in _NAMED_BY_TYPE
            and sights.meant_by(thing.type) == [sights.sole(thing.type)]
        ):
            yield NAMING, RouteEnding(thing, thing.name, (), Description(noun=thing.type, look=()))


def _among_namesakes(sights: Sights, thing: Node) -> Iterator[tuple[Finish, RouteEnding]]:
    """The endings at a thing that takes a description to find, and whose namesakes give other answers."""
    if not (own := dict(endings_at(sights, thing))):
        return
    peers = sights.meant_by(thing.name)
    theirs = [dict(endings_at(sights, peer)) for peer in peers if peer is not thing]
    for finish, ending in own.items():
        answers = [one[finish].answer for one in theirs if finish in one]
        if answers and not any(lexicon.alike(answer, ending.answer) for answer in answers):
            for sight in (*sights_of(sights, thing), *(Sight(attribute=a, value=v) for a in RANKS for v in RANKS[a])):
                with suppress(ItemError):
                    pointed = point_among([(sights, peer, peers) for peer in peers], (sight,))
                    if pointed.thing is thing and not any(fact in ending.facts for fact in pointed.facts):
                        yield finish, ending._replace(description=Description(noun=thing.name, look=(sight,)))
                        break


def sights_of(sights: Sights, thing: Node) -> Iterator[Sight]:
    """What might set a thing apart, the most telling first."""
    for garment, _ in sights.related(thing, "wearing"):
        if garment.type == "top" and (fact := sights.value(garment, "color")):
            yield Sight(relation="wearing", name=garment.name, attribute="color", value=fact.value)
    for attribute in EXCLUSIVE:
        if fact := sights.value(thing, attribute):
            yield Sight(attribute=attribute, value=fact.value)
    for predicate in ("holding", "riding") if thing.type == "person" else ():
        for target, _ in sights.related(thing, predicate):
            if sights.view.plainly_named(target):
                yield Sight(relation=predicate, name=target.name)


def _marks(sights: Sights) -> Iterator[tuple[str, tuple[Node, Sight] | None]]:
    for type_name in TOLD_APART:
        if things := sights.meant_by(type_name):
            is_alone = len(things) == 1 and things[0].id in sights.view.nameable
            colours = (
                (one for one in sights_of(sights, things[0]) if one.attribute == "color") if is_alone else iter(())
            )
            sight = next(colours, None)
            yield type_name, (things[0], sight) if sight else None
        elif not sights.lacks(type_name):
            yield type_name, None
