"""This module prints a sample as a model would see it, followed by its steps and its answer."""

from collections.abc import Sequence

from hopweave.cli.terminal import complain, say, say_prose
from hopweave.graphs.words import counted
from hopweave.records import Question, World


def show_preview(samples: Sequence[tuple[World, Question]], asked: int) -> None:
    show_samples(samples)
    if len(samples) < asked:
        complain(f"one round over these sources yields only {counted(len(samples), 'sample')}", "warning")


def show_samples(samples: Sequence[tuple[World, Question]], root: str | None = None) -> None:
    """Prints the samples. `root` is the folder that the images' paths start from, if they are relative."""
    for number, (world, question) in enumerate(samples, 1):
        kind = ", ".join(filter(None, [world.domain, question.mode, f"{question.hops}-hop", world.style, world.split]))
        say(f"Sample {number} ({kind})\n", "bold magenta")
        _show_context(world, f"{root.rstrip('/')}/" if root else "")
        say_prose(f"Question: {question.question}", "bold")
        for index, step in enumerate(question.steps, 1):
            say_prose(f"  {index}. {step.text}")
        say_prose(f"Answer: {question.answer}\n", "bold green")


def show_modes(questions: Sequence[Question]) -> None:
    say("A question in each mode, from the worlds of photos\n", "bold magenta")
    for question in questions:
        say_prose(f"{question.mode}: {question.question}")
        say_prose(f"Answer: {question.answer}\n", "bold green")


def _show_context(world: World, prefix: str) -> None:
    for shown in range(len(world.images) + 1):
        if shown:
            say(f"[image {shown}: {prefix}{world.images[shown - 1].path}]", "cyan")
        for passage in world.passages:
            if passage.after_image == shown:
                say_prose(f"{passage.text}\n")
