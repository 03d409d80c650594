"""This module reads where a trace finds the image that fits a described look, such as "a red bus and a bench"."""

from collections.abc import Iterator
from dataclasses import dataclass

from hopweave.graphs import lexicon
from hopweave.graphs.programs.operator import operator_of
from hopweave.records import Question, Sight
from hopweave.scoring.grounded.index import PhraseIndex
from hopweave.scoring.grounded.marks import Sentence
from hopweave.scoring.grounded.sentences import sentences
from hopweave.scoring.grounded.words import phrase, stem


@dataclass(frozen=True, slots=True)
class Look:
    """What is to be seen in an `image`: each of the `terms` in one of its wordings. It tells of `nodes` and `facts`."""

    image: int
    terms: list[set[str]]
    nodes: set[str]
    facts: set[str]

    def share_in(self, sentence: Sentence) -> float:
        """How much of the look a sentence finds. One that does not say where only repeats the question."""
        cited = {number for _, number in sentence.images}
        titled = any(
            node.id in self.nodes and _is_title(node.name, self) for m in sentence.mentions for node in m.nodes
        )
        if sentence.denies or sentence.is_list or not (cited == {self.image} if cited else titled):
            return 0.0
        said = _stems(*sentence.words[sentence.start : sentence.end])
        return sum(any(wording in said for wording in term) for term in self.terms) / len(self.terms)


def looks_of(index: PhraseIndex, question: Question) -> Iterator[tuple[int, Look]]:
    """Each part of a `find` has a step that waits for no other and cites an image, and they come in the same order.

    A stored dataset may have one such step for a whole `find`.
    """
    finds = [operation.look for operation in question.program if operator_of(operation.op).describes and operation.look]
    images: dict[int, int] = {}
    for place, step in enumerate(question.steps if finds else ()):
        if step.depends_on or (step.fact_id and index.facts[step.fact_id].seen_in == "text"):
            continue
        if cited := [number for sentence in sentences(index, 0, step.text) for _, number in sentence.images]:
            images[place] = cited[0]
    parts = [(sight,) for look in finds for sight in look]
    for (place, image), sights in zip(images.items(), parts if len(parts) == len(images) else finds, strict=False):
        yield place, _look(index, image, sights)


def _look(index: PhraseIndex, image: int, sights: tuple[Sight, ...]) -> Look:
    names = {sight.name for sight in sights if sight.name}
    values = {(sight.attribute or "name", sight.value) for sight in sights if sight.value}
    there = [node for node in index.nodes.values() if node.image == image]
    # A painting has what it depicts as values, and a photo has its things as nodes.
    words = names | {value for _, value in values}
    facts = [fact for node in there for fact in index.attributes.get(node.id, ()) if fact.value in words]
    said = sorted({("name", name) for name in names} | values)
    return Look(
        image,
        [{_stems(*phrase(one)) for one in (word, *lexicon.aliases(kind, word))} for kind, word in said],
        {node.id for node in there if node.name in names} | {fact.subject for fact in facts},
        {fact.id for fact in facts},
    )


def _is_title(name: str, look: Look) -> bool:
    """Whether it names the picture, and not something that the look mentions."""
    return not any(_stems(*phrase(name)) in term for term in look.terms)


def _stems(*words: str) -> str:
    return f" {' '.join(map(stem, words))} "
