"""This module reads predictions, which are each row's id with its answer and steps."""

import ast
import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from hopweave.errors import SourceError
from hopweave.replies.objects import answer_from
from hopweave.replies.thinking import split_thoughts
from hopweave.scoring.completions import Completion, is_thought, steps_from
from hopweave.sources.predictions.rows import ID_FIELDS, PredictionRow, rows_in

Parser = Callable[..., Completion]
"""Takes a reply, and `cut_off=True` if the file says that it reached its limit of tokens."""

# The fullest first, and `answer` last: beside any of the others, it is often the reference's.
_REPLY_FIELDS = (
    "completion",
    "response",
    "reply",
    "original_prediction",
    "prediction",
    "pred",
    "output",
    "model_output",
    "predicted_answer",
    "model_answer",
    "final_answer",
    "answer",
)
_STEP_FIELDS = ("reasoning_steps", "predicted_steps", "steps", "reasoning")
_MOST_NAMED = 5


class Predictions(NamedTuple):
    """Here `repeated` names the ids that came again with the same reply, and `fields` those that were read."""

    replies: dict[str, Completion]
    repeated: list[str]
    fields: list[str]


def read_predictions(file: Path, parse: Parser) -> Predictions:
    """Two different replies for one id are an error, since choosing between them would change the score."""
    rows = rows_in(file)
    fields = _reply_fields(file, rows)
    replies: dict[str, Completion] = {}
    places: dict[str, list[str]] = {}
    conflicts: dict[str, None] = {}
    for row in rows:
        if row.id is None:
            raise SourceError(f"{file}, {row.place} has no id; give it one, under any of {', '.join(ID_FIELDS)}")
        reply = _reply(row.fields, fields, parse)
        places.setdefault(row.id, []).append(row.place)
        if replies.setdefault(row.id, reply) != reply:
            conflicts[row.id] = None
    if conflicts:
        named = some([f"{id} ({', '.join(places[id][:_MOST_NAMED])})" for id in conflicts])
        raise SourceError(f"{file} has duplicate ids with different predictions: {named}. Keep one for each id.")
    return Predictions(replies, [id for id, found in places.items() if len(found) > 1], fields)


def some(names: Sequence[str], most: int = _MOST_NAMED) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def steps_in(value: object) -> list[str]:
    """Steps as a list of texts or of Hopweave's records, as such a list written into a cell, or as lines."""
    listed = as_list(value)
    if isinstance(listed, list):
        return steps_from([step.get("text") if isinstance(step, dict) else step for step in listed])
    return steps_from(listed)


def as_list(value: object) -> object:
    """A cell may hold a list in JSON or, if pandas wrote it, in Python."""
    if isinstance(value, str) and value.lstrip().startswith("["):
        for read in json.loads, ast.literal_eval:
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                if isinstance(listed := read(value.strip()), list):
                    return listed
    return value


def _reply_fields(file: Path, rows: list[PredictionRow]) -> list[str]:
    """Picks the fields once for all rows, so that a blank reply never gives way to the reference's answer."""
    present = [[name for name in _REPLY_FIELDS if name in row.fields] for row in rows]
    passed_over = {name for names in present for name in names[1:]}
    chosen = {names[0] for names in present if names} - passed_over
    if not chosen and not any(name in row.fields for row in rows for name in _STEP_FIELDS):
        found = some(list(rows[0].fields), 10) or "none"
        raise SourceError(f"{file} has no field named answer, prediction or completion. Its fields are: {found}")
    return [name for name in _REPLY_FIELDS if name in chosen]


def _reply(row: Mapping[str, Any], fields: Sequence[str], parse: Parser) -> Completion:
    if row.get("fault") == "reply cut off" or row.get("finish_reason") == "length":
        parse = partial(parse, cut_off=True)
    name = next((name for name in fields if name in row), "")
    value = row.get(name)
    if isinstance(value, dict):
        reply = _reply(value, ["final_answer", "answer", "content"], parse)
    elif isinstance(value, list) and value and isinstance(value[-1], dict):
        # A conversation, as TRL keeps it, or a turn's parts.
        reply = _reply(value[-1], [] if is_thought(value[-1]) else ["content", "text"], parse)
    else:
        text = answer_from(value) or ""
        reply = parse(text)
        if reply.answer is None and reply.verbatim is None and name.endswith("answer"):
            reply = Completion([], split_thoughts(text).said.strip() or None)
    # A row that was copied from an export, with the reference's `answer`, has the reference's `steps` too.
    copied = "answer" in row and "answer" not in fields
    names = (name for name in _STEP_FIELDS if name != "steps" or not copied)
    return replace(reply, steps=next(filter(None, (steps_in(row.get(name)) for name in names)), reply.steps))
