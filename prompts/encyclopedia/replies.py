"""These are a model's replies about an article's prose and its picture."""

from pydantic import BaseModel, ConfigDict


class _Reply(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True, coerce_numbers_to_str=True)


class ProseFact(_Reply):
    """`quote` is the text's own words, and holds `object`."""

    field: str
    object: str
    quote: str


class ProseFacts(_Reply):
    facts: list[ProseFact]


class Subjects(_Reply):
    """What is in view in a picture."""

    subjects: list[str]


class Presence(_Reply):
    """Whether a picture shows one subject. It is null if the picture does not settle it."""

    shown: bool | None
