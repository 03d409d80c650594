"""This module keeps the folder that a training run writes."""

import shutil
from pathlib import Path
from typing import Any

import msgspec

from hopweave.errors import SettingsError
from hopweave.services.store import Store

_RECORD = "training.json"


class TrainingOutcome(msgspec.Struct, kw_only=True):
    """The result of training. `weight_change` is the norm of the update over that of the adapted weights."""

    steps: int
    rows: int
    general_rows: int
    weight_change: float
    dtype: str
    seconds: float
    log: list[dict[str, Any]]


class TrainingRecord(msgspec.Struct, kw_only=True):
    """The content of training.json. `trained` is None until the model is saved."""

    settings: dict[str, Any]
    version_id: str
    trained: TrainingOutcome | None = None


class TrainingFolder:
    def __init__(self, path: str) -> None:
        self.path = Path(path)
        self.adapter, self.model = self.path / "adapter", self.path / "model"
        self.export, self.checkpoints = self.path / "export", self.path / "checkpoints"
        self.cache = self.path / "cache"

    def finished(self, record: TrainingRecord) -> TrainingOutcome | None:
        """The result of this same run, if it is there. A folder that holds other work is refused."""
        if not self.path.exists() or (self.path.is_dir() and not any(self.path.iterdir())):
            return None
        try:
            earlier = msgspec.json.decode((self.path / _RECORD).read_bytes(), type=TrainingRecord)
        except (OSError, msgspec.DecodeError):
            raise SettingsError(f"--to: {self.path} is in use; choose a new or empty folder") from None
        changed = [name for name, value in record.settings.items() if earlier.settings.get(name) != value]
        changed += ["the dataset's version"] * (earlier.version_id != record.version_id)
        if changed and (earlier.trained or self.last_checkpoint()):
            raise SettingsError(
                f"--to: {self.path} holds a run that differs in {', '.join(changed)}; choose another folder"
            )
        return earlier.trained

    def last_checkpoint(self) -> Path | None:
        """Finds the latest whole checkpoint. The trainer writes its state last, so one without it was cut short."""
        whole = (state.parent for state in self.checkpoints.glob("checkpoint-*/trainer_state.json"))
        return max(whole, key=lambda folder: int(folder.name.rpartition("-")[2]), default=None)

    def write(self, record: TrainingRecord) -> None:
        Store(str(self.path.absolute())).write(_RECORD, msgspec.json.format(msgspec.json.encode(record)) + b"\n")

    def tidy(self) -> None:
        for folder in self.export, self.checkpoints, self.cache:
            shutil.rmtree(folder, ignore_errors=True)
