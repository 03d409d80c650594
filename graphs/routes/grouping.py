"""This module decides which photos share a world: those that give different answers to the same questions.

The photos are sorted by a hash and cut into blocks where another hash says. Each block is grouped on its own, so that a
new photo disturbs only a few worlds. Few photos have facts that take pixels, so one that has may be a guest in other
worlds of its block, where the photos that have none lead to it.
"""

from collections import defaultdict
from collections.abc import Iterator

from hopweave.graphs.routes.offers import Offer, kind_of_reading
from hopweave.graphs.routes.sights import needs_pixels
from hopweave.graphs.weaving.grouping import cut
from hopweave.graphs.weaving.offers import Finish
from hopweave.hashing import digest
from hopweave.settings import WorldSettings

BLOCK = 48
MAX_VISITS = 2
"""In how many worlds a photo may be a guest."""

Theme = Finish | str
"""A question, or a type whose things can be told apart."""

_COLOUR = Finish(None, "color")
_WORTH = (0, 1, 3, 6, 12, 13, 13.5)
"""What a theme is worth to a world that has so many different answers to it. Four make a guess a poor one."""
_COLOUR_WORTH = (0, 5, 10, 15, 20, 23, 24)
"""Colours are the one theme that every world can have, so it pays to begin on them."""
_GUEST_COST = 3.5


def group_offers(offers: list[Offer], sizes: WorldSettings, salt: object) -> Iterator[list[Offer]]:
    """Gives each offer a group of its own split. A group is too small only if photos run out."""
    by_split: defaultdict[str, list[Offer]] = defaultdict(list)
    for offer in sorted(offers, key=lambda one: (digest(salt, one.scene.photo.id), one.scene.photo.image_id)):
        by_split[offer.scene.photo.split].append(offer)
    for split in by_split.values():
        marks = [digest(salt, "cut", offer.scene.photo.id) for offer in split]
        for block in cut(split, marks, BLOCK // 3, BLOCK):
            members = [_Member(offer) for offer in block]
            # The scarcest themes choose their company first.
            members.sort(key=lambda member: not any(theme != _COLOUR for theme in member.by_pixels))
            while any(not member.worlds for member in members):
                yield _Group(members, sizes).offers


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
        self.by_pixels = [one for one in self.answers if isinstance(one, str) or needs_pixels(one.attribute)]
        self.spoils = {name for name, mark in offer.marks.items() if not mark}
        self.worlds = 0


class _Group:
    """Begins with the first photo that has no world, and adds the one that is worth most, until it is full."""

    def __init__(self, members: list[_Member], sizes: WorldSettings) -> None:
        self.offers: list[Offer] = []
        self._answers: dict[Theme, set[str]] = {}
        self._spoilt: set[str] = set()
        member = next(member for member in members if not member.worlds)
        # What the first photo has that is scarce is sought as eagerly as colours are.
        self._sought = {_COLOUR, *member.by_pixels}
        others = [one for one in members if one is not member and one.worlds <= MAX_VISITS]
        self._add(member)
        while others and len(self.offers) < sizes.max_images:
            member = max(others, key=self._gain)
            if member.worlds and self._gain(member) <= 0 and len(self.offers) >= sizes.min_images:
                break
            others.remove(member)
            self._add(member)

    def _add(self, member: _Member) -> None:
        self.offers.append(member.offer)
        member.worlds += 1
        self._spoilt |= member.spoils
        for theme, own in member.answers.items():
            self._answers[theme] = own.union(self._answers.get(theme, ()))

    def _gain(self, member: _Member) -> float:
        total = -_GUEST_COST * member.worlds
        for name in member.spoils:
            if name in self._answers and name not in self._spoilt:
                total -= self._worth(name, len(self._answers[name]))
        for theme, own in member.answers.items():
            if theme in self._sought or theme in self._answers:
                known = self._answers.get(theme, set())
                total += (theme not in self._spoilt) * (
                    self._worth(theme, len(known | own)) - self._worth(theme, len(known))
                )
        return total

    def _worth(self, theme: Theme, answers: int) -> float:
        worth = _COLOUR_WORTH if theme in self._sought else _WORTH
        return worth[min(answers, len(worth) - 1)]
