"""This module defines a request to a model, and the interface through which a stage sends one."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol, Self, TypeVar

from msgspec import Struct
from pydantic import BaseModel

from hopweave.errors import ItemError

Reply = TypeVar("Reply", bound=BaseModel)
Item = TypeVar("Item")
Result = TypeVar("Result")
Size = tuple[int, int]


class StoredImage(Protocol):
    """Any record of an image in the store."""

    path: str
    width: int
    height: int


@dataclass(frozen=True)
class RequestImage:
    """An image in a request, by its path in the store. The path holds a hash of the content.

    `size` tells what it will cost. If that `is_exact`, the picture is resized to it.
    """

    path: str
    size: Size | None = field(default=None, compare=False)
    is_exact: bool = False

    @classmethod
    def of(cls, image: StoredImage) -> Self:
        return cls(image.path, (image.width, image.height))


class Request(Struct, frozen=True, kw_only=True):
    """One user message. `stage` and `api_base` cannot change the reply, so they are no part of its cache key."""

    model: str
    api_base: str | None = None
    stage: str
    parts: tuple[str | RequestImage, ...]
    max_tokens: int
    temperature: float = 0.0

    @property
    def pictures(self) -> list[RequestImage]:
        return [part for part in self.parts if isinstance(part, RequestImage)]


class TextReply(Struct, frozen=True):
    """A reply in free text. `fault` says why it is not a whole one, such as "reply cut off"."""

    text: str
    fault: str | None = None
    detail: str = ""


class Models(Protocol):
    """The interface through which a stage calls models. The gateway implements it."""

    async def ask(self, request: Request, schema: type[Reply]) -> Reply:
        """The validated reply. Raises ItemError if the model keeps refusing or giving something else."""

    def map(self, work: Callable[[Item], Awaitable[Result]], items: Sequence[Item]) -> list[Result]:
        """Runs `work` on all the items at once, as far as the limits allow, and gives the results in their order."""


async def reply_or_none(models: Models, schema: type[Reply], request: Request) -> Reply | None:
    """Asks a model, and gives None if it refuses or garbles the reply."""
    try:
        return await models.ask(request, schema)
    except ItemError:
        return None
