"""This module writes ShareGPT conversations for LLaMA-Factory, and the `dataset_info.json` that lists them."""

from pathlib import Path

from hopweave.exports.files import JsonFiles, copy_images, write_json
from hopweave.exports.selection import Selection
from hopweave.prompts.asking import prompt_of, reply_of

_LAYOUT = {"formatting": "sharegpt", "columns": {"messages": "conversations", "images": "images"}}


def write_llamafactory(selection: Selection, folder: Path) -> None:
    with JsonFiles(folder) as files:
        for world, questions in selection.posed():
            paths = copy_images(selection.dataset, world, folder)
            for question, form in ((one, form) for one in questions for form in selection.forms_to_train(one)):
                parts = prompt_of(world, question, form)
                turns = [
                    {"from": "human", "value": "".join(part if isinstance(part, str) else "<image>" for part in parts)},
                    {"from": "gpt", "value": reply_of(question, form)},
                ]
                files.add_line(f"{world.split}.jsonl", {"id": question.id, "conversations": turns, "images": paths})
    write_json(
        folder / "dataset_info.json",
        {f"hopweave_{split}": {"file_name": f"{split}.jsonl", **_LAYOUT} for split in selection.counts},
    )
