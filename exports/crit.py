"""This module writes the record layout of CRIT (arXiv 2604.01634): one JSON array for each split and domain."""

from pathlib import Path

from hopweave.domains import Feature, capabilities_of
from hopweave.exports.files import JsonFiles, copy_images
from hopweave.exports.selection import Selection
from hopweave.layouts import CRIT_NAMES
from hopweave.prompts.asking import as_text, context_of, heading_of
from hopweave.records import Image, Question, World


def write_crit(selection: Selection, folder: Path) -> None:
    with JsonFiles(folder) as files:
        for world, questions in selection.posed():
            paths = copy_images(selection.dataset, world, folder)
            context, bins = _bins(world)
            for question in questions:
                record = {
                    "id": question.id,
                    "context": context,
                    "images": paths,
                    "image_labels": [heading_of(world, number) for number in range(1, len(paths) + 1)],
                    "image_num_per_bin": bins,
                    "image_to_find": [paths[number - 1] for number in _images_used(world, question)],
                    "question": as_text(question.question),
                    "answer": as_text(question.answer),
                }
                if "cot" in selection.forms:
                    record["steps"] = [as_text(step.text) for step in question.steps]
                files.add_item(f"{world.split}/{CRIT_NAMES.get(world.domain, world.domain)}.json", record)


def _bins(world: World) -> tuple[list[str], list[int]]:
    """The texts, and how many images come just before each. A last bin holds the images that no text follows.

    CRIT's loader shows `image_labels` for papers alone. Elsewhere each image's heading is a text of its own.
    """
    parts = list(context_of(world))
    context, bins = [], [0]
    for part, following in zip(parts, [*parts[1:], None], strict=True):
        if isinstance(part, Image):
            bins[-1] += 1
        elif not (Feature.CELLS in capabilities_of(world.domain).world and isinstance(following, Image)):
            context.append(part)
            bins.append(0)
    return context, bins if bins[-1] else bins[:-1]


def _images_used(world: World, question: Question) -> list[int]:
    used = {step.fact_id for step in question.steps}
    ends = {end for fact in world.facts if fact.id in used for end in (fact.subject, fact.object)}
    return sorted({node.image for node in world.nodes if node.id in ends and node.image})
