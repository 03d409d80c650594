"""This module decides what a photo's annotation is trusted to state, and what follows from it beyond doubt."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from hopweave.graphs import geometry, lexicon
from hopweave.graphs.view import View, box_of
from hopweave.items import Photo
from hopweave.records import Box, Node

# Annotated directions compare the boxes' centres, however close. They are derived again, with a margin.
_DIRECTIONS = frozenset(("to the left of", "to the right of", "left of", "right of", "above", "below"))
_ON = frozenset(("on", "on top of", "atop", "sitting on", "lying on", "standing on", "resting on"))
_RESTED_ON = {
    "animal": ("appliance", "bag", "device", "furniture", "vehicle"),
    "bag": ("furniture",),
    "device": ("furniture",),
}
_BOARDS = ("skateboard", "snowboard", "ski")
_TIES = ("wearing", "holding", "riding", "sitting on", "lying on")
_RIDDEN = frozenset(("horse", "pony", "elephant", "camel", "skateboard", "snowboard", "surfboard"))
_SPORTS = {
    ("riding", "skateboard"): "skateboarding",
    ("riding", "snowboard"): "snowboarding",
    ("riding", "bicycle"): "cycling",
    ("riding", "ski"): "skiing",
    ("on", "ski"): "skiing",
    ("hitting", "tennis ball"): "playing tennis",
    ("throwing", "baseball"): "playing baseball",
    ("throwing", "frisbee"): "playing frisbee",
    ("catching", "frisbee"): "playing frisbee",
}
_LEAST_AREA = {"material": 0.05, "pattern": 0.06, "pose": 0.02, "activity": 0.02}
_WIELDED = {
    "racket": "playing tennis",
    "tennis racket": "playing tennis",
    "bat": "playing baseball",
    "baseball bat": "playing baseball",
}
SPORTS = frozenset((*_SPORTS.values(), *_WIELDED.values()))
"""The activities that their gear gives away."""
_MOVES = frozenset(("walking", "running", "jumping"))

_Link = tuple[Node, str, Node]


class Statement(NamedTuple):
    """A fact that has no id yet. It `is_measured` if it comes from the pixels, not from the annotation."""

    subject: str
    predicate: str
    object: str | None = None
    value: str | None = None
    is_measured: bool = False


def statements(photo: Photo, nodes: Mapping[str, Node], view: View) -> list[Statement]:
    """The attributes, places and relations of a photo's things. `nodes` has the node of each, by the thing's id."""
    links = [(nodes[one.subject], one.predicate, nodes[one.object]) for one in photo.relations]
    links = [link for link in links if link[1] not in _DIRECTIONS and link[0] is not link[2]]
    links += _evident(view, links)
    relations = [Statement(link[0].id, _predicate(*link), link[2].id) for link in links]
    tops = (
        Statement(nodes[thing.worn_by].id, "wearing", nodes[thing.id].id, is_measured=True)
        for thing in photo.things
        if thing.worn_by and thing.worn_by in nodes
    )
    found = (*_attributes(photo, nodes, links, view), *_places(view), *relations, *tops)
    return list(dict.fromkeys(found))


def _attributes(photo: Photo, nodes: Mapping[str, Node], links: Sequence[_Link], view: View) -> Iterator[Statement]:
    stated: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
    measured: defaultdict[str, set[str]] = defaultdict(set)
    for thing in photo.things:
        id = nodes[thing.id].id
        stated[id] += [lexicon.ATTRIBUTES[word] for word in thing.attributes if word in lexicon.ATTRIBUTES]
        if thing.text:
            stated[id].append((lexicon.TEXT, thing.text))
        if thing.measured_colour:
            measured[id].add(thing.measured_colour)
    for link in links:
        stated[link[0].id] += _doing(*link)
    for node in {node.id: node for node in nodes.values()}.values():
        pairs = stated[node.id]
        for kind, value in _trusted(node, list(dict.fromkeys(pairs)), view):
            yield Statement(node.id, kind, value=value)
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
        canonical = _predicate(subject, predicate, target)
        if sport := _SPORTS.get((predicate, lemma)) or _SPORTS.get((canonical, lemma)):
            yield "activity", sport
        # Someone who poses with a racket holds it before the body.
        elif canonical == "holding" and lemma in _WIELDED and geometry.inside(box_of(target), box_of(subject)) < 0.9:
            yield "activity", _WIELDED[lemma]


def _trusted(node: Node, pairs: list[tuple[str, str]], view: View) -> Iterator[tuple[str, str]]:
    """Those of a thing's attributes that a reader would give. Two values of a kind stay, so that neither is asked."""
    values = {value for _, value in pairs}
    if not values.isdisjoint(_SPORTS.values()):
        pairs = [(kind, value) for kind, value in pairs if value not in _MOVES and value != "standing"]
    elif not values.isdisjoint(_MOVES):
        pairs = [(kind, value) for kind, value in pairs if value != "standing"]
    kinds = Counter(kind for kind, _ in pairs)
    for kind, value in pairs:
        if kinds[kind] > 1 or (_shows(node, kind, value, view) and not lexicon.is_typical(node.name, value)):
            yield kind, value


