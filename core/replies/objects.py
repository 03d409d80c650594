"""This module finds the JSON object that holds a reply's answer."""

import json
import re
from itertools import islice
from typing import NamedTuple

# Numbers stay as they were written: 4.50 is not turned into 4.5, nor 1e400 into infinity.
_JSON = json.JSONDecoder(parse_float=str, parse_int=str, strict=False)
_MOST_OBJECTS = 16
_KEYS = _STEP_KEYS, _ANSWER_KEYS = ("reasoningsteps", "steps", "reasoning"), ("finalanswer", "answer")
OBJECT_START = re.compile(r'\{\s*"')


class AnswerObject(NamedTuple):
    """A JSON object found in a reply. `steps` may be any JSON value, and `end` is where the object ends."""

    steps: object
    answer: str | None
    end: int


def object_in(text: str) -> AnswerObject | None:
    """The last object that has an answer or CRYSTAL's steps. Prose or a fence may surround it."""
    found = None
    for opening in islice(OBJECT_START.finditer(text), _MOST_OBJECTS):
        if found and opening.start() < found.end:
            continue
        try:
            value, end = _JSON.raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            continue
        members = {key.lower().replace("_", "").replace(" ", ""): member for key, member in value.items()}
        if not members.keys().isdisjoint((*_ANSWER_KEYS, _STEP_KEYS[0])):
            steps, answer = (next((members[key] for key in keys if key in members), None) for keys in _KEYS)
            found = AnswerObject(steps, answer_from(answer), end)
    return found


def answer_from(value: object) -> str | None:
    """A JSON value as an answer. A list is a set's items."""
    if isinstance(value, list):
        return "; ".join(item.strip() for item in value if isinstance(item, str) and item.strip()) or None
    if isinstance(value, bool):
        return str(value).lower()
    return (value.strip() or None) if isinstance(value, str) else None
