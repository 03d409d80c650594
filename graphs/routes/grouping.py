"""This module decides which photos share a world: those that give different answers to the same questions.

The photos are sorted by a hash and cut into blocks where another hash says. Each block is grouped on its own, so that a
new photo disturbs only a few worlds.
"""

from collections import defaultdict
from collections.abc import Iterator
from math import ceil

from hopweave.graphs.routes.offers import Offer, kind_of_reading
from hopweave.graphs.weaving.grouping import cut
from hopweave.graphs.weaving.offers import Finish
from hopweave.hashing import digest
from hopweave.settings import WorldSettings

BLOCK = 48
_WORTH = (0, 1, 3, 6, 12, 13, 13.5)
"""What a question is worth to a world that has so many different answers to it. Four make a guess a poor one."""
_HOARDING = 0.2
"""The cost of each answer that a photo brings, so that a world leaves to the others what it has no use for."""

Theme = Finish | str
"""A question, or a type whose things can be told apart."""


def group_offers(offers: list[Offer], sizes: WorldSettings, salt: object) -> Iterator[list[Offer]]:
    """Puts each offer in exactly one group. A group has one split, and is too small only if photos run out."""
    by_split: defaultdict[str, list[Offer]] = defaultdict(list)
    for offer in sorted(offers, key=lambda one: (digest(salt, one.scene.photo.id), one.scene.photo.image_id)):
        by_split[offer.scene.photo.split].append(offer)
    for members in by_split.values():
        marks = [digest(salt, "cut", offer.scene.photo.id) for offer in members]
        for block in cut(members, marks, sizes.min_images, BLOCK):
            waiting = [_Member(offer) for offer in block]
            while waiting:
                size = max(sizes.min_images, ceil(len(waiting) / ceil(len(waiting) / sizes.max_images)))
                yield _take_group(waiting, size)


class _Member:
    """An offer, as the answers that it brings to each theme."""

    def __init__(self, offer: Offer) -> None:
        self.offer = offer
        self.answers: dict[Theme, set[str]] = {
            finish: {ending.answer for ending in endings}
            for finish, endings in offer.endings.items()
            if kind_of_reading(finish.attribute) != "place"
        }
        self.answers |= {name: {str(mark[1].value)} for name, mark in offer.marks.items() if mark}
        self.spoils = {name for name, mark in offer.marks.items() if not mark}
        self.cost = _HOARDING * sum(map(len, self.answers.values()))


def _take_group(waiting: list[_Member], size: int) -> list[Offer]:
    """Begins with the first photo that waits, and adds the one that is worth most, until the group is full."""
    answers: defaultdict[Theme, set[str]] = defaultdict(set)
    spoilt: set[str] = set()

    def gain(member: _Member) -> float:
        total = -member.cost - sum(_worth(answers[name]) for name in member.spoils - spoilt)
        for theme, own in member.answers.items():
            if theme not in spoilt and (known := answers.get(theme)):
                total += _worth(known | own) - _worth(known)
            elif theme == _COLOUR:
                total += _worth(own)
        return total

    group: list[Offer] = []
    while waiting and len(group) < size:
        member = max(waiting, key=gain) if group else waiting[0]
        waiting.remove(member)
        group.append(member.offer)
        spoilt |= member.spoils
        for theme, own in member.answers.items():
            answers[theme] |= own
    return group


_COLOUR = Finish(None, "color")


def _worth(answers: set[str]) -> float:
    return _WORTH[min(len(answers), len(_WORTH) - 1)]
