"""This module writes the published rows as JSON Lines, with the images beside them."""

from pathlib import Path

import msgspec

from hopweave.exports.files import copy_images
from hopweave.exports.selection import Selection


def write_jsonl(selection: Selection, folder: Path) -> None:
    encode_lines = msgspec.json.Encoder().encode_lines
    written: set[str] = set()
    with (folder / "worlds.jsonl").open("wb") as worlds_file, (folder / "questions.jsonl").open("wb") as questions_file:
        for world, questions in selection.worlds():
            if world.id not in written:
                written.add(world.id)
                copy_images(selection.dataset, world, folder)
                worlds_file.write(encode_lines([world]))
            questions_file.write(encode_lines(map(selection.as_record, questions)))
