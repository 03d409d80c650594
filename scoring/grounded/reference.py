"""This module works out what a question asks of a trace, from the facts of its steps and from its descriptions."""

from dataclasses import dataclass
from functools import lru_cache

from hopweave.errors import DatasetError
from hopweave.graphs.papers.lines import LABELLED, MARKED
from hopweave.graphs.programs.operator import operator_of
from hopweave.graphs.routes.comparing import YES
from hopweave.records import Question, World
from hopweave.scoring.grounded.gaps import gap_of
from hopweave.scoring.grounded.index import PhraseIndex
from hopweave.scoring.grounded.looks import looks_of
from hopweave.scoring.grounded.sentences import sentences
from hopweave.scoring.grounded.words import Phrase, listed, phrase

HIGHER, LOWER = listed("higher"), listed("lower")


@dataclass(frozen=True, slots=True)
class Conclusion:
    """What a step with no fact arrives at: some nodes, or else the answer. `rank` is 1 if highest, -1 if lowest."""

    nodes: frozenset[str]
    answers: tuple[Phrase, ...]
    rank: int
    agrees: bool | None = None
    """The answer of a comparison that asks yes or no."""


class Reference:
    """Each list has an entry for each of the question's steps."""

    def __init__(self, index: PhraseIndex, question: Question) -> None:
        for step in question.steps:
            if step.fact_id and step.fact_id not in index.facts:
                raise DatasetError(
                    f"question {question.id} uses the fact {step.fact_id}, which its world lacks; "
                    "take the world and the question from one version of the dataset"
                )
        self.index, self.question = index, question
        self.looks = dict(looks_of(index, question))
        self.facts = [index.facts[step.fact_id] if step.fact_id else None for step in question.steps]
        self.wanted = {fact.id for fact in self.facts if fact}
        self.nodes = {end for fact in self.facts if fact for end in (fact.subject, fact.object) if end}
        for look in self.looks.values():
            self.wanted |= look.facts
            self.nodes |= look.nodes
        self.gap = gap_of(index, question)
        """What the last step finds missing, if the question is unanswerable."""
        self.nodes |= self.gap.nodes if self.gap else set()
        self.counts = any(operator_of(operation.op).counts for operation in question.program)
        self.asked = {fact.predicate for fact in self.facts if fact and fact.object is None}
        looks = [fact.description.look for fact in self.facts if fact and fact.description]
        self.described = {sight.name for look in (*looks, *(one.look for one in question.program)) for sight in look}
        """The names by which the question or its passages describe things."""
        self.conclusions = {
            place: self._conclusion(place) for place, fact in enumerate(self.facts) if not (fact or place in self.looks)
        }
        self.earlier: list[set[int]] = []
        """The steps that must come before each."""
        for place, step in enumerate(question.steps):
            # A cell waits for its own row to be found, and not for the row that it will be compared with.
            needed = [other for other in step.depends_on if self._meet(place, other)] or step.depends_on
            self.earlier.append({*needed}.union(*(self.earlier[other] for other in needed)))

    def finds_line(self, place: int) -> bool:
        fact = self.facts[place]
        return fact is not None and fact.predicate in (LABELLED, MARKED)

    def names(self, place: int) -> set[Phrase]:
        """The names of a step's ends, by which a label in the text meets its row in an image."""
        fact = self.facts[place]
        if fact is None:
            return set()
        names = [self.index.nodes[end].name for end in (fact.subject, fact.object) if end]
        return set(map(phrase, [*names, str(fact.value)] if self.finds_line(place) else names))

    def _meet(self, one: int, other: int) -> bool:
        return not (self.facts[one] and self.facts[other]) or not self.names(one).isdisjoint(self.names(other))

    def _conclusion(self, place: int) -> Conclusion:
        question = self.question
        if operator_of(question.program[-1].op).is_binary:
            # As multiple choice, the answer is a letter and its word is an alias.
            return Conclusion(frozenset(), (), 0, agrees=YES in (question.answer, *question.aliases))
        said = sentences(self.index, 0, question.steps[place].text)
        rest = {word for sentence in said for word in sentence.rest}
        rank = bool(rest & HIGHER) - bool(rest & LOWER)
        last = place == len(question.steps) - 1
        meanings = (mention.meaning for sentence in said for mention in sentence.mentions if mention.meaning)
        nodes = frozenset(node.id for meaning in meanings for node in meaning.nodes) & self.nodes
        if last and not (rank and nodes):
            return Conclusion(frozenset(), tuple(map(phrase, question.answer_items or [question.answer])), 0)
        return Conclusion(nodes, (), rank)


class _Key:
    """Lets a record be a cache's key. Equal ids are not enough: a review or another build may have changed it."""

    __slots__ = ("id", "parts", "question", "world")

    def __init__(self, world: World, question: Question | None = None) -> None:
        self.world, self.question = world, question
        self.id = world.id, question and question.id
        self.parts = world.nodes, world.facts, question

    def __hash__(self) -> int:
        return hash(self.id)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Key) and self.parts == other.parts


@lru_cache(maxsize=64)
def _index(key: _Key) -> PhraseIndex:
    return PhraseIndex(key.world)


@lru_cache(maxsize=64)
def _reference(key: _Key) -> Reference:
    assert key.question
    return Reference(_index(_Key(key.world)), key.question)


def reference_of(world: World, question: Question) -> Reference:
    return _reference(_Key(world, question))
