"""This module lays out a corpus as rings of things from different photos, each with its own layers of entities.

Every entity of a ring's first layer has one relation to a thing, another to the next thing, and a third to a set:

    entity    0        1        2     ...   6
    first     0        1        2           6       one thing each, so a chain can go to it or come from it
    second    1        2        3           0       and cross from one photo to another
    shared    2 3 5    3 4 6    4 5 0       1 2 4   any two things have one entity in common, of three each
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, cycle
from math import ceil

from hopweave.graphs.photos.members import Member
from hopweave.graphs.sampling.describing import PLAIN_KINDS
from hopweave.graphs.weaving.weave import Weave
from hopweave.hashing import digest, seeded
from hopweave.records import World

FULL_RING = 7
LEAST_RING = 3
LAYERS = 3
MOST_RINGS = 3
"""For one photo. Its relations must all differ, and the grammar has only so many that suit anything."""


def form_rings(members: Sequence[Member], seed: int) -> Iterator[list[Member]]:
    """Each ring is of one split. Namesakes stand together, so the notes on other benches are a bench's decoys."""
    ordered = sorted(members, key=lambda m: (m.pointer.thing.type, m.pointer.thing.name, digest(seed, m.id)))
    uses: Counter[str] = Counter()
    for split in sorted({member.split for member in members}):
        for group in _groups([member for member in ordered if member.split == split], uses):
            for run in _cut(group):
                if len(ring := [member for member in run if uses[member.photo] < MOST_RINGS]) >= LEAST_RING:
                    uses.update(member.photo for member in ring)
                    yield ring


def _groups(members: list[Member], uses: Counter[str]) -> Iterator[list[Member]]:
    # A question about a set needs its attribute known for every member.
    for kind in PLAIN_KINDS:
        yield [member for member in members if kind in member.shows]
    # An intersection needs two photos that looks can find.
    findable = list({member.photo: member for member in members if member.findable}.values())
    yield findable
    # A way from one photo to another needs a look at the first and something to ask of the second.
    readable = [member for member in members if member.shows]
    yield list(chain.from_iterable(zip(findable, cycle(readable))))
    yield [member for member in members if not uses[member.photo]]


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
    things = rng.sample([member.pointer.thing for member in ring], len(ring))
    split, lanes = ring[0].split, list(range(len(ring)))
    world = World(id=ring_id, domain=domain, split=split, images=[], passages=[], nodes=things, facts=[])
    woven = Weave(world, [[f"{ring_id}-e{layer}{lane}" for lane in lanes] for layer in range(LAYERS)])
    for shift in (0, 1):
        woven.tie_things(0, lanes, things[shift:] + things[:shift])
    woven.share_things(things)
    woven.join_layers(rng)
    return woven
