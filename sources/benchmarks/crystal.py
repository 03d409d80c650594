"""This module reads CRYSTAL (arXiv 2603.13099): records with an image, or references beside a file of prompts."""

import re
from collections.abc import Iterator
from pathlib import Path

from hopweave.errors import ItemError
from hopweave.layouts import lettered, with_choices
from hopweave.records import Image
from hopweave.sources.benchmarks.base import BenchmarkLayout, BenchmarkQuestion, RecordParser, lines, words
from hopweave.sources.benchmarks.files import records_in
from hopweave.sources.benchmarks.images import Images
from hopweave.sources.fields import Record, as_list, broken, is_blank, members, text

_IMAGE_NUMBER = re.compile(r"\s*Image \d+:\Z")
_REQUEST = re.compile(r"(.*)(?:\A|\n)Question: .*", re.DOTALL)


def _open(file: Path, images: Images) -> RecordParser:
    prompts = {id: record for other in file.parent.glob("prompts-*.jsonl") for id, record in records_in(other)}

    def read(id: str, record: Record) -> Iterator[BenchmarkQuestion]:
        question, answer = words(record.get("question"), "question"), words(record.get("answer"), "answer")
        context = prompts.get(id, record)
        if not {"image", "images"} & context.keys():
            raise ItemError("no image", "it has no image, and no prompts-*.jsonl beside it has its id")
        given = [context["image"]] if "image" in context else as_list(context["images"])
        choices = lettered(lines(record.get("choices") or record.get("options"), "choices"))
        yield BenchmarkQuestion(
            id=id,
            domain=text(record.get("source")) or "crystal",
            question=with_choices(question, choices),
            answer=answer,
            images=[_image(one, images) for one in given if not is_blank(one)],
            passages=list(_passages(context)),
            aliases=lines(record.get("aliases"), "aliases") + _other_names(answer, choices),
            steps=lines(record.get("reference_steps"), "reference_steps"),
            answer_type=text(record.get("answer_type")) or "text",
            answer_items=lines(record.get("answer_items"), "answer_items"),
        )

    return read


def _image(value: object, images: Images) -> Image:
    """Reads an image that is given as a path, or as Hugging Face's pair of bytes and a path."""
    if not isinstance(value, dict):
        return images.named(words(value, "image"))
    if isinstance(content := value.get("bytes"), bytes):
        return images.holding(content, text(value.get("path")) or "in this record")
    return images.named(words(value.get("path"), "the path of image"))


def _other_names(answer: str, choices: dict[str, str]) -> list[str]:
    """A choice may be named by its letter or by its words."""
    return [letter for letter, choice in choices.items() if choice == answer] or lines(choices.get(answer), "choices")


def _passages(context: Record) -> Iterator[tuple[str, int]]:
    """Yields the text of a prompt, without the images' numbers and the request, which are added when it is asked."""
    parts = [
        part
        for _, turn in members(context.get("prompt"), "prompt")
        for _, part in members(turn.get("content"), "content")
    ]
    seen = 0
    for part in parts:
        if part.get("type") == "image":
            seen += 1
            continue
        written = _IMAGE_NUMBER.sub("", text(part.get("text")) or "")
        if part is parts[-1]:
            if not (request := _REQUEST.fullmatch(written)):
                raise broken("the end of prompt", '"Question: " and the question', written)
            written = request[1].strip()
        if written:
            yield written, seen


def _recognises(fields: set[str]) -> bool:
    return "reference_steps" in fields or ("question" in fields and bool({"image", "images"} & fields))


CRYSTAL = BenchmarkLayout(_recognises, _open)
