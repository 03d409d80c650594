"""This module combines several reviewers' verdicts on one sample into a decision."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from hopweave.grading import accepts
from hopweave.records import UNANSWERABLE, UNANSWERABLE_ALIASES
from hopweave.verdicts import Verdict, VerdictSubject

Panels = dict[str, list[Verdict]]
"""By content: the verdict that stands, for each of its reviewers."""


class Decision(NamedTuple):
    """What becomes of a sample. `detail` is the new answer if it is corrected, or the reason if it is rejected."""

    outcome: Literal["passed", "corrected", "rejected", "waiting"]
    detail: str = ""


def panels_of(verdicts: Iterable[Verdict]) -> Panels:
    """Groups verdicts by content, and keeps each reviewer's last. They must come oldest first."""
    panels: defaultdict[str, dict[str, Verdict]] = defaultdict(dict)
    for verdict in verdicts:
        panels[verdict.content][person(verdict.reviewer)] = verdict
    return {content: [panel[name] for name in sorted(panel)] for content, panel in panels.items()}


def person(reviewer: str) -> str:
    """Normalises a reviewer's name, so that one typed in two ways does not count as two reviewers."""
    return " ".join(reviewer.casefold().split())


def rule(subject: VerdictSubject, panel: Sequence[Verdict], reviewers: int) -> Decision:
    """Decides on a sample. It is kept only if more than half of the panel pass it, or give the same correction."""
    if len(panel) < reviewers:
        return Decision("waiting")
    votes = [vote(subject, verdict) for verdict in panel]
    for one in votes:
        if one.outcome != "rejected" and 2 * sum(_agree(one, other) for other in votes) > len(votes):
            return one
    reasons = Counter(one.detail for one in votes if one.outcome == "rejected")
    return Decision(
        "rejected", reasons.most_common(1)[0][0] if 2 * reasons.total() > len(votes) else "reviewers disagree"
    )


def vote(subject: VerdictSubject, verdict: Verdict) -> Decision:
    """Turns one verdict into a decision. A correction mends a wrong answer, and no other fault."""
    if not verdict.unambiguous:
        return Decision("rejected", "ambiguous")
    # A chain that is broken on purpose may stop before it comes to an image.
    if not verdict.cross_modal and subject.accepted[:2] != (UNANSWERABLE, UNANSWERABLE_ALIASES[0]):
        return Decision("rejected", "not cross-modal")
    if (correction := " ".join(verdict.correction.split())) and not is_same_answer(correction, subject.accepted):
        return Decision("corrected", correction)
    return Decision("passed") if verdict.valid else Decision("rejected", "not valid")


def is_same_answer(answer: str, accepted: Sequence[str]) -> bool:
    """Compares answers as a model's is graded. A list may come in any order, unless it holds numbers."""
    return accepts(answer, accepted, items=() if any(map(str.isdigit, answer)) else accepted[:1])


def _agree(one: Decision, other: Decision) -> bool:
    return one == other or (one.outcome == other.outcome and is_same_answer(one.detail, [other.detail]))
