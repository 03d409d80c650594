"""This module sorts a wrong answer into CRIT's kinds of error, by where its steps leave the chain."""

from collections.abc import Sequence

from hopweave.records import Fact, Node, Question, World
from hopweave.scoring.grounded.claims import Assertion
from hopweave.scoring.grounded.reference import Reference, reference_of
from hopweave.scoring.grounded.trace import read, statements
from hopweave.scoring.grounded.words import phrase
from hopweave.scoring.results import Diagnosis


def diagnose(world: World, question: Question, steps: Sequence[str], answer: str | None) -> Diagnosis:
    """Why a wrong answer is wrong. `hop` is the number of the question's step at which the trace leaves the chain."""
    reference = reference_of(world, question)
    reading = read(reference, steps)
    found = statements(reference, reading)
    astray = reading.astray
    # A step that is skipped is no error if the trace goes on from its result.
    passed = {
        other
        for place, earlier in enumerate(reference.earlier)
        if found[place] and reference.facts[place]
        for other in earlier
    }
    missed = [place for place, fact in enumerate(reference.facts) if fact and not found[place]]
    left = [place for place in missed if place not in passed]
    if not left and reference.gap and not found[-1] and (any(found) or astray):
        detail = "It goes on where the text leads no further, so the question has no answer."
        return Diagnosis(kind="text comprehension", hop=len(found), detail=detail)
    if not left:
        return _after_the_facts(reference, astray, answer) if any(found) else Diagnosis(kind="unclear")
    for place, conclusion in reference.conclusions.items():
        if place < left[0] and not found[place] and astray:
            decoy = next((claim.subject for claim in reversed(astray) if claim.value is not None), None)
            if decoy and decoy.id in reference.nodes - conclusion.nodes:
                detail = "It finds the right values, but draws the wrong conclusion from them."
                return Diagnosis(kind="answer generation", hop=place + 1, decoy=_name(decoy), detail=detail)
    # Of several open branches, the one that went wrong is the one that a stray claim is about.
    options = [
        (_likeness(reference, place, claim), -place, -number, claim)
        for place in left
        if reference.earlier[place].isdisjoint(left)
        for number, claim in enumerate(astray)
    ]
    if not options:
        hop = left[0] + 1 if any(found) else None
        return Diagnosis(
            kind="unclear", hop=hop, detail="The trace states nothing in place of the facts that it lacks."
        )
    _, place, _, claim = max(options, key=lambda option: option[:3])
    return _blame(reference, -place, claim)


def _after_the_facts(reference: Reference, astray: list[Assertion], answer: str | None) -> Diagnosis:
    for claim in reversed(astray):
        if answer and claim.fact and claim.value and claim.subject and phrase(claim.value) == phrase(answer):
            detail = f"It finds the right facts, but answers from this: {_told(claim)}."
            return Diagnosis(
                kind="evidence localisation", hop=len(reference.facts), decoy=_name(claim.subject), detail=detail
            )
    given = f"answers “{answer}”" if answer else "gives no answer"
    return Diagnosis(
        kind="answer generation", detail=f"It finds the facts that lead to “{reference.question.answer}”, but {given}."
    )


def _anchors(reference: Reference, place: int, fact: Fact) -> set[str]:
    """The end of a fact that the reader has in hand before taking it."""
    reached = {
        end
        for other in reference.earlier[place]
        if (known := reference.facts[other])
        for end in (known.subject, known.object)
    }
    reached |= {operation.node for operation in reference.question.program}
    return {end for end in (fact.subject, fact.object) if end and end in reached} or {fact.subject}


def _likeness(reference: Reference, place: int, claim: Assertion) -> int:
    """How much a claim looks like an attempt at a step."""
    fact = reference.facts[place]
    assert fact
    ends = {node.id for node in (claim.subject, claim.object) if node}
    anchored = not ends.isdisjoint(_anchors(reference, place, fact))
    return 2 * anchored + (anchored and claim.predicate == fact.predicate) + (claim.seen_in == fact.seen_in)


def _blame(reference: Reference, place: int, claim: Assertion) -> Diagnosis:
    fact = reference.facts[place]
    assert fact
    anchors = _anchors(reference, place, fact)
    ends = [node for node in (claim.subject, claim.object) if node]
    strangers = [node for node in ends if node.id not in anchors]
    anchored = len(strangers) < len(ends)
    if not anchored and fact.subject in anchors and fact.object:
        strangers.reverse()
    decoy = next((_name(node) for node in strangers if node.id not in (fact.subject, fact.object)), None)
    elsewhere = claim.value is not None and (not anchored or claim.predicate not in (None, fact.predicate))
    if claim.fact or elsewhere:
        detail = f"It turns to the wrong evidence: {_told(claim)}."
        return Diagnosis(kind="evidence localisation", hop=place + 1, decoy=decoy, detail=detail)
    if claim.seen_in == "image":
        detail = f"It says that {_told(claim)}, which is not what the image shows."
        return Diagnosis(kind="visual perception", hop=place + 1, decoy=decoy, detail=detail)
    detail = f"It says that {_told(claim)}, which is not what the text says."
    return Diagnosis(kind="text comprehension", hop=place + 1, decoy=decoy, detail=detail)


def _name(node: Node | None) -> str:
    if node is None:
        return "something that is not there"
    return f"{node.name} in image {node.image}" if node.image else node.name


def _told(claim: Assertion) -> str:
    if claim.value is None:
        told = f"{_name(claim.subject)} {claim.predicate} {_name(claim.object)}"
    else:
        told = f"{_name(claim.subject)} has {claim.predicate or 'the value'} “{claim.value}”"
    return f"it is not so that {told}" if claim.denied else told
