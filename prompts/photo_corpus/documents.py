"""This module writes a corpus's documents: one about each thing of a ring, and one about each outer entity."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from msgspec.structs import replace

from hopweave.graphs import lexicon
from hopweave.graphs.photos.pointers import LANDMARK, Pointer, landmark_phrase, with_article
from hopweave.graphs.words import listed
from hopweave.prompts.grammar.names import capitalised, introduction
from hopweave.prompts.grammar.vocabulary import load, pools, relation_of
from hopweave.prompts.photo_corpus.names import WORDS
from hopweave.records import Fact, Node, Split, World

_OPENINGS = {part: pools(WORDS[part]) for part in ("photos", "lone")}
_FRAMES = {style: pools(parts["frames"]) for style, parts in load("styles").items()}
_FRAMED = 0.3


@dataclass(frozen=True, slots=True)
class Note:
    """A document about one node, with the facts that it states. Each has its span, and no passage yet."""

    topic: Node
    text: str
    facts: list[Fact]


def write_notes(ring: World, pointers: Mapping[str, Pointer], styles: Sequence[str], rng: Random) -> Iterator[Note]:
    """Each fact is in one note. No note holds two hops of a chain through the entities."""
    nodes = {node.id: node for node in ring.nodes}
    order = {node.id: index for index, node in enumerate(ring.nodes)}
    about: defaultdict[str, list[Fact]] = defaultdict(list)
    for fact in ring.facts:
        ends = fact.subject, str(fact.object)
        about[ends[1] if ends[1] in pointers else max(ends, key=order.__getitem__)].append(fact)

    for topic, facts in ((nodes[id], facts) for id, facts in about.items()):
        pointer = pointers.get(topic.id)
        opening = _opening(pointer, ring.split, rng) if pointer else ""
        text = opening and f"{opening} "
        frames = _FRAMES[rng.choice(styles)][ring.split]
        placed: list[Fact] = []
        predicates = list(dict.fromkeys(fact.predicate for fact in facts))
        for predicate in rng.sample(predicates, len(predicates)):
            stated = [fact for fact in rng.sample(facts, len(facts)) if fact.predicate == predicate]
            clause = _clause(topic, stated, nodes, rng)
            before, _, after = (rng.choice(frames) if rng.random() < _FRAMED else "{}.").partition("{}")
            start = len(text) + len(before)
            text += capitalised(before + clause + after) + " "
            # The first span takes in the opening, so that the proof knows all that the text says of the photo.
            span = (start if placed or topic.box is None else 0, start + len(clause))
            placed += [replace(fact, span=span) for fact in stated]
        landmarks = _landmark_facts(pointer, ring.id, (0, len(opening))) if pointer else ()
        yield Note(topic, text.rstrip(), [*placed, *landmarks])


def _opening(pointer: Pointer, split: Split, rng: Random) -> str:
    opening = str(rng.choice(_OPENINGS["photos" if pointer.landmarks else "lone"][split]))
    return opening.format(
        thing=with_article(pointer.thing.name), rest=listed([landmark_phrase(name) for name in pointer.landmarks])
    )


def _landmark_facts(pointer: Pointer, ring_id: str, span: tuple[int, int]) -> Iterator[Fact]:
    """What the opening says of the photo, so that an audit can look for others that fit."""
    for number, name in enumerate(pointer.landmarks):
        yield Fact(
            id=f"{ring_id}-{pointer.thing.id}-l{number}",
            subject=pointer.thing.id,
            predicate=LANDMARK,
            value=name,
            seen_in="text",
            origin="invented",
            span=span,
        )


def _clause(topic: Node, facts: Sequence[Fact], nodes: Mapping[str, Node], rng: Random) -> str:
    """Facts that differ only in the end that is not the topic."""
    relation, leads = relation_of(facts[0].predicate), facts[0].subject == topic.id
    others = listed([introduction(nodes[str(fact.object) if leads else fact.subject]) for fact in facts])
    name = introduction(topic) if topic.box is None else f"the {lexicon.phrase(topic.name)}"
    return f"{name} {rng.choice(relation.of_subject if leads else relation.of_object).format(others)}"
