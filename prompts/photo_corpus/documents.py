"""This module writes a ring's documents: on each of its things, on its photos, and on each outer entity."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from msgspec.structs import replace

from hopweave.graphs import lexicon
from hopweave.graphs.photos.pointers import LANDMARK, Pointer, landmark_phrase, with_article
from hopweave.graphs.routes.sights import PHOTOGRAPH
from hopweave.graphs.words import listed
from hopweave.prompts.grammar.names import capitalised, introduction
from hopweave.prompts.grammar.vocabulary import pools, relation_of
from hopweave.prompts.photo_corpus.names import WORDS
from hopweave.records import Fact, Node, World

_OPENINGS = {part: pools(WORDS[part]) for part in ("things", "lone", "photos", "more_photos")}


@dataclass(slots=True)
class Note:
    """A document that begins with one node, and the facts that it states. Each has its span, and no passage yet."""

    topic: Node
    text: str = ""
    facts: list[Fact] = field(default_factory=list)


def write_notes(ring: World, pointers: Mapping[str, Pointer], rng: Random) -> Iterator[Note]:
    """Each fact is in one note. No note holds two hops of a chain through the entities.

    A note on photos covers two or three, so that a reader who has found it must still look to know which is meant.
    """
    writer = _NoteWriter(ring, pointers, rng)
    topics = [node for node in ring.nodes if node.id in writer.about]
    yield from (writer.write([topic]) for topic in topics if topic.type != PHOTOGRAPH)
    photos = [topic for topic in topics if topic.type == PHOTOGRAPH]
    count = len(photos) // 2
    for number in range(count):
        neighbours = photos[number * len(photos) // count : (number + 1) * len(photos) // count]
        yield writer.write(rng.sample(neighbours, len(neighbours)))


class _NoteWriter:
    def __init__(self, ring: World, pointers: Mapping[str, Pointer], rng: Random) -> None:
        self._ring, self._pointers, self._rng = ring, pointers, rng
        self._nodes = {node.id: node for node in ring.nodes}
        order = {node.id: index for index, node in enumerate(ring.nodes)}
        self.about: defaultdict[str, list[Fact]] = defaultdict(list)
        for fact in ring.facts:
            ends = fact.subject, str(fact.object)
            self.about[ends[1] if ends[1] in pointers else max(ends, key=order.__getitem__)].append(fact)

    def write(self, topics: Sequence[Node]) -> Note:
        note = Note(topics[0])
        for topic in topics:
            start = len(note.text)
            if pointer := self._pointers.get(topic.id):
                self._point(note, pointer)
            self._state(note, topic, start)
        note.text = note.text.rstrip()
        return note

    def _point(self, note: Note, pointer: Pointer) -> None:
        """Says which photo is meant. Each landmark is recorded, so that an audit can look for others that fit."""
        thing, start = pointer.thing, len(note.text)
        pool = ("more_photos" if start else "photos") if thing.type == PHOTOGRAPH else "things"
        opening = str(self._rng.choice(_OPENINGS[pool if pointer.landmarks else "lone"][self._ring.split]))
        rest = listed([landmark_phrase(name) for name in pointer.landmarks])
        note.text += opening.format(thing=with_article(thing.name), rest=rest) + " "
        note.facts += [
            Fact(
                id=f"{self._ring.id}-{thing.id}-l{number}",
                subject=thing.id,
                predicate=LANDMARK,
                value=name,
                seen_in="text",
                origin="invented",
                span=(start, len(note.text) - 1),
            )
            for number, name in enumerate(pointer.landmarks)
        ]

    def _state(self, note: Note, topic: Node, opened: int) -> None:
        """Adds all that is said of the topic, its making first. A list of names has a sentence of its own."""
        by_predicate: defaultdict[str, list[Fact]] = defaultdict(list)
        for fact in self._rng.sample(self.about[topic.id], len(self.about[topic.id])):
            by_predicate[fact.predicate].append(fact)
        groups = sorted(
            by_predicate.values(), key=lambda facts: (len(facts), facts[0].predicate not in WORDS["making"])
        )
        if topic.box is None:
            self._add_sentence(note, topic, introduction(topic), groups, opened)
            return
        noun = lexicon.phrase(topic.name)
        self._add_sentence(note, topic, f"this {noun}", groups[:2], opened)
        if groups[2:]:
            self._add_sentence(note, topic, f"the same {noun}", groups[2:], len(note.text))

    def _add_sentence(self, note: Note, topic: Node, name: str, groups: Sequence[list[Fact]], opened: int) -> None:
        clauses = [self._clause(topic, facts) for facts in groups]
        if all(clause.startswith("was ") for clause in clauses):
            clauses[1:] = [clause.removeprefix("was ") for clause in clauses[1:]]
        note.text += capitalised(name) + " "
        for number, (facts, clause) in enumerate(zip(groups, clauses, strict=True)):
            note.text += "" if not number else ", " if number < len(groups) - 1 else ", and " if number > 1 else " and "
            # The first span takes in the opening, so that the proof knows all that the text says of the photo.
            span = (len(note.text) if number else opened, len(note.text) + len(clause))
            note.text += clause
            note.facts += [replace(fact, span=span) for fact in facts]
        note.text += ". "

    def _clause(self, topic: Node, facts: Sequence[Fact]) -> str:
        """Facts that differ only in the end that is not the topic."""
        relation, leads = relation_of(facts[0].predicate), facts[0].subject == topic.id
        others = [introduction(self._nodes[str(fact.object) if leads else fact.subject]) for fact in facts]
        return self._rng.choice(relation.of_subject if leads else relation.of_object).format(listed(others))
