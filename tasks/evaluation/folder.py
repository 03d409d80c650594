"""This module keeps an evaluation's folder, which gathers runs over the same questions."""

from collections import Counter
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hopweave.errors import DatasetError, SettingsError
from hopweave.services.store import Store
from hopweave.tasks.evaluation.asking import Prediction
from hopweave.tasks.evaluation.questions import QuestionSet
from hopweave.tasks.evaluation.runs import EvaluationRun

RECORD = "evaluation.json"
REPORT = "report.html"

_Value = TypeVar("_Value")


class FinishedRun(Struct, kw_only=True):
    """A run whose predictions are whole. `faults` counts the replies that were refused, empty or cut off."""

    run: EvaluationRun
    questions_id: str
    predictions: str
    faults: dict[str, int]
    release: str


class EvaluationRecord(Struct, kw_only=True, forbid_unknown_fields=True):
    """What it takes to repeat an evaluation. It is strict, so that another program's file is not taken for one."""

    dataset: dict[str, Any] = {}
    metrics: dict[str, Any] = {}
    runs: list[FinishedRun] = []


class EvaluationFolder:
    def __init__(self, location: str) -> None:
        """Claims the folder, which must be new, empty or an evaluation's, so that no file of the user's is replaced."""
        self.path = Path(location)
        self._store = Store(location)
        if not (self.path / RECORD).exists():
            if self.path.exists() and (not self.path.is_dir() or any(self.path.glob("[!.]*"))):
                raise SettingsError(f"--to: {location} is neither an empty folder nor an evaluation's; choose another")
            self._save(EvaluationRecord())

    @property
    def record(self) -> EvaluationRecord:
        """Reads the record afresh each time, since another command may be adding its own model."""
        return self._decode(RECORD, self._store.read(RECORD), EvaluationRecord)

    def note(self, metrics: dict[str, Any]) -> None:
        self._save(replace(self.record, metrics=metrics))

    def check(self, question_set: QuestionSet, runs: Sequence[EvaluationRun]) -> None:
        """Raises if a run would be left that had other questions, as it could not be set beside the new ones."""
        replaced = {run.file for run in runs}
        for done in self.record.runs:
            if done.questions_id != question_set.id and done.predictions not in replaced:
                raise SettingsError(
                    f"--to: {self.path} holds a run ({done.run.name}) on other questions, as its {RECORD} shows. "
                    "Choose the same questions, ask for that run again too, or use another folder"
                )

    def add(self, question_set: QuestionSet, run: EvaluationRun, predictions: Sequence[Prediction]) -> None:
        """Puts a run beside the others, or in the place of its earlier self."""
        self.write_lines(run.file, predictions)
        finished = FinishedRun(
            run=run,
            questions_id=question_set.id,
            predictions=run.file,
            faults=dict(Counter(prediction.fault for prediction in predictions if prediction.fault)),
            release=version("hopweave"),
        )
        record = self.record
        record.runs = list({done.predictions: done for done in [*record.runs, finished]}.values())
        record.dataset = question_set.origin
        self._save(record)

    def predictions(self, done: FinishedRun) -> list[Prediction]:
        try:
            lines = self._store.read(done.predictions).splitlines()
        except FileNotFoundError:
            raise DatasetError(f"{self.path / done.predictions} is missing; run {done.run.model} again") from None
        return [self._decode(done.predictions, line, Prediction) for line in lines if line.strip()]

    def write_lines(self, name: str, rows: Sequence[Struct]) -> None:
        self._store.write(name, msgspec.json.Encoder().encode_lines(rows))

    def _save(self, record: EvaluationRecord) -> None:
        self._store.write(RECORD, msgspec.json.format(msgspec.json.encode(record)) + b"\n")

    def _decode(self, name: str, content: bytes, kind: type[_Value]) -> _Value:
        try:
            return msgspec.json.decode(content, type=kind)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise DatasetError(
                f"{self.path / name} is not as hopweave wrote it ({error}); restore it, or use another folder"
            ) from None
