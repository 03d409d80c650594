"""This module reads references from a dataset, a jsonl export, or CRIT's or CRYSTAL's files. It opens no image."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar, get_args

import msgspec

from hopweave.errors import SourceError
from hopweave.layouts import CRIT_MARK, CRIT_NAMES, lettered, with_choices, without_remark
from hopweave.records import Question, Split, Step, World
from hopweave.replies.objects import answer_from
from hopweave.scoring.completions import steps_from
from hopweave.sources.predictions.replies import as_list, steps_in
from hopweave.sources.predictions.rows import WHOLE, PredictionRow, rows_in

Reference = tuple[World | None, Question]
Record = TypeVar("Record", World, Question)

_SPLITS: dict[str, Split] = {split: split for split in get_args(Split)}


def read_references(location: str, version: int | None = None) -> Iterator[Reference]:
    """Returns each question, with its world if it has one."""
    path = Path(location).expanduser()
    if path.is_file():
        return _export(path) if _is_export(path) else _foreign(path)
    if (path / "questions.jsonl").is_file():
        return _export(path / "questions.jsonl")
    if (path / "references.json").is_file():
        return _foreign(path / "references.json")
    if files := [file for file in sorted([*path.glob("*.json"), *path.glob("*/*.json")]) if _crit_domain(file)]:
        return (reference for file in files for reference in _foreign(file))
    if "://" not in location and not path.exists():
        raise SourceError(f"{location}: no such file or folder")
    from hopweave.services.dataset import open_dataset

    return open_dataset(location, version).samples()


def _is_export(file: Path) -> bool:
    with file.open("rb") as stream:
        try:
            msgspec.json.decode(stream.readline().removeprefix(b"\xef\xbb\xbf"), type=Question)
        except (msgspec.DecodeError, UnicodeDecodeError):
            return False
    return True


def _export(file: Path) -> Iterator[Reference]:
    beside = file.with_name("worlds.jsonl")
    worlds = {world.id: world for world in _records(beside, World)} if beside.is_file() else {}
    return ((worlds.get(question.world_id), question) for question in _records(file, Question))


def _records(file: Path, kind: type[Record]) -> Iterator[Record]:
    decoder = msgspec.json.Decoder(kind)
    with file.open("rb") as stream:
        for number, line in enumerate(stream, 1):
            try:
                if line.strip():
                    yield decoder.decode(line.removeprefix(b"\xef\xbb\xbf"))
            except (msgspec.DecodeError, UnicodeDecodeError) as error:
                raise SourceError(f"{file}, line {number}: {error}. Export the dataset again.") from None


def _foreign(file: Path) -> Iterator[Reference]:
    """A record with no id goes by its place, counted from 0, as in CRYSTAL."""
    return ((None, _question(file, row, row.id or str(place))) for place, row in enumerate(rows_in(file)))


def _question(file: Path, row: PredictionRow, id: str) -> Question:
    def text(name: str) -> str:
        return answer_from(row.fields.get(name)) or ""

    def texts(name: str) -> list[str]:
        value = as_list(row.fields.get(name))
        return steps_from(value if isinstance(value, list) else [value])

    answer = text("answer") or (text(WHOLE) if len(row.fields) == 1 else "")
    if not answer:
        raise SourceError(f"{file}, {row.place} (id {id}) has no answer; every reference needs one")
    listed = texts("answer") if isinstance(row.fields.get("answer"), list) else []
    choices = lettered(texts("choices") or texts("options"))
    steps = steps_in(row.fields.get("reference_steps") or row.fields.get("steps"))
    return Question(
        id=id,
        world_id=text("world_id"),
        domain=text("domain") or _crit_domain(file),
        split=_SPLITS.get(text("split")) or _SPLITS.get(file.parent.name, "test"),
        mode=text("mode"),
        hops=int(text("hops")) if text("hops").isdecimal() else 0,
        question=with_choices(text("question"), choices),
        answer=answer,
        answer_type="set" if text("answer_type") == "set" or len(listed) > 1 else "text",
        answer_items=texts("answer_items") or listed or [answer],
        aliases=texts("aliases") + (without_remark(answer) if CRIT_MARK in row.fields else []),
        steps=[Step(text=step, fact_id=None, depends_on=[]) for step in steps],
        program=[],
        guess_rate=0.0,
        writer="source",
    )


def _crit_domain(file: Path) -> str:
    return next((domain for domain, name in CRIT_NAMES.items() if file.name.startswith(name)), "")
