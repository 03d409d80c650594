"""This module writes a world's passages. They state every text fact, and nothing that has to be seen.

The facts of one relation make a paragraph, and the paragraphs stand between the images as those of an article do. So
where a fact stands says nothing of which image it is about.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from random import Random

from msgspec.structs import replace

from hopweave.graphs.words import listed
from hopweave.prompts.grammar.names import capitalised, mention, object_of
from hopweave.prompts.grammar.premises import LEADS, premise_of
from hopweave.prompts.grammar.vocabulary import load, pools, relation_of
from hopweave.records import Fact, Node, Passage, World

_STYLES = load("styles")
_PHRASES = {
    name: {part: pools(style[part]) for part in ("openings", "frames", "closings")} for name, style in _STYLES.items()
}
_JOINS = (", and ", ", and ", ", while ")
_FRAMED = 0.15
"""The share of sentences that are wrapped in the style's voice. More would be tiresome."""

Claim = list[Fact]
"""Facts that one clause states: they have one subject and one predicate."""


@dataclass(slots=True)
class _Text:
    """A text that grows, with the span of each fact that it states."""

    text: str = ""
    spans: dict[str, tuple[int, int]] = field(default_factory=dict)

    def add(self, words: str, facts: Sequence[Fact] = (), start: int | None = None) -> None:
        """Appends words that state the facts. If they lean on earlier words, those begin at `start`."""
        span = len(self.text) if start is None else start, len(self.text) + len(words)
        self.text += words
        for fact in facts:
            self.spans[fact.id] = span


def write_passages(world: World, style: str, rng: Random) -> World:
    """The world with passages between its images, and a span for each text fact."""
    author = _Author(world, style, rng)
    shares = [(number, share) for number, share in enumerate(_paragraphs(world, author.nodes, rng)) if share]
    passages: list[Passage] = []
    places: dict[str, tuple[int, tuple[int, int]]] = {}
    for index, (number, paragraphs) in enumerate(shares):
        written = author.passage(paragraphs, is_first=index == 0, is_last=index == len(shares) - 1)
        passages.append(Passage(id=f"{world.id}-{number}", text=written.text, after_image=number, origin="invented"))
        places |= {fact_id: (index, span) for fact_id, span in written.spans.items()}
    facts = [
        replace(fact, passage=place[0], span=place[1]) if (place := places.get(fact.id)) else fact
        for fact in world.facts
    ]
    return replace(world, passages=passages, facts=facts, style=style)


def spread(world: World, nodes: Mapping[str, Node], rng: Random) -> list[list[Fact]]:
    """The facts that stand before the first image, and those after each image. A place may have none."""
    return [[fact for paragraph in share for fact in paragraph] for share in _paragraphs(world, nodes, rng)]


