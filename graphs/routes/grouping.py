"""This module decides which photos share a world: those that give different answers to the same questions.

The photos are sorted by a hash and cut into blocks where another hash says, and each block's photos share its worlds.
Few photos have facts that take pixels, so a world also takes guests from other blocks. Hashes say which it may choose
from, so that a new photo disturbs only a few worlds.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from heapq import nsmallest

from hopweave.graphs.routes.drafts import GOOD_ODDS
from hopweave.graphs.routes.offers import RouteOffer, kind_of_reading
from hopweave.graphs.routes.sights import needs_pixels
from hopweave.graphs.routes.weave import FULL_LANES, MAX_LANES, MAX_REPEATS
from hopweave.graphs.weaving.grouping import cut
from hopweave.graphs.weaving.offers import Finish
from hopweave.hashing import digest, seeded
from hopweave.settings import WorldSettings

BLOCK = 24
MAX_CONSIDERED = 48
"""How many possible guests a world looks at to choose its theme."""
MAX_VISITS_TO_A_BLOCK, MAX_VISITS = 2, 8
"""So that one wrong label cannot spoil many worlds. Where there are few blocks, they share the larger number."""
INVITED_ANSWERS = 6
"""Guests are invited until they have so many different answers. More choice would favour the same few everywhere."""

Theme = Finish | str
"""A question, or a type whose things can be told apart."""

_WORTH = (0, 1, 3, 6, 12, 13, 13.5)
"""What a theme is worth to a world that has so many different answers to it. Four make a guess a poor one."""
_SOUGHT_WORTH = (0, 6, 12, 18, 24, 25.5, 26)
"""The same for the theme that a world sets out to have."""
_GUEST_COST = 2
_SUBJECT_WORTH = 3


def group_offers(offers: list[RouteOffer], sizes: WorldSettings, salt: object) -> Iterator[list[RouteOffer]]:
    """Gives each offer a group of its own split, with the guests last. One is too small only if photos run out."""
    themes: dict[Theme, int] = {}
    by_split: defaultdict[str, list[_Member]] = defaultdict(list)
    for member in sorted((_Member(offer, themes, salt) for offer in offers), key=lambda member: member.key):
        by_split[member.offer.scene.photo.split].append(member)
    for members in by_split.values():
        guests = [member for member in members if member.by_pixels] or members
        marks = [digest(salt, "cut", member.offer.scene.photo.id) for member in members]
        blocks = list(cut(members, marks, BLOCK // 3, BLOCK))
        most = max(MAX_VISITS_TO_A_BLOCK, MAX_VISITS // len(blocks))
        for waiting in blocks:
            # Visits are counted within a block, so that a change in one cannot run on into the next.
            visits: Counter[_Member] = Counter()
            while waiting:
                free = (guest for guest in guests if visits[guest] < most)
                group = _Group(waiting, nsmallest(MAX_CONSIDERED, free, key=waiting[0].draw), sizes)
                visits.update(group.guests)
                yield [member.offer for member in (*group.hosts, *group.guests)]


class _Member:
    """An offer, as the answers that it brings to each theme. A theme is known by its number."""

    def __init__(self, offer: RouteOffer, themes: dict[Theme, int], salt: object) -> None:
        self.offer = offer
        self.key = digest(salt, offer.scene.photo.id), offer.scene.photo.image_id
        self._number = int(self.key[0][:12], 16)
        answers: dict[Theme, frozenset[str]] = {
            finish: frozenset(ending.answer for ending in endings)
            for finish, endings in offer.endings.items()
            if kind_of_reading(finish.attribute) != "place"
        }
        answers |= {name: frozenset((str(mark[1].value),)) for name, mark in offer.marks.items() if mark}
        for theme in (*answers, *offer.marks):
            themes.setdefault(theme, len(themes))
        self.answers = {themes[theme]: own for theme, own in answers.items()}
        self.things: dict[int | None, int] = {
            themes[one]: len(offer.endings[one]) for one in answers if isinstance(one, Finish)
        }
        self.by_pixels = {
            themes[theme]: theme for theme in answers if isinstance(theme, Finish) and needs_pixels(theme.attribute)
        }
        self.spoils = [themes[name] for name, mark in offer.marks.items() if not mark]

    def draw(self, other: "_Member") -> float:
        """A number from 0 to 1 that depends on the two photos alone."""
        return (self._number | 1) * other._number % 1_000_003 / 1_000_003


class _Group:
    """Takes the first photo that waits, and then the photo that is worth most, until it is full."""

    def __init__(self, waiting: list[_Member], considered: list[_Member], sizes: WorldSettings) -> None:
        self.hosts: list[_Member] = []
        self.guests: list[_Member] = []
        self._answers: dict[int, frozenset[str]] = {}
        self._spoilt: set[int] = set()
        self._things = 0
        """How many things can answer the theme that is sought."""
        first = waiting.pop(0)
        self._sought = _theme_for(first, considered)
        invited = _invite(considered, self._sought, sizes)
        self._add(first, self.hosts)
        costs = dict.fromkeys(waiting, 0.0)
        costs |= {one: _GUEST_COST for one in invited if one is not first and one not in costs}
        _charge(costs, first, waiting, is_host=True)
        while costs and len(self) < sizes.max_images:
            gains = {member: self._gain(member) - cost for member, cost in costs.items()}
            best = max(gains, key=gains.__getitem__)
            if best in waiting:
                waiting.remove(best)
                self._add(best, self.hosts)
            elif gains[best] > 0 or len(self) < sizes.min_images:
                self._add(best, self.guests)
            else:
                costs = {member: cost for member, cost in costs.items() if member in waiting}
                continue
            del costs[best]
            _charge(costs, best, waiting, is_host=best in self.hosts)

    def __len__(self) -> int:
        return len(self.hosts) + len(self.guests)

    def _add(self, member: _Member, members: list[_Member]) -> None:
        members.append(member)
        self._things += member.things.get(self._sought, 0)
        self._spoilt.update(member.spoils)
        for theme, own in member.answers.items():
            self._answers[theme] = own.union(self._answers.get(theme, ()))

    def _gain(self, member: _Member) -> float:
        total = 0.0
        for theme in member.spoils:
            if theme in self._answers and theme not in self._spoilt:
                total -= _WORTH[min(len(self._answers[theme]), MAX_LANES)]
        for theme, own in member.answers.items():
            known = self._answers.get(theme, frozenset())
            if theme == self._sought:
                total += _worth_of_lanes(len(known | own), self._things + member.things[theme])
                total -= _worth_of_lanes(len(known), self._things)
            elif known and theme not in self._spoilt and len(known) < MAX_LANES:
                total += _WORTH[min(len(known | own), MAX_LANES)] - _WORTH[len(known)]
        return total


def _worth_of_lanes(answers: int, things: int) -> float:
    """A thing that repeats an answer is worth a little less than one that brings a new one."""
    lanes = max(answers, min(things, answers + MAX_REPEATS, FULL_LANES))
    return _SOUGHT_WORTH[min(lanes, MAX_LANES)] - (lanes - answers)


def _charge(costs: dict[_Member, float], added: _Member, waiting: list[_Member], *, is_host: bool) -> None:
    """A host's subject can be asked for only if no other photo of its world might show the same."""
    for member in costs:
        lost = _clashes(added, member) * is_host + _clashes(member, added) * (member in waiting)
        costs[member] += _SUBJECT_WORTH * lost


