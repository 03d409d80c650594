"""This module reads Label Studio's exports: JSON, with a task's annotations in a list, and JSON-MIN and CSV."""

from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from hopweave.sources.verdicts.entries import VerdictRow


class _Value(msgspec.Struct):
    choices: list[str] = []
    text: list[str] | str = []


class _Result(msgspec.Struct):
    from_name: str = ""
    value: _Value = msgspec.field(default_factory=_Value)


class _User(msgspec.Struct):
    id: int | None = None
    email: str | None = None


class _Annotation(msgspec.Struct):
    result: list[_Result] | None = None
    completed_by: int | str | _User | None = None
    was_cancelled: bool | None = False
    created_at: str | None = None
    updated_at: str | None = None


class _Task(msgspec.Struct):
    data: dict[str, Any]
    annotations: list[_Annotation] | None = None


def task_entries(place: str, raw: object) -> Iterator[VerdictRow]:
    """Drafts and predictions are no verdicts."""
    try:
        task = msgspec.convert(raw, _Task, strict=False)
    except msgspec.ValidationError as error:
        raise ValueError(f"{place} is not a Label Studio task ({error}); export the project as JSON") from None
    for annotation in task.annotations or [_Annotation()]:
        fields = {
            result.from_name: as_text(result.value.choices or result.value.text) for result in annotation.result or ()
        }
        fields |= {name: as_text(task.data.get(name)) for name in ("question_id", "content")}
        fields["reviewer"] = _reviewer(annotation.completed_by)
        fields["created"] = annotation.updated_at or annotation.created_at or ""
        yield VerdictRow(place, "label-studio", {} if annotation.was_cancelled else fields)


def flat_entry(place: str, fields: Mapping[str, str]) -> VerdictRow:
    created = fields.get("updated_at") or fields.get("created_at", "")
    return VerdictRow(place, "label-studio", {**fields, "reviewer": _reviewer(fields["annotator"]), "created": created})


def as_text(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(map(as_text, value))
    return "" if value is None else str(value)


def _reviewer(user: int | str | _User | None) -> str:
    """The open edition exports a user's number, and no name."""
    name = as_text((user.email or user.id) if isinstance(user, _User) else user)
    return f"label-studio-{name}" if name.isdecimal() else name
