"""This module reads what a sentence says that a pictured thing looks like."""

from collections.abc import Container

from hopweave.records import PHOTO, Node
from hopweave.scoring.grounded.claims import ReadingState
from hopweave.scoring.grounded.marks import Sentence, ValueMention


def read_attributes(reading: ReadingState, sentence: Sentence, asked: Container[str], path: Container[str]) -> None:
    """Reads the kinds of attribute that are `asked`, so "the red bus" claims nothing in a question of shape."""
    said = [(value, *pair) for value in sentence.values for pair in value.attributes if pair[0] in asked]
    since = sentence.start
    for place, (value, name, word) in enumerate(said):
        if any(_offers_choice(sentence, value, other) for other, _, rival in said if rival != word):
            continue
        if place and said[place - 1][2] != word:
            since = said[place - 1][0].end
        owners = _owners(reading, sentence, value, since)
        facts = [
            fact
            for node in owners
            for fact in reading.index.attributes.get(node.id, ())
            if fact.predicate == name and fact.value == word
        ]
        # A wrong value for the chain's own thing is not saved by a neighbour that has it.
        own = next((node for node in owners if node.id in path and _has(reading, node, name)), None)
        if own:
            facts = [fact for fact in facts if fact.subject == own.id or fact.id in reading.wanted]
        if facts:
            reading.affirm(reading.best(facts), negated=value.negated)
        elif owners and not (value.negated or value.weak):
            reading.invent(own or owners[0], name, word, "image")


def _has(reading: ReadingState, node: Node, name: str) -> bool:
    facts = reading.index.attributes.get(node.id, ())
    return any(fact.predicate == name and fact.id in reading.wanted for fact in facts)


def _offers_choice(sentence: Sentence, one: ValueMention, other: ValueMention) -> bool:
    """Whether two values stand in a list, such as "left, middle or right", which asserts neither."""
    between = sentence.words[min(one.end, other.end) : max(one.start, other.start)]
    return one.negated == other.negated and (not between or (len(between) < 4 and "or" in between))


def _owners(reading: ReadingState, sentence: Sentence, value: ValueMention, since: int) -> list[Node]:
    """The things that a value may be said of, the likeliest first. A name that fits several says nothing."""
    pictured = [
        m
        for m in sentence.mentions
        if m.start != value.start and any(node.image and node.type != PHOTO for node in m.nodes)
    ]
    chosen = (
        [m for m in pictured if m.start == value.end and m.meaning and sentence.gaps[m.start] == " "]
        or [m for m in reversed(pictured) if since <= m.start < value.start]
        or [m for m in pictured if m.start > value.start][:1]
        or pictured[-1:]
    )
    chosen = [m for m in chosen if m.meaning] or chosen
    for mention in chosen:
        mention.used = True
    owners = [
        node
        for mention in chosen
        if not mention.meaning or len({node.image for node in mention.nodes}) == 1
        for node in (mention.nodes if mention.meaning else [node for node in mention.nodes if node.image][:2])
    ]
    if chosen or any(mention.meaning and not mention.nodes for mention in sentence.mentions):
        return owners
    return list(reading.pointed(sentence, "pictured")[:1])
