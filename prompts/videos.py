"""These are a model's replies when it reads a video's captions, and when it checks one against its frame."""

from pydantic import BaseModel


class ReadSight(BaseModel):
    """`id` is the same wherever the video's captions mean the same one."""

    id: int
    name: str
    attributes: list[str]


class ReadRelation(BaseModel):
    """`subject` and `object` are ids of sights."""

    subject: int
    predicate: str
    object: int


class ReadCaption(BaseModel):
    """The caption of this `number` as a graph."""

    number: int
    several_events: bool
    seen: list[ReadSight]
    relations: list[ReadRelation]


class ReadCaptions(BaseModel):
    """A video's captions."""

    captions: list[ReadCaption]


class Choice(BaseModel):
    """The number of the statement that the frame shows. It is null if the frame bears out none, or several."""

    statement: int | None
