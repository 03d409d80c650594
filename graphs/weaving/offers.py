"""This module finds what a scene offers to a weave: ways for a chain to end in it, or to pass through it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple

from hopweave.graphs import geometry, lexicon
from hopweave.graphs.view import View
from hopweave.graphs.weaving.scene import Scene
from hopweave.records import Node, Operation

DIRECTIONS = [(predicate, inverse) for predicate in geometry.SPATIAL for inverse in (False, True)]
_TYPED_LOOKS = {
    type_name: [Operation(op="follow", predicate=p, inverse=inverse, type=type_name) for p, inverse in DIRECTIONS]
    for type_name in lexicon.TYPE_NOUNS
    if type_name not in lexicon.WORN_TYPES
}
BRIDGE_LOOKS = [Operation(op="follow", predicate=p, inverse=inverse, mentioned=True) for p, inverse in DIRECTIONS]


class Finish(NamedTuple):
    """How a chain ends once the text has led to a pictured thing: perhaps a look, and then a read."""

    look: Operation | None
    attribute: str


@dataclass(frozen=True, slots=True)
class Ending:
    """An end of a chain. The text points at `anchor`; the answer is read from `thing`, which may be the same."""

    anchor: Node
    thing: Node
    answer: str


@dataclass(frozen=True, slots=True)
class Bridge:
    """A visual hop within a chain, from `source` to `target` and not to `decoy`. The text goes on from both."""

    source: Node
    target: Node
    decoy: Node


@dataclass(slots=True)
class Offer:
    """A scene with its endings and bridges. Those under one key can stand in parallel chains."""

    scene: Scene
    endings: dict[Finish, list[Ending]]
    bridges: dict[Operation, list[Bridge]]

    def __bool__(self) -> bool:
        return bool(self.endings or self.bridges)


def look_for(view: View, predicate: str, inverse: bool, target: Node) -> Operation | None:
    """The hop by which a question can end on `target`, if that relation can be asked in plain words."""
    if predicate in geometry.SPATIAL:
        return (
            _TYPED_LOOKS[target.type][DIRECTIONS.index((predicate, inverse))] if target.type in _TYPED_LOOKS else None
        )
    if inverse or predicate not in view.relations:
        return None
    if predicate != "wearing":
        return Operation(op="follow", predicate=predicate) if target.type != lexicon.UNKNOWN_TYPE else None
    worn = target.type in lexicon.WORN_TYPES and target.type in lexicon.TYPE_NOUNS
    return Operation(op="follow", predicate=predicate, type=target.type) if worn else None


def asks_name(view: View, look: Operation, thing: Node) -> bool:
    """Tells whether a thing's name is a fair answer. People and clothes have too many, unless the text names them."""
    # What lies above what is common sense: the helmet is above the skateboard without a look.
    plain = view.plainly_named(thing) and look.predicate != "above"
    return plain and (look.mentioned or (thing.type != "person" and look.predicate != "wearing"))


def survey(scene: Scene) -> Offer:
    """Finds all the endings and bridges of a scene."""
    values: dict[str, dict[str, list[str]]] = {}
    for fact in scene.facts:
        if fact.value is not None:
            values.setdefault(fact.subject, {}).setdefault(fact.predicate, []).append(fact.value)

    endings: dict[Finish, list[Ending]] = {}
    for anchor, look, thing in _ways_in(scene):
        known = values.get(thing.id, {})
        for kind, (value, *others) in known.items():
            if not others and scene.view.worth_asking(thing, kind, value) and not (look and kind in geometry.PLACES):
                # A look must find an answer that its image and its anchor don't give away.
                rivals = [v for node, kinds in values.items() if node != thing.id for v in kinds.get(kind, ())]
                early = value in values.get(anchor.id, {}).get(kind, ())
                if not look or (not early and 2 * (rivals.count(value) + 1) <= len(rivals) + 1):
                    endings.setdefault(Finish(look, kind), []).append(Ending(anchor, thing, value))
        if look and asks_name(scene.view, look, thing):
            endings.setdefault(Finish(look, "name"), []).append(Ending(anchor, thing, thing.name))
    return Offer(scene, endings, _bridges(scene))


def _ways_in(scene: Scene) -> Iterator[tuple[Node, Operation | None, Node]]:
    view = scene.view
    things = {thing.id: thing for thing in view.things}
    typed = [thing for thing in view.prominent if thing.type in _TYPED_LOOKS]
    for anchor in view.nameable.values():
        yield anchor, None, anchor
        for thing in typed:
            for spatial in _TYPED_LOOKS[thing.type]:
                if view.settles(anchor, spatial, thing):
                    yield anchor, spatial, thing
    relations = [fact for fact in scene.facts if fact.object is not None and fact.subject in view.nameable]
    for fact in relations:
        anchor, thing = things[fact.subject], things[str(fact.object)]
        look = look_for(view, fact.predicate, False, thing)
        if look and anchor.type == "person" and view.settles(anchor, look, thing):
            same = [f for f in relations if (f.subject, f.predicate) == (fact.subject, fact.predicate)]
            if sum(look.type in (None, things[str(f.object)].type) for f in same) == 1:
                yield anchor, look, thing


def _bridges(scene: Scene) -> dict[Operation, list[Bridge]]:
    view = scene.view
    bridges: dict[Operation, list[Bridge]] = {}
    things = list(view.nameable.values())
    if len(things) < 3:
        return bridges
    for source, target in permutations(things, 2):
        for look in BRIDGE_LOOKS:
            if view.clearly(source, look, target):
                for decoy in things:
                    if decoy is not source and not view.possibly(source, look, decoy):
                        bridges.setdefault(look, []).append(Bridge(source, target, decoy))
    return bridges
