"""This module writes a task for Inspect AI, with its samples in Inspect's own JSON form."""

from itertools import product
from pathlib import Path

from hopweave.exports.files import JsonFiles, copy_images, render
from hopweave.exports.harness import choices_of, copy_grading, key_of
from hopweave.exports.selection import Selection
from hopweave.prompts.asking import prompt_of


def write_inspect(selection: Selection, folder: Path) -> None:
    with JsonFiles(folder) as files:
        for world, questions in selection.posed():
            copy_images(selection.dataset, world, folder)
            for question, form in product(questions, selection.forms):
                content = [
                    {"type": "text", "text": part} if isinstance(part, str) else {"type": "image", "image": part.path}
                    for part in prompt_of(world, question, form, selection.instruction)
                ]
                sample = {
                    "id": question.id,
                    "input": [{"role": "user", "content": content}],
                    "target": question.answer,
                    "metadata": key_of(question) | choices_of(selection, question),
                }
                files.add_line(f"{world.split}-{form}.jsonl", sample)
    choices = {"splits": list(selection.counts), "forms": list(selection.forms)}
    render("inspect_task.py", folder / "task.py", **choices, pattern=repr(selection.answer_pattern))
    copy_grading(folder)
