"""This module lays out a world of photos, in which each entity of the text is tied to several pictured things.

    Tom --- the photograph of a giraffe    Tom --- image 1    Tom --- the bus in image 5
    Eva --- the photograph of a pizza      Eva --- image 3    Eva --- the coat in image 2

Each column is a link, with a relation of its own, and each row is a lane. A route comes to an entity by one link and
leaves it by another, and the other lanes are its decoys.
A link points at its things by their images' numbers, or by descriptions that take a look to follow.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from hopweave.errors import ItemError
from hopweave.graphs import geometry, lexicon
from hopweave.graphs.routes.index import is_among, names_told
from hopweave.graphs.routes.offers import NAMING, TOLD_APART, RouteEnding, RouteOffer, kind_of_reading
from hopweave.graphs.routes.pointing import point
from hopweave.graphs.routes.sights import PHOTOGRAPH, SHOWS, needs_pixels
from hopweave.graphs.view import box_of
from hopweave.graphs.weaving.offers import Finish
from hopweave.graphs.weaving.weave import LayerLink, Weave, assemble
from hopweave.records import PHOTO, Description, Node, Sight

MAX_LANES = 6
FULL_LANES = 5
MAX_REPEATS = 2
MIN_LANES = 3
"""Two lanes leave an even guess, which is only worth it for want of anything else."""
_MAX_OVERLAP = 0.3
_SHUFFLES = 12
_CROSSINGS = 3
"""How many links lead to the first set of things. Each takes other lanes, so that an entity has two of them."""


class End(NamedTuple):
    """The pictured end of a text fact."""

    node: Node
    description: Description | None = None


class Column(NamedTuple):
    """The ends of one link. They take the lanes from a share `shift` of the way down, and go on at the top."""

    ends: list[End]
    shift: float = 0


def weave(offers: list[RouteOffer], world_id: str, domain: str, lead_ins: int, rng: Random) -> Weave:
    """Weaves a group of photos, with `lead_ins` layers of entities that only lengthen its routes.

    The first photos have the first claim to a lane with an answer.
    Raises ItemError if no two of their things can be each other's decoys.
    """
    in_order, offers = offers, rng.sample(offers, len(offers))
    world = assemble([offer.scene for offer in offers], world_id, domain)
    for number, offer in enumerate(offers, 1):
        offer.sights.photo.image = number
        world.nodes.append(offer.sights.photo)

    endings: dict[Finish, list[RouteEnding]] = {}
    for offer in offers:
        for finish, own in offer.endings.items():
            endings.setdefault(finish, []).extend(own)
    asked = _ask_of_photos(endings, rng)
    marked = _marked(offers)
    named = _columns_of_things(endings, [end.node for end in marked], asked, rng)
    if not named and len(asked) < 2 and sum(bool(offer.sights.subjects) for offer in offers) <= MIN_LANES:
        raise ItemError("no decoys", "no two things in its group of photos give different answers to one question")

    shown = _by_subject(offers, [end for column in named for end in column.ends], rng)
    numbered = _photos(in_order, [ending.anchor for ending in asked])
    if named and len(numbered.ends) <= max(len(column.ends) for column in named):
        named = [column for column in named if column.shift < 0.5]  # Two links reach every lane already.
    # Two links go to the photos, so that whoever leaves one by any edge goes wrong.
    columns = [numbered, *named, Column(marked), Column(shown), numbered]
    columns = [column for column in columns if len(column.ends) > 1]

    width = max(len(column.ends) for column in columns)
    woven = Weave(world, [[f"e{layer * width + lane + 1}" for lane in range(width)] for layer in range(1 + lead_ins)])
    for lanes, ends in _dealt(columns, width, rng):
        pairs = [(woven.layers[0][lane], end.node.id) for lane, end in zip(lanes, ends, strict=True)]
        things, descriptions = [end.node for end in ends], [end.description for end in ends]
        woven.links.append(LayerLink(0, pairs, things, descriptions=descriptions))
    _list_derived_facts(woven, offers)
    woven.join_layers(rng)
    # A guest's things get another number in its next world.
    world.nodes = [replace(node) for node in world.nodes]
    for laid in woven.links:
        laid.things[:] = map(replace, laid.things)
    return woven


def _photos(offers: list[RouteOffer], answering: list[Node]) -> Column:
    """Those with an answer take the first lanes. One that offers no route would be no decoy, and is left out."""
    with_routes = [offer for offer in offers if offer.sights.subjects or offer.sights.photo in answering]
    photos = [offer.sights.photo for offer in (with_routes if len(with_routes) > MIN_LANES else offers)]
    photos.sort(key=lambda photo: len(answering) > MIN_LANES and photo not in answering)
    return Column([End(photo) for photo in photos])


def _ask_of_photos(endings: dict[Finish, list[RouteEnding]], rng: Random) -> list[RouteEnding]:
    """The answers to the question about whole photos that has the most, if it has enough."""
    options = [_distinct(own, [], rng) for own in endings.values() if own[0].anchor.type == PHOTO]
    best = max(options, key=len, default=[])
    return best if len(best) >= 2 else []


def _marked(offers: list[RouteOffer]) -> list[End]:
    """The things of one type that a description tells apart, with no image number."""
    photos = [offer.sights for offer in offers]
    for type_name in TOLD_APART:
        ends = []
        for thing, sight in (mark for offer in offers if (mark := offer.marks.get(type_name))):
            with suppress(ItemError):
                point(description := Description(noun=type_name, look=(sight,)), photos)
                ends.append(End(thing, description))
        if len(ends) >= MIN_LANES:
            return ends
    return []


def _columns_of_things(
    endings: dict[Finish, list[RouteEnding]], marked: list[Node], asked: list[RouteEnding], rng: Random
) -> list[Column]:
    """Sets of things that give different answers to one question, each pointed at in its image."""
    options = {finish: own for finish, own in endings.items() if own[0].anchor.type != PHOTO}
    # To name the zebra in image 2 would be to say which animal that image shows.
    by_type = {ending.anchor.id: _in_image(ending) for ending in endings.get(NAMING, ()) if not _has_look(ending)}
    secret = {(ending.anchor.image, ending.answer) for ending in asked} if len(asked) >= MIN_LANES else set()
    for finish, own in options.items():
        options[finish] = [e for e in own if e.anchor.id in by_type or (e.anchor.image, e.anchor.name) not in secret]
    columns = [Column([End(thing) for thing in marked])] if marked else []
    used = list(marked)

    def lay(chosen: list[RouteEnding], shift: float = 0) -> None:
        columns.append(Column([End(one.anchor, _in_image(one) or by_type.get(one.anchor.id)) for one in chosen], shift))
        used.extend(ending.anchor for ending in chosen)

    for is_first in (True, False)[: 1 if marked else 2]:
        drawn = {finish: _distinct(own, used, rng) for finish, own in options.items()}
        best = max(drawn, key=lambda finish: _worth(finish, drawn[finish], used), default=None)
        if best is None or len(drawn[best]) < 2 or (not is_first and _worth(best, drawn[best], used) <= 0):
            break
        lay(drawn[best])
        own = options.pop(best)
        # Whoever takes any edge without reading it goes wrong.
        for crossing in range(1, _CROSSINGS - bool(marked)) if is_first else ():
            lay(_distinct(own, used, rng), crossing / _CROSSINGS)
        # To name the coat would be to say where the person in a coat is.
        hidden = {fact.object for ending in drawn[best] for fact in ending.facts}
        options = {key: [one for one in each if one.anchor.id not in hidden] for key, each in options.items()}
    return columns


def _worth(finish: Finish, chosen: list[RouteEnding], used: list[Node]) -> float:
    """What a link would add: many lanes, things that have no link yet, and answers that take pixels."""
    if len(chosen) < MIN_LANES:
        return len(chosen) - 2 * MIN_LANES + needs_pixels(finish.attribute) / 2
    if kind_of_reading(finish.attribute) == "place":
        return 0
    fresh = sum(ending.anchor not in used for ending in chosen)
    lanes = 4 * (len(chosen) > MIN_LANES) + 4 * (bool(finish.look) and needs_pixels(finish.attribute))
    return lanes + fresh + 6 * needs_pixels(finish.attribute)


def _has_look(ending: RouteEnding) -> bool:
    return bool(ending.description and ending.description.look)


def _in_image(ending: RouteEnding) -> Description | None:
    return replace(ending.description, image=ending.anchor.image) if ending.description else None


def _distinct(options: list[RouteEnding], used: list[Node], rng: Random) -> list[RouteEnding]:
    """As many endings as have different answers, spread over the images and the things that have had least.

    If that makes few lanes, some that repeat an answer fill them up. They are decoys for all the others.
    """
    # A question needs one noun for all the lanes, and "person or thing" is a poor one.
    things = [ending for ending in options if ending.anchor.type != "person"]
    options = max(things, [ending for ending in options if ending.anchor.type == "person"], key=len)
    left = rng.sample(options, len(options))
    ids, images = [node.id for node in used], [node.image for node in used]
    chosen: list[RouteEnding] = []
    while left and len(chosen) < MAX_LANES:
        best = min(left, key=lambda ending: (ids.count(ending.anchor.id), images.count(ending.anchor.image)))
        chosen.append(best)
        images.append(best.anchor.image)
        left = [one for one in left if _are_apart(one, best) and not lexicon.alike(one.answer, best.answer)]
    answers = {ending.answer for ending in chosen}
    for ending in options if len(chosen) > 1 else ():
        if len(chosen) < min(len(answers) + MAX_REPEATS, FULL_LANES) and ending.answer in answers:
            chosen += [ending] * all(_are_apart(ending, one) for one in chosen)
    return chosen


def _are_apart(one: RouteEnding, other: RouteEnding) -> bool:
    """Of two things that overlap, such as a shirt and a backpack, each may seem to have some of the other's colour."""
    a, b = box_of(one.anchor), box_of(other.anchor)
    return one.anchor.image != other.anchor.image or geometry.overlap_of_smaller(a, b) < _MAX_OVERLAP


