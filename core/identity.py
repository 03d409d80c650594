"""This module hashes a question's content, so that the same question can be recognised in another version."""

from hopweave.hashing import digest
from hopweave.records import Question, World

WorldQuestion = tuple[World, Question]
"""A question together with the world that it is about."""


def context_digest(world: World) -> str:
    """A hash of what a reader is shown before the question."""
    return digest([image.id for image in world.images], [(p.after_image, p.text) for p in world.passages])


def content_digest(context: str, question: Question) -> str:
    """A hash of a sample as a reader sees it, with its answer. `context` is its world's `context_digest`.

    Steps count only where no proof stands behind them, since there they are what people vouch for.
    """
    steps = [step.text for step in question.steps] if question.answer_origin == "source" else []
    return digest(context, question.question, question.answer, *steps)
