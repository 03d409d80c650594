"""This module defines one attempt at a request, and the key under which its reply is cached."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from msgspec.structs import replace
from pydantic import BaseModel

from hopweave.hashing import digest
from hopweave.requests import Request, RequestImage
from hopweave.services.gateway.catalogue import longest_reply, thinks_unasked
from hopweave.services.gateway.schemas import ReplyFormat, format_of
from hopweave.settings import ModelOptions

# At temperature 0 a model would give the same useless reply again.
_RETRY_TEMPERATURE = 0.4
THINKING_TOKENS = 8192
_NO_OPTIONS = ModelOptions()
_NO_EFFORT = ("none", "disable")


@dataclass(frozen=True)
class ModelCall:
    """One attempt at a request. With no `format`, the reply is free text."""

    request: Request
    format: ReplyFormat | None
    attempt: int
    options: ModelOptions = _NO_OPTIONS

    @classmethod
    def first(cls, request: Request, schema: type[BaseModel], options: ModelOptions = _NO_OPTIONS) -> Self:
        return cls(request, format_of(schema), 0, options)

    @cached_property
    def max_tokens(self) -> int:
        """Gives the reply's limit: the request's own, plus room for thoughts if the model is expected to think."""
        wanted, options, model = self.request.max_tokens, self.options, self.request.model
        if options.thinking_tokens is not None:
            return wanted + options.thinking_tokens
        effort = options.reasoning_effort
        if self.format is None or not (effort not in _NO_EFFORT if effort else thinks_unasked(model)):
            return wanted
        return max(wanted, min(wanted + THINKING_TOKENS, longest_reply(model)))

    def again(self, *, longer: bool) -> "ModelCall":
        """The attempt that follows a reply that could not be used."""
        request = replace(
            self.request,
            max_tokens=self.request.max_tokens * (2 if longer else 1),
            temperature=max(self.request.temperature, _RETRY_TEMPERATURE),
        )
        return ModelCall(request, self.format, self.attempt + 1, self.options)

    @cached_property
    def key(self) -> bytes:
        """Hashes the call for the cache, without the server's dialect, which is unknown until something is sent."""
        request = self.request
        asked = request.model, [*map(_keyed, request.parts)], request.max_tokens, float(request.temperature)
        options = [given] if (given := self.options.given) else []
        return bytes.fromhex(digest(*asked, self.format.digest if self.format else None, self.attempt, *options))


def _keyed(part: str | RequestImage) -> object:
    if isinstance(part, str):
        return part
    return {"path": part.path, "size": part.size} if part.is_exact else {"path": part.path}
