"""This module says what a judge is shown, and what it replies."""

from collections.abc import Iterator

from pydantic import BaseModel, ConfigDict

from hopweave.graphs.geometry import SPATIAL
from hopweave.prompts.asking import heading_of, text_of
from hopweave.prompts.templates import Prompts
from hopweave.records import Evidence, World
from hopweave.requests import RequestImage

PROMPTS = ("judge_question", "judge_scene")


class Attempt(BaseModel):
    """One try at a question. A null answer is an abstention."""

    model_config = ConfigDict(str_strip_whitespace=True, coerce_numbers_to_str=True)

    reasoning: str
    answer: str | None


def show_world(world: World, shown: Evidence, prompts: Prompts, *, vision: bool) -> Iterator[str | RequestImage]:
    """The parts of a world that a judge may see, in reading order."""
    for number in range(len(world.images) + 1):
        if number and shown != "text":
            yield heading_of(world, number)
            yield RequestImage.of(world.images[number - 1]) if vision else _describe(world, number, prompts)
        if shown != "images":
            yield from (text_of(passage) for passage in world.passages if passage.after_image == number)


def _describe(world: World, number: int, prompts: Prompts) -> str:
    things = [node for node in world.nodes if node.image == number]
    here = {thing.id for thing in things}
    # Someone in a frame may be the same as someone in the next.
    labels = {
        thing.id: f"{thing.name} #{place}" + ("" if image == number else f" of image {image}")
        for image in range(1, len(world.images) + 1)
        for place, thing in enumerate((node for node in world.nodes if node.image == image), 1)
    }
    # A world lists only the spatial facts that its chains take, so they would point the way. The boxes stand in.
    facts = [
        fact
        for fact in world.facts
        if fact.seen_in == "image" and fact.subject in here and fact.predicate not in SPATIAL and not fact.negated
    ]
    return prompts.render("judge_scene", image=world.images[number - 1], things=things, labels=labels, facts=facts)
