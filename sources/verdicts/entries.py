"""This module defines the row that every file of verdicts is read into, and makes a verdict of it."""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from hopweave.verdicts import CRITERIA, Verdict, moment

_YES = ("yes", "y", "true", "1", "1.0", "ja", "oui", "sí", "si", "sim", "wahr", "vrai", "verdadero", "waar", "vero")
_NO = ("no", "n", "false", "0", "0.0", "nein", "non", "não", "nee", "falsch", "faux", "falso", "onwaar")
_TRUTH = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)
"""Excel saves TRUE and FALSE in the language of its user."""


class VerdictRow(NamedTuple):
    """This is a row, a line or an annotation, with its fields as text. One that was skipped has none."""

    place: str
    via: Literal["page", "label-studio", "csv"]
    fields: Mapping[str, str]


def verdict_of(entry: VerdictRow, reviewer: str = "") -> Verdict | None:
    """Returns a row's verdict, or None if it is blank. `reviewer` stands in where the row names nobody.

    It raises ValueError if it is filled in wrongly, or in part.
    """

    def field(name: str) -> str:
        return entry.fields.get(name, "").strip()

    if not any(map(field, (*CRITERIA, "correction"))):
        return None
    valid, unambiguous, cross_modal = (_truth(name, field(name)) for name in CRITERIA)
    if not field("question_id"):
        raise ValueError("question_id is empty")
    if not (reviewer := field("reviewer") or reviewer.strip()):
        raise ValueError("it names no reviewer; fill in that column, or pass --reviewer NAME")
    return Verdict(
        question_id=re.sub(r"^[qQ]-", "", field("question_id")).lower(),
        content=re.sub(r"^[cC]-", "", field("content")).lower(),
        reviewer=reviewer,
        valid=valid,
        unambiguous=unambiguous,
        cross_modal=cross_modal,
        answer=field("answer"),
        correction=field("correction"),
        note=field("note").replace("\r\n", "\n"),
        via=entry.via,
        created=_time(field("created")),
    )


def _truth(name: str, value: str) -> bool:
    if value.casefold() not in _TRUTH:
        raise ValueError(f"{name} is {repr(value) if value else 'empty'}; write yes or no")
    return _TRUTH[value.casefold()]


def _time(created: str) -> str:
    try:
        return created and moment(created).isoformat()
    except (ValueError, OverflowError):
        raise ValueError(f"its time is {created!r}; write it like 2026-01-31T09:30:00Z") from None
