"""Vectors on disk, so that each passage, image and question is embedded once for each model."""

import os
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hopweave.callbacks import Listener
from hopweave.errors import SettingsError
from hopweave.hashing import digest

Vectors = NDArray[np.float32]

_BATCH = 32


def default_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "hopweave")


@dataclass(frozen=True)
class VectorCache:
    folder: Path
    listener: Listener | None = None

    def embed(self, model: str, kind: str, items: Sequence[str], embed: Callable[[list[str]], Vectors]) -> Vectors:
        """A row for each item: a text, or a path that is named by its content. Each batch is saved as it is made."""
        file = self.folder / "vectors.sqlite"
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(file, timeout=60)) as database:
                database.execute("CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, vector BLOB)")
                keys = {item: digest(model, kind, item) for item in items}
                found = {item: _saved(database, key) for item, key in keys.items()}
                # An encoder is quickest on texts of one length.
                missing = sorted((item for item, vector in found.items() if not vector), key=len)
                for start in range(0, len(missing), _BATCH):
                    self._tell(f"embedding {kind}", start, len(missing))
                    batch = missing[start : start + _BATCH]
                    found.update(zip(batch, (row.tobytes() for row in embed(batch).astype(np.float32)), strict=True))
                    with database:
                        database.executemany("REPLACE INTO vectors VALUES (?, ?)", [(keys[i], found[i]) for i in batch])
        except sqlite3.Error as error:
            raise SettingsError(f"--cache: {file} cannot be used ({error}); delete it, or name another") from None
        if missing:
            self._tell(f"embedding {kind}", len(missing), len(missing))
        return np.stack([np.frombuffer(found[item], np.float32) for item in items])

    def _tell(self, step: str, done: int, total: int) -> None:
        if self.listener:
            self.listener(step, done, total)


def _saved(database: sqlite3.Connection, key: str) -> bytes:
    row = database.execute("SELECT vector FROM vectors WHERE key = ?", [key]).fetchone()
    return bytes(row[0]) if row else b""
