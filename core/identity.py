"""This module hashes a question's content, so that the same question can be recognised in another version."""

from msgspec import Raw, Struct, json
from msgspec.structs import fields

from hopweave.hashing import digest
from hopweave.records import Image, Operation, Question, Sight, World

WorldQuestion = tuple[World, Question]
"""A question together with the world that it is about."""

_FIRST_FIELDS: dict[type[Struct], str] = {
    Image: "id path source time label licence width height annotator",
    Operation: "op node predicate inverse type mentioned attribute image lowest inputs look other",
    Sight: "name attribute value",
}
"""The fields that these records had in format 1. Never add to them."""
_LATER_DEFAULTS = {
    record: {field.name: field.default for field in fields(record) if field.name not in first.split()}
    for record, first in _FIRST_FIELDS.items()
}


def lasting_digest(*parts: object) -> str:
    """A `digest` that stays the same when a record gains a field, for as long as that field has its default."""
    return digest(*map(_without_later_defaults, parts))


def context_digest(world: World) -> str:
    """A hash of what a reader is shown before the question."""
    return digest([image.id for image in world.images], [(p.after_image, p.text) for p in world.passages])


def content_digest(context: str, question: Question) -> str:
    """A hash of a sample as a reader sees it, with its answer. `context` is its world's `context_digest`.

    Steps count only where no proof stands behind them, since there they are what people vouch for.
    """
    steps = [step.text for step in question.steps] if question.answer_origin == "source" else []
    return digest(context, question.question, question.answer, *steps)


def _without_later_defaults(value: object) -> object:
    if isinstance(value, list | tuple):
        return [_without_later_defaults(item) for item in value]
    if not isinstance(value, Struct):
        return value
    later = _LATER_DEFAULTS.get(type(value), {})
    named = ((name, getattr(value, name)) for name in value.__struct_fields__)
    kept = {name: _without_later_defaults(one) for name, one in named if name not in later or one != later[name]}
    # It is encoded here, because `digest` would sort the keys of a dict, and does not sort the fields of a record.
    return Raw(json.encode(kept))
