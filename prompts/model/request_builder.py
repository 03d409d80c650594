"""This module builds the model writer's requests, and gives the model one chance to mend a fault."""

from collections.abc import Awaitable, Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, cast

from pydantic import BaseModel, create_model

from hopweave.errors import ItemError
from hopweave.prompts.templates import Prompts
from hopweave.requests import Request
from hopweave.settings import WriterSettings

HEADROOM = 3
"""A reply may run to this many times its expected length."""

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


@dataclass(frozen=True)
class RequestBuilder:
    """Turns a prompt's name and values into a request."""

    settings: WriterSettings
    prompts: Prompts

    def writing(self, stage: str, prompt: str, expected_tokens: int, /, **values: object) -> Request:
        """Builds a request to the model that writes."""
        return Request(
            model=self.settings.model,
            api_base=self.settings.api_base,
            stage=stage,
            parts=(self.prompts.render(prompt, **values),),
            max_tokens=HEADROOM * expected_tokens,
            temperature=self.settings.temperature,
        )

    def reading(self, stage: str, prompt: str, expected_tokens: int, /, **values: object) -> Request:
        """Builds a request to the model that reads a text back, which is never told what the text should say."""
        return Request(
            model=self.settings.reader or self.settings.model,
            api_base=self.settings.api_base,
            stage=stage,
            parts=(self.prompts.render(prompt, **values),),
            max_tokens=HEADROOM * expected_tokens,
        )


def form(name: str, fields: Mapping[str, Any]) -> type[BaseModel]:
    """A reply schema whose keys depend on the world. A server that enforces it cannot leave one out."""
    required: dict[str, Any] = {key: (kind, ...) for key, kind in fields.items()}
    return create_model(name, **required)


def one_of(options: Sequence[str]) -> Any:
    """The type of a field that holds one of the options."""
    return cast("Any", Literal)[tuple(dict.fromkeys(options))]


async def with_second_try(
    keys: Sequence[Key],
    attempt: Callable[[Sequence[Key], Mapping[Key, ItemError]], Awaitable[Mapping[Key, Value | ItemError]]],
) -> dict[Key, Value | ItemError]:
    """Attempts all the keys, and then once more those that had a fault, with their faults to name to the model."""
    results: dict[Key, Value | ItemError] = {}
    faults: dict[Key, ItemError] = {}
    for _ in range(2):
        try:
            results |= await attempt(keys, faults)
        except ItemError as unusable:
            # The gateway has already asked again for a reply that it could parse.
            return results | dict.fromkeys(keys, unusable)
        faults = {key: result for key in keys if isinstance(result := results[key], ItemError)}
        if not (keys := list(faults)):
            break
    return results