def _shows(node: Node, kind: str, value: str, view: View) -> bool:
    """Whether the thing's box leaves room for the attribute to be seen."""
    box = box_of(node)
    if geometry.area_share(box, view.image) < _LEAST_AREA.get(kind, 0):
        return False
    if kind not in ("pose", "activity"):
        return kind == lexicon.TEXT or node.name not in lexicon.SIGNS
    if node.type == "person" and node.name != "person" and lexicon.sense(node.name).tier == "general":
        return False  # A surfer is surfing, and a catcher is crouching.
    if node.type == "person" and kind == "pose":
        is_close_up = geometry.edges_touched(box, view.image) > 2
        return not is_close_up and (value != "standing" or box[3] >= box[2])
    # Annotators say that a cat which lies somewhere is sitting there, and a bird that stands on a branch too.
    is_bird = "bird" in lexicon.sense(node.name).confusable
    return not (kind == "pose" and is_bird) and (value != "sitting" or box[3] > box[2])


def _places(view: View) -> Iterator[Statement]:
    for node in view.nameable.values():
        for kind in () if node.type == lexicon.SURFACE or node.name in lexicon.SIGNS else geometry.PLACES:
            if place := geometry.place(box_of(node), kind, view.image):
                yield Statement(node.id, kind, value=place)


def _predicate(subject: Node, annotated: str, target: Node) -> str:
    """The relation in canonical words. Annotators say "on" of a rider, and "sitting on" of a cup."""
    predicate = lexicon.RELATIONS.get(annotated, annotated)
    if subject.type == "person":
        if predicate in ("in", "has", "with") and target.type in lexicon.WORN_TYPES:
            return "wearing" if geometry.inside(box_of(target), box_of(subject)) > 0.7 else predicate
        is_ridden = target.name in _RIDDEN and predicate in ("on", "on top of")
        return "riding" if is_ridden and geometry.bears(box_of(target), box_of(subject)) else predicate
    if predicate in _ON:
        # That a cup is on a table goes without saying. That a laptop is on a bed, or a cat on a suitcase, does not.
        is_table = "table" in lexicon.sense(target.name).confusable
        bears = target.type in _RESTED_ON.get(subject.type, ()) and not is_table
        return "resting on" if bears and geometry.bears(box_of(target), box_of(subject)) else "on"
    return predicate


def _evident(view: View, links: Sequence[_Link]) -> list[_Link]:
    """The relations that the boxes make plain, for the clothes and gear that touch one person and no other."""
    people = [thing for thing in view.things if thing.type == "person"]
    linked = {(subject.id, target.id) for subject, said, target in links if _predicate(subject, said, target) in _TIES}
    found = []
    for thing in view.things:
        if thing.type in ("top", "legwear", "equipment") and thing.name != lexicon.TOP:
            near = [person for person in people if geometry.inside(box_of(thing), box_of(person)) > 0.02]
            is_open = len(near) == 1 and lexicon.individual(near[0].name) and (near[0].id, thing.id) not in linked
            if is_open and (predicate := _tie(box_of(near[0]), thing)):
                found.append((near[0], predicate, thing))
    return found


def _tie(person: Box, thing: Node) -> str | None:
    box, lemma = box_of(thing), lexicon.sense(thing.name).lemma
    if thing.type in lexicon.WORN_TYPES:
        # What covers little of a person's box may be held, or be worn by someone behind.
        return "wearing" if geometry.inside(box, person) > 0.9 and geometry.overlap(box, person) > 0.15 else None
    level = (box[1] + box[3] / 2 - person[1]) / person[3]
    length = max(box[2:]) / max(person[2:])
    if lemma in _WIELDED:
        return "holding" if level < 0.75 and 0.12 < length < 0.7 else None
    is_underfoot = level > 0.8 and box[2] > box[3] and geometry.bears(box, person)
    return "riding" if lemma in _BOARDS and is_underfoot else None
