"""This module computes the grounded step score, which checks a model's steps by the facts that they state."""

from collections.abc import Sequence

from msgspec import Struct

from hopweave.records import PHOTO, Question, World
from hopweave.scoring.grounded.claims import ReadingState
from hopweave.scoring.grounded.reference import Reference, reference_of
from hopweave.scoring.grounded.trace import StatedStep, read, statements

ORDER_WEIGHT = 0.3
"""As in CRYSTAL's Ordered Match F1."""
_ASIDE = 0.5
"""What an idle step, or a name that is dropped and not used, costs beside a claim that is off the chain."""
_FREE_STEPS = 2
"""A trace may open and close with a step that states nothing new."""


class Grounding(Struct, frozen=True, kw_only=True):
    """How well a trace follows a question's facts. Each figure runs from 0 to 1."""

    score: float
    precision: float
    recall: float
    order: float
    stated_in: tuple[int | None, ...]
    """For each of the question's steps, the index of the trace's step that states it."""
    facts: tuple[tuple[str, ...], ...]
    """For each of the trace's steps, the ids of the world's facts that it states, on the chain or off it."""


def ground(world: World, question: Question, steps: Sequence[str]) -> Grounding:
    """Scores a trace by the facts that it states: their F1, less up to 30% for stating them out of order."""
    reference = reference_of(world, question)
    reading = read(reference, steps)
    found = statements(reference, reading)
    credit = sum(statement.credit for statement in found if statement)
    precision = recall = f1 = 0.0
    if credit:
        recall = credit / len(found)
        precision = credit / (credit + _waste(reference, reading, found, len(steps)))
        f1 = 2 * precision * recall / (precision + recall)
    order = _order(reference, found)
    facts: list[dict[str, None]] = [{} for _ in steps]
    for claim in reading.claims:
        if claim.fact:
            facts[claim.step][claim.fact.id] = None
    return Grounding(
        score=f1 * (1 - ORDER_WEIGHT * (1 - order)),
        precision=precision,
        recall=recall,
        order=order,
        stated_in=tuple(statement.step if statement else None for statement in found),
        facts=tuple(map(tuple, facts)),
    )


def _waste(reference: Reference, reading: ReadingState, found: list[StatedStep | None], steps: int) -> float:
    """Weighs the claims that are false or off the chain, the unused names, and the steps that add nothing."""
    astray = reading.astray
    idle = steps - sum(map(bool, found)) - len({claim.step for claim in astray})
    dropped = {
        named[0].id
        for sentence in reading.sentences
        if not sentence.denies
        for mention in sentence.mentions
        if mention.meaning and not mention.used
        if (named := mention.meaning.nodes) and named[0].type not in ("column", PHOTO)
        if reference.nodes.isdisjoint([node.id for node in named + mention.meaning.near])
    }
    return len(astray) + _ASIDE * (len(dropped) + max(0, idle - _FREE_STEPS))


def _order(reference: Reference, found: list[StatedStep | None]) -> float:
    """Of the pairs of stated steps in which one depends on the other, the share that is the right way round."""
    pairs = [
        first.sentence <= second.sentence
        for second, earlier in zip(found, reference.earlier, strict=True)
        if second
        for other in earlier
        if (first := found[other])
    ]
    return sum(pairs) / len(pairs) if pairs else 1.0
