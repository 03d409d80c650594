"""This module measures how much of the work the images do, from the facts of the questions' steps."""

from collections import Counter
from dataclasses import dataclass, field

from msgspec import Struct

from hopweave.graphs.proof.prove import Proof
from hopweave.graphs.proof.visual_facts import VisualFacts
from hopweave.records import Question, World


class Looks(Struct):
    """What a domain's proven questions take from its images. Shares run from 0 to 1."""

    visual_facts: int
    """The distinct ones that questions rest on. A fact counts once, in however many worlds it is."""
    images_looked_at: int
    """The images that hold one of those facts."""
    facts_per_question: float
    """The mean number of visual facts on a question's path."""
    returns_to_text: float
    """The share of questions in which a fact of the text builds on a look."""
    place_answers: float
    """The share of answers that say where in its image a thing is."""
    commonest_answer: str | None
    commonest_answer_share: float
    either_or: float
    """The share of questions that offer two answers, such as yes and no."""


@dataclass
class LookTally:
    """Adds up the `Looks` of one domain."""

    facts: set[str] = field(default_factory=set)
    images: set[str] = field(default_factory=set)
    answers: Counter[str] = field(default_factory=Counter)
    sums: Counter[str] = field(default_factory=Counter)

    def add(self, world: World, question: Question, proof: Proof) -> None:
        kind, trace, _ = proof
        visual = VisualFacts(world)
        facts = visual.of(question)
        self.facts.update(map(visual.key, facts))
        self.images.update(trace.graph.picture_of[fact.subject].image.id for fact in facts)
        self.answers[question.answer] += 1
        self.sums["facts"] += len(facts)
        self.sums["returns"] += _returns_to_text(question, {fact.id for fact in facts})
        self.sums["places"] += kind.name(trace) == "place"
        self.sums["either-or"] += bool(kind.options(trace))

    def report(self) -> Looks:
        divisor = self.answers.total() or 1
        answer, count = min(self.answers.items(), key=lambda item: (-item[1], item[0]), default=(None, 0))
        return Looks(
            visual_facts=len(self.facts),
            images_looked_at=len(self.images),
            facts_per_question=self.sums["facts"] / divisor,
            returns_to_text=self.sums["returns"] / divisor,
            place_answers=self.sums["places"] / divisor,
            commonest_answer=answer,
            commonest_answer_share=count / divisor,
            either_or=self.sums["either-or"] / divisor,
        )


def _returns_to_text(question: Question, seen: set[str]) -> bool:
    """Tells whether a step of the text depends on a look. A second branch that merely comes after one does not."""
    after_a_look: set[int] = set()
    for index, step in enumerate(question.steps):
        if step.fact_id in seen:
            after_a_look.add(index)
        elif not after_a_look.isdisjoint(step.depends_on):
            if step.fact_id is not None:
                return True
            after_a_look.add(index)
    return False
