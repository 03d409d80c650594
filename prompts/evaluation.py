"""The settings of an evaluation: what a model is shown of a question's world."""

from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from hopweave.prompts.asking import Form, as_text, prompt_of, request_of
from hopweave.records import Document, Image, Question, World
from hopweave.requests import RequestImage


def _without_images(world: World) -> World:
    in_order = sorted(world.passages, key=lambda passage: passage.after_image)
    return replace(world, images=[], passages=[replace(passage, after_image=0) for passage in in_order])


SETTINGS: Mapping[str, Callable[[World, Question], World]] = {
    "closed-book": lambda world, _: replace(world, images=[], passages=[]),
    "text-only": lambda world, _: _without_images(world),
    "images-only": lambda world, _: replace(world, passages=[]),
    "both": lambda world, _: world,
}
ORACLES = {"gold-text": "text-only", "gold-images": "images-only"}
"""CrossModalQA's names for these settings. An open-domain question's world is its gold evidence."""


def parts_of(
    world: World, question: Question, setting: str, form: Form, instruction: str | None = None
) -> tuple[str | RequestImage, ...]:
    """The prompt that training uses, over what the setting shows."""
    prompt = prompt_of(SETTINGS[setting](world, question), question, form, instruction)
    return tuple(part if isinstance(part, str) else RequestImage.of(part) for part in prompt)


def parts_from_corpus(
    items: Sequence[Document | Image], question: Question, form: Form, instruction: str | None = None
) -> tuple[str | RequestImage, ...]:
    """Passages after their titles, and then images under their labels, which lead from a picture to its text."""
    parts: list[str | RequestImage] = []
    texts = [as_text(f"{one.title}\n{one.text}".strip()) for one in items if isinstance(one, Document)]
    for number, image in enumerate((one for one in items if isinstance(one, Image)), 1):
        label = f" ({as_text(image.label)})" if image.label else ""
        parts += ["\n\n".join([*texts, f"Image {number}{label}:"]), RequestImage.of(image)]
        texts = [""]
    return *parts, "\n\n".join([*texts, request_of(question, form, instruction)])
