"""This module speaks OpenAI's chat protocol for both transports: it builds requests and reads responses."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, Protocol

from msgspec import Struct

from hopweave.requests import RequestImage
from hopweave.services.gateway.calls import ModelCall
from hopweave.services.gateway.faults import Fault, FaultKind
from hopweave.services.gateway.prices import rough_tokens, tokens_in
from hopweave.services.gateway.replies import RawReply
from hopweave.services.gateway.secrets import Secrets

Body = dict[str, Any]

SCHEMA_NOTE = "Reply with nothing but one JSON object that fits this JSON schema:\n"


class JsonMode(IntEnum):
    """The ways to ask for JSON, best first."""

    SCHEMA = 0
    OBJECT = 1
    PROMPT = 2


@dataclass(frozen=True)
class Dialect:
    """The form of request that a server takes."""

    mode: JsonMode = JsonMode.SCHEMA
    length_field: str = "max_tokens"
    has_temperature: bool = True

    def after(self, complaint: str, call: ModelCall) -> "Dialect | None":
        """Gives a plainer dialect to try after an invalid request. A vague complaint is blamed on the JSON mode."""
        if "max_completion_tokens" in complaint and self.length_field == "max_tokens":
            return replace(self, length_field="max_completion_tokens")
        if "temperature" in complaint and self.has_temperature and "response_format" not in complaint:
            return replace(self, has_temperature=False)
        return replace(self, mode=JsonMode(self.mode + 1)) if call.format and self.mode < JsonMode.PROMPT else None


class _Part(Struct):
    type: str = "text"
    text: str = ""


class _Message(Struct):
    content: str | list[_Part] | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None
    refusal: str | None = None


class _Choice(Struct):
    message: _Message | None = None
    finish_reason: str | None = None


class _Usage(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None


class ChatResponse(Struct):
    """The fields of a response that matter here."""

    choices: list[_Choice]
    usage: _Usage | None = None


class Transport(Protocol):
    async def post(self, model: str, api_base: str | None, body: Body) -> ChatResponse:
        """Sends once, and raises Fault for anything but a completion."""

    async def close(self) -> None: ...


def body_of(call: ModelCall, dialect: Dialect, urls: dict[RequestImage, str]) -> Body:
    """All of the request but the model's name, which each transport spells its own way."""
    request, format = call.request, call.format
    parts = request.parts
    # Some servers take a schema and ignore it, so a second attempt spells it out as well.
    if format and (dialect.mode is not JsonMode.SCHEMA or call.attempt):
        parts += (SCHEMA_NOTE + format.text,)
    body: Body = {"messages": [{"role": "user", "content": _content(parts, urls)}]}
    body[dialect.length_field] = call.max_tokens
    if dialect.has_temperature:
        body["temperature"] = request.temperature
    if format and dialect.mode is JsonMode.SCHEMA:
        schema = {"name": format.name, "schema": format.schema, "strict": format.is_strict}
        body["response_format"] = {"type": "json_schema", "json_schema": schema}
    elif format and dialect.mode is JsonMode.OBJECT:
        body["response_format"] = {"type": "json_object"}
    options = call.options
    if options.reasoning_effort:
        body["reasoning_effort"] = options.reasoning_effort
    template = {"chat_template_kwargs": options.chat_template_kwargs} if options.chat_template_kwargs else {}
    if extra := (options.extra_body or {}) | template:
        body["extra_body"] = extra
    return body


def input_tokens(call: ModelCall) -> int:
    """Estimates a call's input tokens, with those of the schema, which providers also charge for."""
    return rough_tokens(call.request) + (tokens_in(call.format.text) if call.format else 0)


def reply_in(completion: ChatResponse, call: ModelCall, secrets: Secrets) -> RawReply:
    if not completion.choices or completion.choices[0].finish_reason == "error":
        raise Fault(FaultKind.TRANSIENT, "the response holds no reply")
    choice, usage = completion.choices[0], completion.usage or _Usage()
    message = choice.message or _Message()
    content = message.content or ""
    text = content if isinstance(content, str) else "".join(part.text for part in content if part.type == "text")
    reasoning = message.reasoning_content or message.reasoning or ""
    sent, received = max(0, usage.prompt_tokens or 0), max(0, usage.completion_tokens or 0)
    if sent:
        # Some servers count a model's thoughts in the total alone.
        received = max(received, (usage.total_tokens or 0) - sent)
    return RawReply(
        text=secrets.clean_reply(text),
        # It is long, and of use only where the answer may be in it.
        reasoning="" if text.strip() else secrets.clean_reply(reasoning),
        refusal=secrets.clean_error(message.refusal or ""),
        finish=choice.finish_reason or "stop",
        # A server that reports no usage, or nonsense, must still count against the cap.
        input_tokens=sent or input_tokens(call),
        output_tokens=received or tokens_in(text + reasoning),
    )


def _content(parts: tuple[str | RequestImage, ...], urls: dict[RequestImage, str]) -> str | list[Body]:
    if not urls:
        # Servers of text models may take nothing but a string.
        return "\n\n".join(map(str, parts))
    return [
        {"type": "text", "text": part}
        if isinstance(part, str)
        else {"type": "image_url", "image_url": {"url": urls[part]}}
        for part in parts
        if part != ""
    ]
