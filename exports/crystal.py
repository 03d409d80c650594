"""This module writes the reference layout of CRYSTAL (arXiv 2603.13099), with the prompts to predict from."""

from pathlib import Path

from hopweave.exports.chat import user_turn
from hopweave.exports.files import JsonFiles, copy_images
from hopweave.exports.selection import Selection


def write_crystal(selection: Selection, folder: Path) -> None:
    with JsonFiles(folder) as files:
        for world, questions in selection.posed():
            paths = copy_images(selection.dataset, world, folder)
            for question in questions:
                reference = {
                    "question": question.question,
                    "reference_steps": [step.text for step in question.steps],
                    "answer": question.answer,
                    "aliases": question.aliases,
                    "answer_type": question.answer_type,
                    "answer_items": question.answer_items,
                }
                files.add_member("references.json", question.id, reference)
                for form in selection.forms:
                    prompt = [user_turn(world, question, form, selection.instruction)]
                    files.add_line(f"prompts-{form}.jsonl", {"id": question.id, "prompt": prompt, "images": paths})
