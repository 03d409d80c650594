"""This module writes TRL's vision datasets, for SFT and for GRPO.

Each split is an image folder of `datasets`, which turns the column `file_names` into `images` as it loads. So an image
is stored once, also in the cache of `datasets`, and the export can be moved.
"""

from collections.abc import Callable
from pathlib import Path

import msgspec
import pyarrow as pa
from msgspec.structs import replace

from hopweave.exports.chat import MESSAGES, assistant_turn, user_turn
from hopweave.exports.files import copy_images
from hopweave.exports.harness import choices_of
from hopweave.exports.parquet import ParquetFiles
from hopweave.exports.selection import Selection
from hopweave.prompts.asking import Form
from hopweave.records import Question, World
from hopweave.scoring.curriculum import difficulty
from hopweave.validation import only_given

_TEXT, _TEXTS = pa.string(), pa.list_(pa.string())
_SHARED = {
    "id": _TEXT,
    "world_id": _TEXT,
    "domain": _TEXT,
    "mode": _TEXT,
    "hops": pa.int64(),
    "difficulty": pa.float64(),
    "form": _TEXT,
    "file_names": _TEXTS,
    "prompt": MESSAGES,
}
_FOR_REWARDS = {
    "answer": _TEXT,
    "aliases": _TEXTS,
    "answer_type": _TEXT,
    "answer_items": _TEXTS,
    "reference_steps": _TEXTS,
    "evidence": _TEXT,
}


def write_trl_sft(selection: Selection, folder: Path) -> None:
    """Writes prompts and completions apart, so that the loss falls on the reply alone."""
    _write(selection, folder, {"completion": MESSAGES}, _completion)


def write_trl_grpo(selection: Selection, folder: Path) -> None:
    """Writes prompts, with the columns that the trainer hands to its reward functions."""
    pattern = only_given({"answer_pattern": selection.answer_pattern})
    columns = _FOR_REWARDS | dict.fromkeys(pattern, _TEXT) | ({"choices": _TEXTS} if selection.choices else {})
    _write(selection, folder, columns, lambda *row: _for_rewards(*row) | pattern | choices_of(selection, row[1]))


def _completion(world: World, question: Question, form: Form) -> dict[str, object]:
    return {"completion": [assistant_turn(question, form)]}


def _for_rewards(world: World, question: Question, form: Form) -> dict[str, object]:
    # The prompt has the text already; a reward needs the nodes and facts.
    graph = replace(world, passages=[replace(passage, text="") for passage in world.passages])
    return {
        "answer": question.answer,
        "aliases": question.aliases,
        "answer_type": question.answer_type,
        "answer_items": question.answer_items,
        "reference_steps": [step.text for step in question.steps],
        "evidence": msgspec.json.encode({"world": graph, "question": question}),
    }


def _write(
    selection: Selection,
    folder: Path,
    columns: dict[str, pa.DataType],
    fill: Callable[[World, Question, Form], dict[str, object]],
) -> None:
    with ParquetFiles(folder, pa.schema(_SHARED | columns)) as files:
        for world, questions in selection.posed():
            paths = copy_images(selection.dataset, world, folder / world.split)
            rows = [
                {
                    "id": question.id,
                    "world_id": world.id,
                    "domain": world.domain,
                    "mode": question.mode,
                    "hops": question.hops,
                    "difficulty": difficulty(world, question),
                    "form": form,
                    "file_names": paths,
                    "prompt": [user_turn(world, question, form, selection.instruction)],
                    **fill(world, question, form),
                }
                for question in questions
                for form in selection.forms_to_train(question)
            ]
            files.add(f"{world.split}/metadata.parquet", rows)
