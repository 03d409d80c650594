"""This module puts a sample to a model and says how to reply, in the same way for training and for evaluation."""

import re
from collections.abc import Iterator
from typing import Literal

from hopweave.domains import capabilities_of
from hopweave.errors import SettingsError
from hopweave.records import Image, Passage, Question, World

Form = Literal["direct", "cot"]

INSTRUCTIONS: dict[Form, str] = {
    "direct": 'Reply with one line, "Answer: " and then a short answer.',
    "cot": 'Reason one step to a line, saying where each fact is found. End with "Answer: " and then a short answer.',
}

_OPENS_A_TOKEN = re.compile(
    r"""
      <(?= /?(?:image|img|video|audio|s|bos|eos|pad)(?:[ ]?\d+)? >   # <image>, <image 2>, </s>
         | /?[a-z]+[_-][\w-]* >                                      # <start_of_image>, <global-img>
         | \|[^<>\s]+ > )                                            # <|image_pad|>
    | \[(?= /?(?-i:IMG\w*|INST) \] )
    """,
    re.VERBOSE | re.IGNORECASE,
)


def as_text(text: str) -> str:
    """Breaks, with a space, what a trainer or a tokeniser would take for a picture's place or the end of a turn."""
    return _OPENS_A_TOKEN.sub(r"\g<0> ", text)


def heading_of(world: World, number: int) -> str:
    """The words just before an image: its number, unless the world is a benchmark's and has its own label for it.

    An article's picture also gets its title, since nothing else ties it to its text.
    """
    label = as_text(world.images[number - 1].label or "")
    if label and world.writer == "source":
        return label
    return f"Image {number} ({label}):" if label and capabilities_of(world.domain).has_articles else f"Image {number}:"


def text_of(passage: Passage) -> str:
    return as_text(f"{passage.title}\n{passage.text}" if passage.title else passage.text)


def context_of(world: World) -> Iterator[str | Image]:
    """Passages and images in reading order, with each image's number just before it."""
    for number in range(len(world.images) + 1):
        if number:
            yield heading_of(world, number)
            yield world.images[number - 1]
        yield from (text_of(passage) for passage in world.passages if passage.after_image == number)


def check_instruction(instruction: str | None, form: str) -> None:
    if instruction is not None and not instruction.strip():
        raise SettingsError("--instruction: is empty; say how the model should reply, or leave it out")
    if instruction is not None and form == "both":
        raise SettingsError("--instruction: would make both forms the same; choose --form cot or --form direct")


def request_of(question: Question, form: Form, instruction: str | None = None) -> str:
    """What follows the context. A user's `instruction` takes the place of the form's."""
    return f"Question: {as_text(question.question)}\n{instruction or INSTRUCTIONS[form]}"


def prompt_of(world: World, question: Question, form: Form, instruction: str | None = None) -> list[str | Image]:
    """The context and the request. Neighbouring texts are joined, since chat templates put nothing between parts."""
    prompt: list[str | Image] = []
    for part in (*context_of(world), request_of(question, form, instruction)):
        if isinstance(part, Image) or not prompt:
            prompt.append(part)
        elif isinstance(prompt[-1], str):
            prompt[-1] += f"\n\n{part}"
        else:
            prompt.append(f"\n{part}")
    return prompt


def reply_of(question: Question, form: Form) -> str:
    """The reply to train on."""
    steps = [step.text for step in question.steps] if form == "cot" else []
    return as_text("\n".join([*steps, f"Answer: {question.answer}"]))
