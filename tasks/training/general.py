"""This module loads general data, which is mixed in so that a model keeps its other skills."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from PIL import Image, ImageOps

from hopweave.errors import SettingsError
from hopweave.scoring.completions import steps_from
from hopweave.sources.fields import is_blank
from hopweave.sources.json_text import documents_in
from hopweave.sources.sheets import decoded
from hopweave.tasks.training.settings import Recipe

Row = dict[str, Any]

_JSON, _PARQUET = (".json", ".jsonl"), ".parquet"
_COLUMNS: Mapping[Recipe, tuple[tuple[str, ...], ...]] = {
    "sft": (("prompt", "completion"), ("messages",)),
    "grpo": (("prompt", "answer"),),
}


class GeneralData:
    """The train split of a file, a folder or a dataset on Hugging Face, in the form of the TRL exports' rows."""

    _rows: Any

    def __init__(self, name: str, recipe: Recipe, cache: Path) -> None:
        path = Path(name)
        self._name, self._folder = name, path.parent if path.is_file() else path
        self._target = _COLUMNS[recipe][0][-1]
        suffix = path.suffix.lower()
        if suffix in (*_JSON, _PARQUET) and not path.is_file():
            raise SettingsError(f"--general: {name}: no such file")
        try:
            self._rows, found = _json_rows(path) if suffix in _JSON else _loaded_rows(name, suffix == _PARQUET, cache)
        # Each builder in `datasets` has errors of its own, with no common base.
        except Exception as error:
            cause = str(error.__cause__ or error) or "it has no rows"
            raise SettingsError(f"--general: {name} cannot be loaded ({cause})") from error
        if not len(self._rows):
            raise SettingsError(f"--general: {name} cannot be loaded (it has no rows)")
        if not any(set(columns) <= set(found) for columns in _COLUMNS[recipe]):
            wanted = ", or ".join(" and ".join(columns) for columns in _COLUMNS[recipe])
            raise SettingsError(f"--general: {name} needs the columns {wanted}; it has {', '.join(found)}")

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: int) -> Row:
        try:
            row = self._rows[index]
            return {"id": f"general-{index}"} | self._read(json.loads(row) if isinstance(row, str) else row)
        except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
            raise SettingsError(f"--general: row {index + 1} of {self._name} cannot be used ({error})") from error

    def _read(self, row: Row) -> Row:
        from trl.data_utils import prepare_multimodal_messages

        prompt, completion = _turns(row.get("prompt"), "user"), _turns(row.get("completion"), "assistant")
        if not prompt:
            messages = _turns(row.get("messages"), "user")
            prompt, completion = messages[:-1], messages[-1:]
        if not prompt:
            raise ValueError("it has no prompt")
        if self._target == "answer" and is_blank(row.get("answer")):
            raise ValueError("it has no answer")
        if self._target == "completion" and not completion:
            raise ValueError("it has no completion")
        if self._target == "completion" and completion[-1]["role"] != "assistant":
            raise ValueError("its last message is not the assistant's")
        given: Any = row.get("images") or row.get("image")
        images = [self._open(image) for image in (given if isinstance(given, list) else [given]) if not is_blank(image)]
        # The trainer would find a wrong number of placeholders too, but could not name the row.
        prepare_multimodal_messages(prompt, images)
        read = {"prompt": prompt, "images": images, "completion": completion}
        return read | {"answer": row.get("answer"), "reference_steps": steps_from(row.get("reference_steps")) or None}

    def _open(self, image: str | Image.Image) -> Image.Image:
        if isinstance(image, str):
            with Image.open(self._folder / image) as stored:
                image = ImageOps.exif_transpose(stored)
        return image.convert("RGB")


def _json_rows(file: Path) -> tuple[list[str], list[str]]:
    """The rows and their columns. `datasets` would give each column one type, and make 7 of "007" beside a number."""
    rows: list[str] = []
    columns: dict[str, None] = {}
    # The NaN that pandas writes is a blank.
    for _, document in documents_in(decoded(file.read_bytes()), json.JSONDecoder(parse_constant=lambda _: None)):
        for row in document if isinstance(document, list) else [document]:
            if not isinstance(row, dict):
                raise ValueError(f"row {len(rows) + 1} is not an object")
            # As text, because `datasets` pickles all that a transform holds, and is slow with many small objects.
            rows.append(json.dumps(row))
            columns |= dict.fromkeys(row)
    return rows, list(columns)


def _loaded_rows(name: str, is_parquet: bool, cache: Path) -> tuple[Any, list[str]]:
    from datasets import load_dataset

    builder, files = ("parquet", name) if is_parquet else (name, None)
    rows = load_dataset(builder, data_files=files, split="train", cache_dir=str(cache))
    return rows, rows.column_names


def _turns(given: object, role: str) -> list[Row]:
    if is_blank(given):
        return []
    return [_turn(turn) for turn in given] if isinstance(given, list) else [_turn({"role": role, "content": given})]


def _turn(turn: object) -> Row:
    if isinstance(turn, dict) and "role" in turn:
        content = turn.get("content")
        if isinstance(content, str | list) or turn.get("tool_calls"):
            return turn
        if isinstance(content, int | float):
            return turn | {"content": str(content)}
    raise ValueError("each message needs a role and a content, which is a text or a list of parts")
