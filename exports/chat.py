"""This module turns a sample into chat messages, in the form that `transformers` and TRL share."""

import pyarrow as pa

from hopweave.prompts.asking import Form, prompt_of, reply_of
from hopweave.records import Question, World

Message = dict[str, object]
PART = pa.struct({"type": pa.string(), "text": pa.string()})
MESSAGES = pa.list_(pa.struct({"role": pa.string(), "content": pa.list_(PART)}))


def content_of(world: World, question: Question, form: Form, instruction: str | None = None) -> list[dict[str, str]]:
    """The prompt's parts. Those of type "image" stand for the world's images, in order."""
    return [
        {"type": "text", "text": part} if isinstance(part, str) else {"type": "image"}
        for part in prompt_of(world, question, form, instruction)
    ]


def user_turn(world: World, question: Question, form: Form, instruction: str | None = None) -> Message:
    return {"role": "user", "content": content_of(world, question, form, instruction)}


def assistant_turn(question: Question, form: Form) -> Message:
    return {"role": "assistant", "content": [{"type": "text", "text": reply_of(question, form)}]}
