"""This module makes the files of a review export. They embed their images, so they work anywhere."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import msgspec
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from hopweave.domains import Feature, capabilities_of
from hopweave.exports.review.evidence import boxes_of, quotes_of
from hopweave.exports.review.pictures import DataUrls
from hopweave.exports.review.sheet import sheet
from hopweave.identity import content_digest, context_digest
from hopweave.records import Question, World
from hopweave.verdicts import CRITERIA

SAMPLES_PER_FILE = 100
"""Keeps a file of tasks under the 250 MB that Label Studio takes in one upload."""

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def review_files(
    samples: Sequence[tuple[World, Question]], read: Callable[[str], bytes], reviewer: str = ""
) -> Iterator[tuple[str, bytes]]:
    """Each file's name and content. There are none if there are no samples."""
    rows = []
    for part, start in enumerate(range(0, len(samples), SAMPLES_PER_FILE), 1):
        pictures, page = DataUrls(read), f"samples-{part}.html"
        some = samples[start : start + SAMPLES_PER_FILE]
        tasks = [_task(*sample, pictures) for sample in some]
        yield f"tasks-{part}.json", msgspec.json.encode([{"data": task} for task in tasks])
        shown = [(world, task) for (world, _), task in zip(some, tasks, strict=True)]
        yield page, _render("samples.html.j2", samples=shown, start=start, criteria=CRITERIA).encode()
        rows += [_labels(*sample) | {"page": page, "reviewer": reviewer} for sample in some]
    if rows:
        yield "config.xml", _render("config.xml.j2", criteria=CRITERIA).encode()
        yield "review.csv", sheet(rows)


def sample_html(world: World, question: Question, read: Callable[[str], bytes]) -> str:
    """Returns one sample with its evidence in view, as a fragment of HTML for a notebook."""
    pictures, boxes = DataUrls(read), boxes_of(world, question)
    return _render(
        "notebook.html.j2",
        world=world,
        question=question,
        images=[pictures.whole(image.path) for image in world.images],
        has_tables=Feature.CELLS in capabilities_of(world.domain).world,
        quotes=quotes_of(world, question),
        marked={number: pictures.marked(world.images[number - 1], boxes[number]) for number in boxes},
    )


def _labels(world: World, question: Question) -> dict[str, str]:
    """Gives a sample's columns. A letter before each hash keeps a spreadsheet from reading 12e345 as a number."""
    return {
        "question_id": f"q-{question.id}",
        "content": f"c-{content_digest(context_digest(world), question)}",
        "domain": question.domain,
        "question": question.question,
    }


def _task(world: World, question: Question, pictures: DataUrls) -> dict[str, object]:
    """Makes a Label Studio task. The images are separate fields, as Label Studio strips data URLs from HTML."""
    # Label Studio hangs on an empty list of images.
    boxes = boxes_of(world, question) or {1: set()}
    return {
        **_labels(world, question),
        "images": [pictures.whole(image.path) for image in world.images],
        "context": _render("context.html.j2", world=world, images=[]),
        "evidence": _render("evidence.html.j2", question=question, quotes=quotes_of(world, question)),
        "marked": [pictures.marked(world.images[number - 1], boxes[number]) for number in boxes],
    }


def _render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(values)
