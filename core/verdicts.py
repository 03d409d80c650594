"""This module defines the records of a human reviewer's judgement of a sample."""

import re
from datetime import UTC, datetime
from typing import Literal

from msgspec import Struct


class Verdict(Struct, frozen=True, kw_only=True):
    """A reviewer's judgement of the `content` of a sample. It outlasts refreshes, and lapses if that changes."""

    question_id: str
    content: str
    reviewer: str
    valid: bool
    unambiguous: bool
    cross_modal: bool
    answer: str = ""
    """The reviewer's own, given before the evidence was shown."""
    correction: str = ""
    note: str = ""
    via: Literal["page", "label-studio", "csv"]
    created: str = ""
    """When it was given, or else stored: ISO 8601, in UTC."""


CRITERIA = {
    "valid": "Valid: the evidence supports the expected answer",
    "unambiguous": "Unambiguous: no other answer would also be right",
    "cross_modal": "Cross-modal: it takes both the text and the images",
}
"""The fields of a verdict that are yes or no, with what a reviewer is asked."""

FORMULA = re.compile(r"\s*[=+@-]")
"""How a cell starts that a spreadsheet would run. A sheet has an apostrophe before it."""


class VerdictSubject(Struct, frozen=True, kw_only=True):
    """The question that a verdict is about, by its content hash. Its answer is the first of `accepted`."""

    question_id: str
    content: str
    domain: str
    accepted: tuple[str, ...]


def moment(created: str) -> datetime:
    """Parses a verdict's time into UTC. A time that names no zone is taken to be in UTC."""
    time = datetime.fromisoformat(created)
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
