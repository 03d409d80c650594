"""This module decides what a photo's annotation is trusted to state, and what follows from it beyond doubt."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from hopweave.graphs import geometry, lexicon
from hopweave.graphs.view import View, box_of
from hopweave.items import Photo
from hopweave.records import Box, Node

# Annotated directions compare the boxes' centres, however close. They are derived again, with a margin.
_DIRECTIONS = frozenset(("to the left of", "to the right of", "left of", "right of", "above", "below"))
_ON = frozenset(("on", "on top of", "atop", "sitting on", "lying on", "standing on", "resting on"))
_RIDDEN = frozenset(("horse", "pony", "elephant", "camel", "skateboard", "snowboard", "surfboard"))
_SPORTS = {
    ("riding", "skateboard"): "skateboarding",
    ("riding", "snowboard"): "snowboarding",
    ("riding", "bicycle"): "cycling",
    ("riding", "ski"): "skiing",
    ("on", "ski"): "skiing",
    ("swinging", "racket"): "playing tennis",
    ("swinging", "tennis racket"): "playing tennis",
    ("hitting", "tennis ball"): "playing tennis",
    ("swinging", "bat"): "playing baseball",
    ("swinging", "baseball bat"): "playing baseball",
    ("throwing", "baseball"): "playing baseball",
    ("throwing", "frisbee"): "playing frisbee",
    ("catching", "frisbee"): "playing frisbee",
}
_MOVES = frozenset(("walking", "running", "jumping"))


class Statement(NamedTuple):
    """A fact that has no id yet. It `is_measured` if it comes from the pixels, not from the annotation."""

    subject: str
    predicate: str
    object: str | None = None
    value: str | None = None
    is_measured: bool = False


def statements(photo: Photo, nodes: Mapping[str, Node], view: View) -> list[Statement]:
    """The attributes, places and relations of a photo's things. `nodes` has the node of each, by the thing's id."""
    relations = list(_relations(photo, nodes))
    found = (*_attributes(photo, nodes), *_places(view), *relations, *_worn(view, relations))
    return list(dict.fromkeys(found))


def _attributes(photo: Photo, nodes: Mapping[str, Node]) -> Iterator[Statement]:
    stated: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
    measured: defaultdict[str, set[str]] = defaultdict(set)
    for thing in photo.things:
        id = nodes[thing.id].id
        stated[id] += [lexicon.ATTRIBUTES[word] for word in thing.attributes if word in lexicon.ATTRIBUTES]
        if thing.text:
            stated[id].append((lexicon.TEXT, thing.text))
        if thing.measured_colour:
            measured[id].add(thing.measured_colour)
    for relation in photo.relations:
        subject = nodes[relation.subject]
        stated[subject.id] += _doing(subject, relation.predicate, nodes[relation.object])
    for node in {node.id: node for node in nodes.values()}.values():
        pairs = stated[node.id]
        values = {value for _, value in pairs}
        yield from (Statement(node.id, kind, value=value) for kind, value in pairs if _holds(node, kind, value, values))
        if len(measured[node.id]) == 1 and all(kind != "color" for kind, _ in pairs):
            yield Statement(node.id, "color", value=measured[node.id].pop(), is_measured=True)


def _doing(subject: Node, predicate: str, target: Node) -> Iterator[tuple[str, str]]:
    """The pose or activity that a relation tells, as "sitting on", "grazing in" and "riding a skateboard" do."""
    doing = lexicon.ATTRIBUTES.get(predicate.split(" ")[0])
    alive = subject.type == "animal" or (subject.type == "person" and predicate != "flying")  # a kite
    if doing and doing[0] in ("pose", "activity") and alive:
        yield doing
    if subject.type == "person":
        lemma = lexicon.sense(target.name).lemma
        if sport := _SPORTS.get((predicate, lemma)) or _SPORTS.get((_predicate(subject, predicate, target), lemma)):
            yield "activity", sport


def _holds(node: Node, kind: str, value: str, values: set[str]) -> bool:
    """Whether a reader would give this value, for a thing that is said to have all the `values`."""
    in_sport = not values.isdisjoint(_SPORTS.values())
    if value == "standing":
        return not in_sport and values.isdisjoint(_MOVES)
    return not (in_sport and value in _MOVES)


def _places(view: View) -> Iterator[Statement]:
    for node in view.nameable.values():
        for kind in geometry.PLACES:
            if node.type != lexicon.SURFACE and (place := geometry.place(box_of(node), kind, view.image)):
                yield Statement(node.id, kind, value=place)


def _relations(photo: Photo, nodes: Mapping[str, Node]) -> Iterator[Statement]:
    for relation in photo.relations:
        subject, target = nodes[relation.subject], nodes[relation.object]
        if relation.predicate not in _DIRECTIONS and subject is not target:
            yield Statement(subject.id, _predicate(subject, relation.predicate, target), target.id)


def _predicate(subject: Node, annotated: str, target: Node) -> str:
    """The relation in canonical words. Annotators say "on" of a rider, and "sitting on" of a cup."""
    predicate = lexicon.RELATIONS.get(annotated, annotated)
    if subject.type == "person":
        if predicate in ("in", "has", "with") and target.type in lexicon.WORN_TYPES:
            return "wearing" if geometry.inside(box_of(target), box_of(subject)) > 0.7 else predicate
        is_ridden = target.name in _RIDDEN and predicate in ("on", "on top of")
        return "riding" if is_ridden and geometry.bears(box_of(target), box_of(subject)) else predicate
    if predicate in _ON and subject.type in lexicon.PORTABLE_TYPES:
        # Food is seldom on the bare table, whatever its annotation leaves out.
        bears = target.type == ("tableware" if subject.type in ("food", "utensil") else "furniture")
        return "resting on" if bears and geometry.bears(box_of(target), box_of(subject)) else "on"
    return predicate


def _worn(view: View, relations: Sequence[Statement]) -> Iterator[Statement]:
    """Who wears the clothes that no relation speaks of, where they lie on one person and touch no other."""
    people = [thing for thing in view.things if thing.type == "person"]
    related = {end for relation in relations for end in (relation.subject, relation.object)}
    for thing in view.things:
        if thing.type in ("top", "legwear") and thing.id not in related:
            box = box_of(thing)
            near = [person for person in people if geometry.inside(box, box_of(person)) > 0.2]
            if len(near) == 1 and lexicon.individual(near[0].name) and _clothes(box, box_of(near[0])):
                yield Statement(near[0].id, "wearing", thing.id)


def _clothes(box: Box, person: Box) -> bool:
    """What covers little of a person's box may be held, or be worn by someone behind."""
    return geometry.inside(box, person) > 0.9 and geometry.overlap(box, person) > 0.15
