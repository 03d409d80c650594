"""This module defines the scores of one reply, from which summaries and reports are made."""

from typing import Literal

from msgspec import Struct

ErrorKind = Literal["evidence localisation", "visual perception", "text comprehension", "answer generation", "unclear"]
Retrieved = Literal["none", "under half", "half or more", "whole chain"]


class Diagnosis(Struct, frozen=True, kw_only=True):
    """Why an answer is wrong. `hop` counts from 1, and `decoy` names the node that was followed in its place."""

    kind: ErrorKind
    hop: int | None = None
    decoy: str | None = None
    detail: str = ""


class ReplyScore(Struct, kw_only=True):
    """The scores of one model's reply to one question. Each runs from 0 to 1, or is None if it does not apply."""

    model: str
    setting: str
    form: str
    id: str
    world_id: str
    """What is resampled together. It is the question's own id where the references have no worlds."""
    domain: str | None = None
    mode: str | None = None
    hops: int | None = None
    evidence_found: float | None = None
    """The share of the gold texts and images that the model was shown, if a retriever chose what to show."""
    visual_facts: list[str] = []
    """The keys of those that the question rests on, if its world is known."""

    question: str
    expected: str
    reference_steps: list[str] = []
    status: Literal["answered", "unparsable", "missing"]
    answer: str | None = None
    steps: list[str] = []

    exact_match: float
    token_f1: float
    chance: float | None = None
    """What a blind pick among its options scores, if the question is multiple choice."""
    items: tuple[int, int, int]
    """True positives, false positives and false negatives, which micro-F1 pools."""
    precision: float | None = None
    recall: float | None = None
    match_f1: float | None = None
    ordered_match_f1: float | None = None
    grounded: float | None = None
    diagnosis: Diagnosis | None = None

    @property
    def retrieved(self) -> Retrieved | None:
        if (found := self.evidence_found) is None:
            return None
        return "whole chain" if found == 1 else "half or more" if found >= 0.5 else "under half" if found else "none"


Result = ReplyScore
"""The name under which `ReplyScore` was first released."""
