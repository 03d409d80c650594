"""This module defines a model's raw reply, and finds the JSON or the text in it."""

import json
import re
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct
from pydantic import ValidationError

from hopweave.errors import ItemError
from hopweave.replies.thinking import split_thoughts
from hopweave.requests import Reply, TextReply

_OBJECT_START = re.compile(r'\{\s*["}]')
_MOST_STARTS = 50
_DECODER = json.JSONDecoder(strict=False)


class RawReply(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A reply as the model gave it. If the server refused the request, `rejection` says why, and it is not cached."""

    text: str = ""
    reasoning: str = ""
    refusal: str = ""
    finish: str = "stop"
    rejection: str = ""
    input_tokens: int = 0
    output_tokens: int = 0

    @property
    def is_cut_off(self) -> bool:
        return self.finish == "length"


def parse(raw: RawReply, schema: type[Reply]) -> Reply:
    """The last JSON object in the reply that fits, since a model that corrects itself means the last."""
    if raw.rejection:
        raise ItemError(raw.rejection, raw.refusal)
    answer = _answer(raw)
    faults = []
    # What is whole within a cut-off reply is a fragment of it, which could pass for the reply.
    for candidate in [answer] if raw.is_cut_off else reversed(list(_objects(answer))):
        try:
            return schema.model_validate_json(candidate)
        except ValidationError as error:
            faults.append(error)
    if raw.refusal or raw.finish == "content_filter":
        raise ItemError("model refused", raw.refusal[:200])
    if raw.is_cut_off:
        advice = "" if answer else ", while it was thinking; set models.thinking_tokens"
        raise ItemError("reply cut off", f"after {raw.output_tokens} tokens{advice}")
    if faults:
        fault = faults[0].errors()[0]
        raise ItemError("reply off schema", f"{'.'.join(map(str, fault['loc'])) or schema.__name__}: {fault['msg']}")
    raise ItemError("reply not JSON", answer[:200]) if answer else ItemError("empty reply")


def prose_in(raw: RawReply) -> TextReply:
    """The reply without the model's thoughts, with whatever is wrong with it."""
    text = _answer(raw)
    if raw.rejection:
        return TextReply(text, raw.rejection, raw.refusal)
    if raw.refusal or raw.finish == "content_filter":
        return TextReply(text, "model refused", raw.refusal[:200])
    if raw.is_cut_off:
        return TextReply(text, "reply cut off", f"after {raw.output_tokens} tokens")
    return TextReply(text, None if text else "empty reply")


def _answer(raw: RawReply) -> str:
    """The reply without the model's thoughts."""
    # A server that splits off the reasoning takes everything for reasoning if the model never ends its thoughts.
    text = raw.text.strip() or ("" if raw.is_cut_off else raw.reasoning.strip())
    return text if text.startswith("{") else split_thoughts(text).said.strip()


def _objects(text: str) -> Iterator[str]:
    """The outermost JSON objects, whatever fences or prose stand around them."""
    covered = 0
    starts = (found.start() for found in _OBJECT_START.finditer(text) if found.start() >= covered)
    for start in islice(starts, _MOST_STARTS):
        try:
            value, covered = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            # The objects inside a broken one are its parts, not replies.
            covered = error.pos
        except (RecursionError, ValueError):
            return
        else:
            # Written again, because pydantic refuses the raw line breaks that models put in strings.
            yield json.dumps(value)
