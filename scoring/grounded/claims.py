"""This module records what a model's steps assert, and what is remembered from one sentence to the next."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from msgspec import Struct

from hopweave.records import PHOTO, Fact, Node
from hopweave.scoring.grounded.index import PhraseIndex, kind
from hopweave.scoring.grounded.marks import Mention, Sentence
from hopweave.scoring.grounded.words import listed

_TEXT = listed("text")
_REMEMBERED = 4
"""How many of the nodes named last a pronoun can mean."""


class Assertion(Struct, gc=False):
    """Something that a sentence asserts. It is true if it has a `fact`. An end is None if there is no such node."""

    sentence: int
    step: int
    subject: Node | None
    predicate: str | None
    object: Node | None
    value: str | None
    seen_in: str
    fact: Fact | None = None
    credit: float = 1.0
    denied: Fact | None = None
    """The fact that it says is not so."""


@dataclass(slots=True)
class ReadingState:
    """What has been read of a model's steps so far. Ambiguous words are taken to mean a `wanted` fact."""

    index: PhraseIndex
    wanted: Container[str]
    sentences: list[Sentence] = field(default_factory=list)
    claims: list[Assertion] = field(default_factory=list)
    named: dict[str, Node] = field(default_factory=dict)
    position: int = 0

    @property
    def astray(self) -> list[Assertion]:
        """The claims that are false, or true but off the chain."""
        return [claim for claim in self.claims if not (claim.fact and claim.fact.id in self.wanted)]

    def resolve(self, sentence: Sentence) -> None:
        """Finds the nodes that each mention can mean."""
        named: tuple[Node, ...] = ()
        for mention in sentence.mentions:
            if mention.meaning:
                mention.nodes = self._named(sentence, mention, mention.meaning.nodes, mention.meaning.near)
                named = mention.nodes + named
            else:
                mention.nodes = self.pointed(sentence, mention.points, named)

    def pointed(self, sentence: Sentence, sort: str, named: Iterable[Node] = ()) -> tuple[Node, ...]:
        """What a pronoun can mean. With another frame's number, it means who or what is seen again there."""
        nodes = [node for node in (*named, *self.recent(_REMEMBERED)) if _fits(node, sort)]
        cited = {number for _, number in sentence.images}
        if cited and sort == PHOTO:
            return tuple(photo for number, photo in self.index.photos.items() if number in cited)
        if cited:
            ids = {node.id for node in nodes}
            twins = (ends for fact in self.index.twins if ids & (ends := {fact.subject, str(fact.object)}))
            nodes += [self.index.nodes[end] for ends in twins for end in ends - ids]
            nodes = [node for node in nodes if not node.image or node.image in cited]
        return tuple(nodes)

    def _named(
        self, sentence: Sentence, mention: Mention, exact: tuple[Node, ...], near: tuple[Node, ...]
    ) -> tuple[Node, ...]:
        if self.index.has_tables:
            if not sentence.images:
                return exact + near
            cited = {number for _, number in sentence.images}
            return tuple([node for node in exact + near if not node.image or node.image in cited])
        nodes = exact or near
        pictured = [node for node in nodes if node.image]
        if pictured and sentence.images:
            number, sure = _image_of(sentence, mention)
            there = tuple(node for node in exact if node.image == number)
            there = there or tuple(node for node in near if node.image == number)
            if there or (sure and len(pictured) == len(nodes)):
                return there
        # "The sink in another photo" may share its name with one that is shown. The facts will tell which is meant.
        if len(exact) == 1 or 0 < len(pictured) < len(nodes):
            return nodes
        return next(((node,) for node in self.recent() if node in nodes), nodes)

    def remember(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            self.named.pop(node.id, None)
            self.named[node.id] = node

    def recent(self, count: int | None = None) -> Iterator[Node]:
        """The nodes named so far, the latest first."""
        return islice(reversed(self.named.values()), count)

    def best(self, facts: list[Fact]) -> Fact:
        return next((fact for fact in facts if fact.id in self.wanted), facts[0])

    def affirm(self, fact: Fact, *, negated: bool = False, credit: float = 1.0) -> None:
        """Notes that the sentence speaks of a fact. Giving it the wrong source halves the credit."""
        sentence, nodes = self.sentences[self.position], self.index.nodes
        ends = nodes[fact.subject], fact.predicate, nodes[fact.object] if fact.object else None, fact.value
        claim = Assertion(self.position, sentence.step, *ends, fact.seen_in)
        if negated != fact.negated:
            claim.denied = fact
        else:
            claim.fact, claim.credit = fact, credit / 2 if _misplaces(sentence, fact) else credit
        self.claims.append(claim)

    def invent(self, subject: Node | None, predicate: str | None, to: Node | str | None, seen_in: str) -> None:
        """Notes a claim that is no fact of the world."""
        other, value = (None, to) if isinstance(to, str) else (to, None)
        step = self.sentences[self.position].step
        self.claims.append(Assertion(self.position, step, subject, predicate, other, value, seen_in))


def _fits(node: Node, sort: str) -> bool:
    if sort == "thing":
        return node.type != "person"
    return sort in ("any", "owner", node.type, kind(node))


def _image_of(sentence: Sentence, mention: Mention) -> tuple[int, bool]:
    """The image cited just after a name, or else last before it, or else first; and whether that is sure."""
    number, sure = sentence.images[0][1], False
    for at, cited in sentence.images:
        if at < mention.start:
            number, sure = cited, not any(other.meaning and other.start < at for other in sentence.mentions)
        elif at - mention.end < 4 and not any(mention.start < other.start < at for other in sentence.mentions):
            return cited, True
    return number, sure


def _misplaces(sentence: Sentence, fact: Fact) -> bool:
    """Whether a sentence gives one source only, and the wrong one. "The cup in image 2" gives none."""
    words = sentence.words
    reads = not _TEXT.isdisjoint(sentence.rest)
    if reads == (fact.seen_in == "text"):
        return False
    if reads:
        ends = {mention.end for mention in sentence.mentions}
        return all(at - 1 in ends for at, _ in sentence.images) and not {"see", "seen", "shows"} & sentence.rest.keys()
    return any(
        (words[at - 1] == "from" and at - 1 == sentence.start) or words[at + 2] == "shows" for at, _ in sentence.images
    )
