"""This module holds the conventions of CRIT's and CRYSTAL's files, which their readers and writers share."""

from collections.abc import Iterable, Mapping
from string import ascii_uppercase

CRIT_NAMES = {"natural": "natural_image", "video": "video", "paper": "scientific_paper"}
"""What CRIT's files call each domain."""
CRIT_MARK = "image_num_per_bin"
"""A field that only CRIT's records have."""


def without_remark(answer: str) -> list[str]:
    """The answer's shorter form, if it has one. What follows it in brackets is a remark, which CRIT does not score."""
    short = answer.partition("(")[0].strip()
    return [short] if ")" in answer and short not in ("", answer) else []


def lettered(choices: Iterable[str]) -> dict[str, str]:
    return dict(zip(ascii_uppercase, choices, strict=False))


def with_choices(question: str, choices: Mapping[str, str]) -> str:
    """A question as CRYSTAL asks it, with a line for each lettered choice."""
    return "\n".join([question, *(f"{letter}) {choice}" for letter, choice in choices.items())])
