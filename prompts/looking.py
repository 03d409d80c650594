"""These are a vision model's replies when it annotates a photo, and when it takes a second look."""

from pydantic import BaseModel, ConfigDict

GRID = 1000
"""Boxes are asked for on a grid of this size, because a model does not know to what size its server scaled a photo."""


class SeenThing(BaseModel):
    """The sides of the box have names, because models disagree on the order of four bare numbers."""

    id: int
    name: str
    left: float
    top: float
    right: float
    bottom: float
    attributes: list[str]


class SeenRelation(BaseModel):
    """`subject` and `object` are ids of things."""

    subject: int
    predicate: str
    object: int


class SeenScene(BaseModel):
    """A photo's annotation."""

    things: list[SeenThing]
    relations: list[SeenRelation]


class Observation(BaseModel):
    """The answer to one question about a photo. It is null if the photo does not settle it."""

    model_config = ConfigDict(str_strip_whitespace=True, coerce_numbers_to_str=True)

    answer: str | None