def _by_subject(offers: list[RouteOffer], told: list[End], rng: Random) -> list[End]:
    """The photos that can be known by what they show, and that the text does not give away."""
    photos, ends = [offer.sights for offer in offers], []
    for sights in photos:
        own = [name for end in told if end.node.image == sights.photo.image for name in names_told(*end)]
        names = [name for name in sights.subjects if not is_among(name, own)]
        rng.shuffle(names)
        for description in _photo_descriptions(names):
            with suppress(ItemError):
                point(description, photos)
                ends.append(End(sights.photo, description))
                break
    return ends


def _photo_descriptions(names: Sequence[str]) -> Iterator[Description]:
    """One subject is tried before two, so that no part of a description is idle."""
    for size in (1, 2):
        for some in combinations(names, size):
            yield Description(noun=PHOTOGRAPH, look=tuple(Sight(relation=SHOWS, name=name) for name in some))


def _dealt(columns: list[Column], width: int, rng: Random) -> Iterator[tuple[list[int], list[End]]]:
    """Gives each link its lanes. An entity's things are in different images, as far as a few shuffles find."""
    taken: set[tuple[int, int | None]] = set()
    for ends, shift in columns:
        lanes = [(round(shift * width) + place) % width for place in range(len(ends))]
        is_ordered = not taken and ends[0].node.type == PHOTO
        best, fewest = ends, len(ends) + 1
        for _ in range(0 if is_ordered else _SHUFFLES):
            order = rng.sample(ends, len(ends))
            if (clashes := len(taken.intersection(_places(lanes, order)))) < fewest:
                best, fewest = order, clashes
            if not fewest:
                break
        taken.update(_places(lanes, best))
        yield lanes, best


def _places(lanes: list[int], ends: list[End]) -> list[tuple[int, int | None]]:
    return [(lane, end.node.image) for lane, end in zip(lanes, ends, strict=True)]


def _list_derived_facts(woven: Weave, offers: list[RouteOffer]) -> None:
    """Adds what the names and boxes bear out, where a question may use it."""
    photos = [offer.sights for offer in offers]
    described = (one for link in woven.links for one in link.descriptions if one)
    facts = [
        *(sights.showing(thing) for sights in photos for thing in sights.subjects.values()),
        *(fact for offer in offers for own in offer.endings.values() for ending in own for fact in ending.facts),
        *(fact for description in described for fact in point(description, photos).facts),
        *filter(None, (photos[(one.image or 1) - 1].area(one) for link in woven.links for one in link.things)),
    ]
    known = {fact.id for fact in woven.world.facts}
    woven.world.facts += {fact.id: fact for fact in facts if fact.id not in known}.values()
