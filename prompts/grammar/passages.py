"""This module writes a world's passages. They state every text fact, and nothing that has to be seen."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle
from random import Random

from msgspec.structs import replace

from hopweave.prompts.grammar.names import OCCUPATIONS, capitalised, introduction, mention, object_of
from hopweave.prompts.grammar.vocabulary import load, pools, relation_of
from hopweave.records import Fact, Node, Passage, World

_STYLE_DATA = load("styles")
_STYLES = {name: {part: pools(texts) for part, texts in parts.items()} for name, parts in _STYLE_DATA.items()}
_JOINS = (", while ", ", and ", "; ")
_FRAMED = 0.45
"""The share of statements that are wrapped in the style's voice. More would be tiresome."""


@dataclass(slots=True)
class _Sentence:
    """A sentence, with the facts that it states between `start` and `end`."""

    text: str
    facts: tuple[Fact, ...] = ()
    start: int = 0
    end: int = 0


def write_passages(world: World, style: str, rng: Random) -> World:
    """The world with a passage before its first image and one after each, and a span for each text fact."""
    author = _Author(world, style, rng)
    passages: list[Passage] = []
    placed: dict[str, Fact] = {}
    for number, facts in enumerate(spread(world, author.nodes, rng)):
        text = ""
        for gap, sentence in author.passage(facts, number):
            text += gap
            for fact in sentence.facts:
                span = (len(text) + sentence.start, len(text) + sentence.end)
                placed[fact.id] = replace(fact, passage=number, span=span)
            text += sentence.text
        passages.append(Passage(id=f"{world.id}-{number}", text=text, after_image=number, origin="invented"))
    return replace(world, passages=passages, facts=[placed.get(fact.id, fact) for fact in world.facts], style=style)


def spread(world: World, nodes: dict[str, Node], rng: Random) -> list[list[Fact]]:
    """The facts of each passage. One about a thing follows its image; the rest are dealt out, to scatter a chain."""
    shares: list[list[Fact]] = [[] for _ in range(len(world.images) + 1)]
    told = [fact for fact in world.facts if fact.seen_in == "text"]
    rng.shuffle(told)
    for fact in sorted(told, key=lambda fact: _named_image(fact, nodes) is None):
        image = _named_image(fact, nodes)
        (min(shares, key=len) if image is None else shares[image]).append(fact)
    return shares


def _named_image(fact: Fact, nodes: dict[str, Node]) -> int | None:
    """The image whose number the fact's wording gives. A description without one must not be placed by its image."""
    return fact.description.image if fact.description else nodes[str(fact.object)].image


class _Author:
    """Words the passages of one world, and remembers what it has introduced and which phrases it has just used."""

    def __init__(self, world: World, style: str, rng: Random) -> None:
        self.nodes = {node.id: node for node in world.nodes}
        self._last = len(world.images)
        self._rng = rng
        self._introduced: set[str] = set()
        self._occupations = rng.sample(OCCUPATIONS, len(OCCUPATIONS))
        self._speakers: list[str] = _STYLE_DATA[style].get("speakers", [])
        self._phrases = {
            part: cycle(rng.sample(pool[world.split], len(pool[world.split]))) for part, pool in _STYLES[style].items()
        }
        # The test split has fewer frames to choose from, so it uses them less often.
        self._framed = _FRAMED / 2 if world.split == "test" else _FRAMED

    def passage(self, facts: list[Fact], number: int) -> Iterator[tuple[str, _Sentence]]:
        """Each sentence, with what stands between it and the one before."""
        sentences = [_Sentence(next(self._phrases["leads" if number else "openings"]).format(n=number))]
        while facts:
            sentences.append(self._statement(facts))
        if number == self._last:
            sentences.append(_Sentence(next(self._phrases["closings"])))
        turns = cycle(self._speakers)
        for index, sentence in enumerate(sentences):
            if self._speakers and (index < 2 or index % 2):
                yield ("\n" if index else "") + f"{next(turns)}: ", sentence
            else:
                yield " " if index else "", sentence

    def _statement(self, facts: list[Fact]) -> _Sentence:
        """Takes one or two facts from the list and makes a sentence of them."""
        rng = self._rng
        first = facts.pop(0)
        fitting = [f for f in facts if f.object != first.object or f.description == first.description]
        shared = next(((f, end) for end in self._topics(first) for f in fitting if end in self._topics(f)), None)
        stated: tuple[Fact, ...]
        if shared:
            second, topic = shared
            stated, clause = (first, second), self._both(first, second, topic)
        elif fitting and rng.random() < 0.3:
            stated = first, fitting[0]
            clause = self._clause(first) + rng.choice(_JOINS) + self._clause(fitting[0])
        else:
            stated, clause = (first,), self._clause(first)
        if len(stated) == 2:
            facts.remove(stated[1])

        if rng.random() >= self._framed or ";" in clause:
            return _Sentence(f"{capitalised(clause)}.", stated, 0, len(clause))
        before, _, after = next(self._phrases["frames"]).partition("{}")
        return _Sentence(before + clause + after, stated, len(before), len(before) + len(clause))

    def _topics(self, fact: Fact) -> list[str]:
        """The ends that a sentence about the fact can begin with."""
        turns = relation_of(fact.predicate).of_object and self.nodes[str(fact.object)].type != "year"
        # Two facts that are joined on a described thing would tell the reader which thing it is.
        turns = turns and not fact.description
        return [str(fact.object), fact.subject] if turns else [fact.subject]

    def _both(self, first: Fact, second: Fact, topic: str) -> str:
        """Two facts about one topic."""
        thing = self.nodes[str(first.object)]
        same = (first.subject, first.object, first.description) == (second.subject, second.object, second.description)
        if same and thing.image and thing.type != "person":
            again = relation_of(second.predicate).of_subject[0].format("it")
            return f"{self._refer(first.subject)} {self._predicate(first, first.subject)} and also {again}"
        return f"{self._refer(topic)} {self._predicate(first, topic)} and {self._predicate(second, topic)}"

    def _clause(self, fact: Fact) -> str:
        topic = self._topics(fact)[0] if self._rng.random() < 0.3 else fact.subject
        return f"{self._refer(topic)} {self._predicate(fact, topic)}"

    def _predicate(self, fact: Fact, topic: str) -> str:
        """What the fact says of the end that is the sentence's topic."""
        relation = relation_of(fact.predicate)
        if topic == fact.subject:
            target = self.nodes[str(fact.object)]
            said = object_of(fact, target) if target.image else self._refer(target.id)
            return self._rng.choice(relation.of_subject).format(said)
        return self._rng.choice(relation.of_object).format(self._refer(fact.subject))

    def _refer(self, node_id: str) -> str:
        node = self.nodes[node_id]
        if node.image or node_id in self._introduced:
            return mention(node)
        self._introduced.add(node_id)
        return introduction(node, self._occupations.pop() if self._rng.random() < 0.4 else None)
