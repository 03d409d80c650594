"""This module reads a file of verdicts in whichever form it has."""

import json
from collections.abc import Iterator

from hopweave.sources.json_text import cause_of, documents_in, starts_as_json
from hopweave.sources.sheets import decoded, unfenced
from hopweave.sources.verdicts.entries import VerdictRow
from hopweave.sources.verdicts.label_studio import as_text, flat_entry, task_entries
from hopweave.sources.verdicts.sheet import sheet_entries


def read_entries(content: bytes) -> Iterator[VerdictRow]:
    """It raises ValueError for a file that cannot be read any further."""
    text = unfenced(decoded(content))
    if not text.strip():
        raise ValueError("it is empty; export or save it again")
    if not starts_as_json(text):
        yield from sheet_entries(text)
        return
    for line, value in _values(text):
        if isinstance(value, list):
            for number, item in enumerate(value, 1):
                yield from _entries(f"item {number}", item)
        else:
            yield from _entries(f"line {line}", value)


def _entries(place: str, item: object) -> Iterator[VerdictRow]:
    if not isinstance(item, dict) or not {"data", "question_id"} & item.keys():
        raise ValueError(f"{place} is neither a Label Studio task nor a verdict")
    if "data" in item:
        yield from task_entries(f"task {item['id']}" if "id" in item else place, item)
        return
    fields = {name: as_text(value) for name, value in item.items()}
    if "annotator" in fields:
        yield flat_entry(place, fields)
    else:
        # The dataset's own files have this form, and keep the way by which each verdict first came.
        yield VerdictRow(place, item["via"] if item.get("via") in ("csv", "label-studio") else "page", fields)


def _values(text: str) -> Iterator[tuple[int, object]]:
    try:
        yield from documents_in(text, json.JSONDecoder())
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno} is not valid JSON ({cause_of(error)}); export it again") from None
