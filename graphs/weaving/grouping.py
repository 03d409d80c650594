"""This module decides which photos share a world.

Parallel chains need photos that offer the same thing, so photos are grouped by theme. Within a theme they are sorted by
a hash and cut where another hash says, so that a new photo disturbs only its neighbours.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from typing import TypeVar

import msgspec

from hopweave.graphs.geometry import PLACES
from hopweave.graphs.weaving.offers import Finish, Offer
from hopweave.hashing import digest
from hopweave.records import Operation
from hopweave.settings import WorldSettings

PLENTIFUL = ("color", *PLACES)
"""The attributes that nearly every photo offers."""
FULL_GROUP = 5
REACH = 4
_CHAIN_FIELDS = ("op", "node", "predicate", "inverse", "type", "mentioned", "attribute")

Item = TypeVar("Item")
Theme = Operation | Finish | None


def group_offers(offers: list[Offer], sizes: WorldSettings, salt: object) -> Iterator[list[Offer]]:
    """Puts each offer in exactly one group. A group has one split, and is too small only if photos run out."""

    def key(offer: Offer) -> tuple[str, str]:
        return digest(salt, offer.scene.photo.id), offer.scene.photo.image_id

    by_split: defaultdict[str, list[Offer]] = defaultdict(list)
    for offer in sorted(offers, key=key):
        by_split[offer.scene.photo.split].append(offer)
    for members in by_split.values():
        runs = _runs(members, sizes, salt)
        plain = runs.pop(None, [])
        # Photos with a theme are scarce. A few make a world, and plain photos nearby in the order give it more lanes.
        most = min(sizes.max_images, max(3, 2 * sizes.min_images - 1))
        hosts = [
            group
            for theme, run in runs.items()
            for group in _cut(run, sizes.min_images, most if isinstance(theme, Operation) else sizes.max_images, salt)
        ]
        # A group may take only from the next few plain photos, taken or not, so that no change can run down the line.
        taken: set[int] = set()
        for group in sorted(hosts, key=lambda group: key(group[0])):
            start = bisect(plain, key(group[0]), key=key)
            near = [index for index in range(start, min(start + REACH, len(plain))) if index not in taken]
            guests = near[: max(0, min(sizes.max_images, FULL_GROUP) - len(group))]
            taken.update(guests)
            yield group + [plain[index] for index in guests]
        plain = [offer for index, offer in enumerate(plain) if index not in taken]
        if plain:
            yield from _cut(plain, sizes.min_images, sizes.max_images, salt)


def _themes(offer: Offer, salt: object) -> list[Theme]:
    """What the photo could be grouped by, the most valuable first."""

    def rank(theme: Operation | Finish) -> tuple[bool, bool, str]:
        look = theme.look if isinstance(theme, Finish) else theme
        draw = digest(salt, offer.scene.photo.id, _spelled(theme))
        return look is None, look is not None and look.predicate == "above", draw

    scarce = [finish for finish in offer.endings if finish.look or finish.attribute not in PLENTIFUL]
    return [*sorted(offer.bridges, key=rank), *sorted(scarce, key=rank), None]


def _spelled(theme: Theme) -> object:
    """Encodes a theme by a chain's fields alone, so that a field added for other programs regroups no photos."""
    if isinstance(theme, Finish):
        return _spelled(theme.look), theme.attribute
    # Encoded here, since a digest would sort the keys of a dict.
    return theme and msgspec.Raw(msgspec.json.encode({field: getattr(theme, field) for field in _CHAIN_FIELDS}))


def _runs(offers: list[Offer], sizes: WorldSettings, salt: object) -> dict[Theme, list[Offer]]:
    """The offers by theme, in their order. One that finds too few others under a theme tries its next."""
    themes = [_themes(offer, salt) for offer in offers]
    while True:
        runs: defaultdict[Theme, list[int]] = defaultdict(list)
        for index, options in enumerate(themes):
            runs[options[0]].append(index)
        lonely = [
            run
            for theme, run in runs.items()
            if theme is not None and len(run) < max(sizes.min_images, 2 if isinstance(theme, Operation) else 3)
        ]
        if not lonely:
            return {theme: [offers[index] for index in run] for theme, run in runs.items()}
        # Only the smallest runs break up, since their members may complete the others.
        smallest = min(map(len, lonely))
        for index in (index for run in lonely if len(run) == smallest for index in run):
            del themes[index][0]


def _cut(run: list[Offer], least: int, most: int, salt: object) -> Iterator[list[Offer]]:
    return cut(run, [digest(salt, "cut", offer.scene.photo.id) for offer in run], least, most)


def cut(run: list[Item], marks: list[str], least: int, most: int) -> Iterator[list[Item]]:
    """Cuts a run at the lowest of its items' marks, and so on, until no piece has more than `most`."""
    pending = [(0, len(run))]
    while pending:
        start, end = pending.pop()
        if end - start <= most:
            yield run[start:end]
            continue
        margin = max(least, min(most - 2, (end - start) // 2), (most + 1) // 2)
        places = range(start + margin, end - margin + 1) if least < most else ()
        place = min(places, key=marks.__getitem__, default=start + most)
        pending += [(place, end), (start, place)]
