"""This module writes tasks for lmms-eval, one for each split and form."""

from itertools import product
from pathlib import Path

import pyarrow as pa

from hopweave.exports.chat import PART, content_of
from hopweave.exports.files import copy_images, render
from hopweave.exports.harness import choices_of, copy_grading, key_of
from hopweave.exports.parquet import ParquetFiles
from hopweave.exports.selection import Selection

_SCHEMA = pa.schema(
    {
        **dict.fromkeys(("id", "domain", "mode", "answer", "answer_type"), pa.string()),
        **dict.fromkeys(("aliases", "answer_items", "paths"), pa.list_(pa.string())),
        "hops": pa.int64(),
        "content": pa.list_(PART),
    }
)
_MAX_NEW_TOKENS = {"direct": 64, "cot": 1024}


def write_lmms_eval(selection: Selection, folder: Path) -> None:
    schema = _SCHEMA.append(pa.field("choices", pa.list_(pa.string()))) if selection.choices else _SCHEMA
    with ParquetFiles(folder, schema) as files:
        for world, questions in selection.posed():
            paths = copy_images(selection.dataset, world, folder)
            for form in selection.forms:
                rows = [
                    {
                        "id": one.id,
                        "content": content_of(world, one, form, selection.instruction),
                        "paths": paths,
                        **key_of(one),
                        **choices_of(selection, one),
                    }
                    for one in questions
                ]
                files.add(f"hopweave_{world.split}_{form}.parquet", rows)
    for split, form in product(selection.counts, selection.forms):
        name = f"hopweave_{split}_{form}"
        render("lmms_task.yaml", folder / f"{name}.yaml", name=name, split=split, max_new_tokens=_MAX_NEW_TOKENS[form])
    render("lmms_utils.py", folder / "utils.py", pattern=repr(selection.answer_pattern))
    copy_grading(folder)
