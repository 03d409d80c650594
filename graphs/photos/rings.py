"""This module lays out a corpus as rings of photos and of things in other photos, each with its own entities.

Every entity of a ring's first layer has one relation to a thing, another to the next thing, and a third to a set.
It has three more to the ring's photos, so that a path can cross from a photo to a thing in another.

    entity    0        1        2     ...   6
    first     0        1        2           6       one each, so a chain can go to it or come from it
    second    1        2        3           0       a decoy, so that the relation matters
    shared    2 3 5    3 4 6    4 5 0       1 2 4   any two have one entity in common, of three each
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import ceil

from hopweave.graphs.photos.members import Member
from hopweave.graphs.routes.sights import PHOTOGRAPH
from hopweave.graphs.sampling.describing import PLAIN_KINDS
from hopweave.graphs.weaving.weave import Weave
from hopweave.hashing import digest, seeded
from hopweave.records import World

FULL_RING = 7
LEAST_RING = 3
LAYERS = 3
_SORTS = {"animal": "animal", "top": "top", "garment": "garment", "vehicle": "built", "fixture": "built"}


def form_rings(members: Sequence[Member], seed: int) -> Iterator[list[Member]]:
    """Each ring is of one split. Namesakes stand together, so the notes on other benches are a bench's decoys."""
    ordered = sorted(members, key=lambda m: (m.pointer.thing.type, m.pointer.thing.name, digest(seed, m.id)))
    for split in sorted({member.split for member in members}):
        own = [member for member in ordered if member.split == split]
        # The photos that a look can find come last, and are taken first. The others are decoys.
        photos = sorted(
            (one for one in own if one.pointer.thing.type == PHOTOGRAPH), key=lambda one: (one.findable, one.scene)
        )
        for things in (run for group in _groups(own) for run in _cut(group) if len(run) >= LEAST_RING):
            yield things + _take(photos, len(things), unlike={thing.photo for thing in things})
        yield from (run for run in _cut(photos[::-1]) if len(run) >= LEAST_RING)


def _groups(members: list[Member]) -> Iterator[list[Member]]:
    """A question about a set needs its attribute known for every member, and one noun and one relation for them all."""
    for kind in PLAIN_KINDS:
        by_sort: defaultdict[str, list[Member]] = defaultdict(list)
        for member in (member for member in members if kind in member.shows):
            by_sort[_SORTS.get(member.pointer.thing.type, "goods")].append(member)
        if len(by_sort["built"]) < LEAST_RING:
            by_sort["goods"] += by_sort.pop("built")
        yield from by_sort.values()


def _take(photos: list[Member], count: int, unlike: set[str]) -> list[Member]:
    """Removes so many of the last photos and gives them, or none if there are too few."""
    places = [place for place in range(len(photos))[: -2 * count - 1 : -1] if photos[place].photo not in unlike]
    return [photos.pop(place) for place in places[:count]] if len(places) >= count else []


def _cut(members: list[Member]) -> Iterator[list[Member]]:
    """Runs of even size. A thing whose photo is in its run already moves on to the next."""
    count = ceil(len(members) / FULL_RING)
    waiting: list[Member] = []
    for number in range(count):
        ring: dict[str, Member] = {}
        run = waiting + members[number * len(members) // count : (number + 1) * len(members) // count]
        for member in run:
            if len(ring) < FULL_RING:
                ring.setdefault(member.photo, member)
        waiting = [member for member in run if ring.get(member.photo) is not member][:FULL_RING]
        yield list(ring.values())


def weave_ring(ring: Sequence[Member], domain: str, seed: int) -> Weave:
    """The blanks of a ring's text. Its world has the things, but not their photos, which are entries of their own."""
    ring_id = digest(seed, [member.id for member in ring])[:16]
    rng = seeded(ring_id, "graph")
    nodes = [member.pointer.thing for member in sorted(ring, key=lambda member: member.scene)]
    sides = [side for is_photo in (False, True) if (side := [n for n in nodes if (n.type == PHOTOGRAPH) == is_photo])]
    lanes = range(len(sides[0]))
    world = World(id=ring_id, domain=domain, split=ring[0].split, images=[], passages=[], nodes=nodes, facts=[])
    woven = Weave(world, [[f"{ring_id}-e{layer}{lane}" for lane in lanes] for layer in range(LAYERS)])
    for side in (rng.sample(side, len(side)) for side in sides):
        for shift in (0, 1):
            woven.tie_things(0, lanes, side[shift:] + side[:shift])
        woven.share_things(side)
    woven.join_layers(rng)
    return woven