def _paragraphs(world: World, nodes: Mapping[str, Node], rng: Random) -> list[list[list[Fact]]]:
    """Deals out a paragraph for each relation: first those on photographs, then on things, then among entities."""
    told = [fact for fact in world.facts if fact.seen_in == "text"]
    rng.shuffle(told)
    by_predicate: defaultdict[str, list[Fact]] = defaultdict(list)
    for fact in sorted(told, key=lambda fact: _named_image(fact, nodes)):
        by_predicate[fact.predicate].append(fact)

    def section(paragraph: list[Fact]) -> tuple[float, ...]:
        target = nodes[str(paragraph[0].object)]
        return target.image is None, target.type != "photo", paragraph[0].predicate != "took", rng.random()

    shares: list[list[list[Fact]]] = [[] for _ in range(len(world.images) + 1)]
    for index, paragraph in enumerate(sorted(by_predicate.values(), key=section)):
        shares[index * len(shares) // len(by_predicate)].append(paragraph)
    return shares


def _named_image(fact: Fact, nodes: Mapping[str, Node]) -> int:
    """The number of the image that the fact's wording gives, or 0. Its order must not betray any other."""
    return (fact.description.image if fact.description else nodes[str(fact.object)].image) or 0


class _Author:
    """Words the passages of one world in one style."""

    def __init__(self, world: World, style: str, rng: Random) -> None:
        self.nodes = {node.id: node for node in world.nodes}
        self._rng = rng
        self._passive: float = _STYLES[style]["passive"]
        self._speakers: list[str] = _STYLES[style].get("speakers", [])
        phrases = {part: pool[world.split] for part, pool in _PHRASES[style].items()}
        premise = premise_of({fact.predicate for fact in world.facts}, rng)
        self._opening = rng.choice(phrases["openings"]).format(occasion=rng.choice(premise.occasions[world.split]))
        self._closing = rng.choice(phrases["closings"])
        self._frames = iter(rng.sample(phrases["frames"], len(phrases["frames"])))

    def passage(self, paragraphs: list[list[Fact]], *, is_first: bool, is_last: bool) -> _Text:
        """Writes each paragraph's lead and then its facts. In a script, the first speaker has all but the facts."""
        written, turns = _Text(), cycle(self._speakers)

        def take_turn() -> None:
            gap = "\n" if self._speakers else " "
            written.add((gap if written.text else "") + (f"{next(turns)}: " if self._speakers else ""))

        for index, facts in enumerate(paragraphs):
            lead = [self._opening] if is_first and not index else []
            lead += [self._rng.choice(LEADS[facts[0].predicate])] if facts[0].predicate in LEADS else []
            if lead:
                take_turn()
                written.add(" ".join(lead))
            take_turn()
            for number, claims in enumerate(self._sentences(facts)):
                written.add(" " if number else "")
                self._state(claims, written)
        if is_last:
            take_turn()
            written.add(self._closing)
        return written

    def _sentences(self, facts: list[Fact]) -> Iterator[list[Claim]]:
        """Cuts a paragraph into sentences. A description may have an "and" of its own, so it is never in a list."""
        by_subject: defaultdict[str, Claim] = defaultdict(list)
        for fact in facts:
            by_subject[fact.id if fact.description else fact.subject].append(fact)
        claims = list(by_subject.values())
        while claims:
            size = 1 if any(len(claim) > 1 for claim in claims[:2]) else self._rng.choice((1, 2, 2, 2))
            if _are_plain(claims[:3]) and len(claims) != 4:
                size = 3
            yield claims[:size]
            del claims[:size]

    def _state(self, claims: list[Claim], written: _Text) -> None:
        """Adds a sentence. A run of plain passives says its verb once: "A was framed by X, and B by Y"."""
        rng, relation = self._rng, relation_of(claims[0][0].predicate)
        wording = rng.choice(relation.of_subject)
        passive = bool(relation.of_object) and all(map(_can_lead, claims)) and rng.random() < self._passive
        if passive:
            wording = rng.choice(relation.of_object)
        elides = passive and wording.endswith(" by {}") and _are_plain(claims)
        frame = next(self._frames, "{}.") if rng.random() < _FRAMED else "{}."
        before, _, after = frame.partition("{}")
        written.add(before)
        start = len(written.text)
        for index, claim in enumerate(claims):
            subject = mention(self.nodes[claim[0].subject])
            objects = listed([object_of(fact, self.nodes[str(fact.object)]) for fact in claim])
            said = "by {}" if elides and index else wording
            clause = f"{objects} {said.format(subject)}" if passive else f"{subject} {said.format(objects)}"
            if index:
                is_pair = len(claims) == 2 and not elides
                written.add(rng.choice(_JOINS) if is_pair else ", and " if claim is claims[-1] else ", ")
            written.add(clause if index or before else capitalised(clause), claim, start if elides else None)
        written.add(after)


def _can_lead(claim: Claim) -> bool:
    """Whether its object may begin a sentence, unlike a list or "the thing that the cup is resting on"."""
    description = claim[0].description
    return len(claim) == 1 and not (description and any(sight.inverse for sight in description.look))


def _are_plain(claims: list[Claim]) -> bool:
    return all(len(claim) == 1 and claim[0].description is None for claim in claims)