def _clashes(host: _Member, other: _Member) -> int:
    return sum(not other.offer.sights.lacks(name) for name in host.offer.sights.subjects)


def _invite(considered: list[_Member], theme: int | None, sizes: WorldSettings) -> list[_Member]:
    if theme is None:
        return considered[: sizes.max_images]
    invited: list[_Member] = []
    answers: set[str] = set()
    for member in considered:
        if theme in member.answers and len(answers) < INVITED_ANSWERS:
            invited.append(member)
            answers |= member.answers[theme]
    return [*invited, *considered[: sizes.min_images]]


def _theme_for(first: _Member, considered: list[_Member]) -> int | None:
    """Draws a question that takes pixels, of those to which the guests can give four lanes, or else the most."""
    answers: defaultdict[int, set[str]] = defaultdict(set)
    things: Counter[int] = Counter()
    themes: dict[int, Finish] = {}
    for member in (first, *considered):
        themes |= member.by_pixels
        for number in member.by_pixels:
            answers[number] |= member.answers[number]
            things[number] += member.things[number]

    def appeal(number: int) -> tuple[int, float]:
        look, attribute = themes[number]
        # Colours are plentiful, a further look makes a longer route, and the first photo's own theme has its turn.
        weight = (4 if attribute == "color" else 1) * (2 if look else 1) * (4 if number in first.by_pixels else 1)
        luck = seeded(first.key[0], attribute, look and look.type).random()
        return min(len(answers[number]) + 1, things[number], GOOD_ODDS), luck ** (1 / weight)

    return max(themes, key=appeal, default=None)
