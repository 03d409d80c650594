"""A job is one stage's work on one shard. This module defines it, and the store's record that it is done."""

import gc
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

import msgspec

from hopweave.hashing import digest
from hopweave.manifest import TableFile, Tally, Unanswered, Usage
from hopweave.records import Reject, Split
from hopweave.requests import Models
from hopweave.services.checksums import decode_checked, encode_checked
from hopweave.services.gateway import Account, Gateway
from hopweave.services.store import Store
from hopweave.services.tables import Record, read_table, write_table
from hopweave.settings import Settings
from hopweave.tasks.stage_log import StageLog


class Outcome(msgspec.Struct, kw_only=True):
    """An outcome lists what a job left in the store. It is saved last, as the marker that says the job is done."""

    shard: str
    tables: dict[str, TableFile]
    rejects: TableFile
    media: dict[str, int]
    tallies: list[Tally]
    usage: list[Usage] = []
    turnout: list[Unanswered] = []
    splits: dict[str, dict[Split, int]] = {}
    """This counts the rows in each split, for each table whose rows have one."""

    @property
    def marker(self) -> str:
        return self.rejects.path.partition(".")[0] + ".json"

    @property
    def table(self) -> TableFile:
        """This is the table of a job that writes just one."""
        (only,) = self.tables.values()
        return only

    @property
    def files(self) -> list[TableFile]:
        return [*self.tables.values(), self.rejects]

    @property
    def sizes(self) -> dict[str, int]:
        return {file.path: file.size for file in self.files} | self.media


class Workspace(StageLog):
    """A workspace is a running job's view of the store, and its log, which is saved with its tables."""

    def __init__(self, job: "Job", key: str, models: Models | None = None, store: Store | None = None) -> None:
        """The store is the one at the settings' `out`, unless another is given."""
        super().__init__(job.domain, job.stage)
        self._job = job
        self._models = models
        self._store = store or Store(job.settings.out)
        self._stem = f"stages/{job.stage}/{key}"
        self._tables: dict[str, TableFile] = {}
        self._splits: dict[str, dict[Split, int]] = {}
        self._media: dict[str, int] = {}

    @property
    def models(self) -> Models:
        if self._models is None:
            raise RuntimeError(f"{self._job.name} asks for models, but its uses_models is False")
        return self._models

    def read(self, file: TableFile, kind: type[Record]) -> list[Record]:
        return read_table(self._store, file, kind)

    def write(self, table: str, records: Sequence[Record], kind: type[Record]) -> None:
        # Two builds at once may get different replies for one key, and must not overwrite each other's tables.
        self._tables[table] = write_table(self._store, f"{self._stem}.{table}.*.parquet", records, kind)
        if splits := Counter(split for record in records if (split := getattr(record, "split", None))):
            self._splits[table] = dict(splits)

    def read_media(self, path: str) -> bytes:
        return self._store.read(path)

    def write_media(self, content: bytes, suffix: str) -> str:
        path = self._store.write_media(content, suffix)
        self._media[path] = len(content)
        return path

    def finish(self) -> Outcome:
        account = self._models if isinstance(self._models, Account) else None
        outcome = Outcome(
            shard=self._job.shard,
            tables=self._tables,
            rejects=write_table(self._store, f"{self._stem}.rejects.*.parquet", self.rejects, Reject),
            media=self._media,
            tallies=self.tallies,
            usage=account.usage if account else [],
            turnout=account.turnout if account else [],
            splits=self._splits,
        )
        self._store.write(outcome.marker, encode_checked(outcome))
        return outcome


@dataclass(frozen=True)
class Job(ABC):
    """A stage is a subclass, whose fields are its inputs. A job is small and picklable, so it can run anywhere."""

    stage: ClassVar[str]
    version: ClassVar[int]
    """The version goes up whenever the stage would give other rows for the same input."""

    settings: Settings
    domain: str
    shard: str

    @abstractmethod
    def depends_on(self) -> object:
        """Returns all that can change the result, and nothing else, as JSON values."""

    @abstractmethod
    def work(self, space: Workspace) -> None:
        """Reads the inputs and writes the outputs."""

    @property
    def name(self) -> str:
        return f"{self.domain} {self.stage} {self.shard}"

    @property
    def uses_models(self) -> bool:
        """Such a job mostly waits, so it runs in a thread beside the run's gateway rather than in a worker."""
        return False

    def models(self, space: Workspace) -> Models | None:
        """Returns the models, or None if these settings give this stage none to ask."""
        return space.models if self.uses_models else None

    def key(self) -> str:
        asking = [self.settings.models.all_options] if self.uses_models else []
        return digest(self.stage, self.version, self.domain, self.depends_on(), *asking)

    def recall(self, key: str) -> Outcome | None:
        """Returns an earlier run's outcome, if the store still holds all of it and none of its requests was refused."""
        store = Store(self.settings.out)
        try:
            outcome = decode_checked(store.read(f"stages/{self.stage}/{key}.json"), Outcome)
        except (FileNotFoundError, ValueError):
            return None
        if any(row.refused for row in outcome.turnout):
            return None
        # The same content may have had another name, when its source stood elsewhere in the settings.
        return msgspec.structs.replace(outcome, shard=self.shard) if store.holds(outcome.sizes) else None

    def run(self, key: str, gateway: Gateway | None = None) -> Outcome:
        """A job that uses models and is given no gateway opens one for itself."""
        if self.uses_models and gateway is None:
            with Gateway(self.settings.out, self.settings) as own:
                return self.run(key, own)
        if not self.uses_models:
            # This is a worker. A shard is a million objects with no cycles, which the default would scan over and over.
            gc.set_threshold(200_000, 20, 20)
        space = Workspace(self, key, gateway.account() if gateway else None)
        self.work(space)
        return space.finish()


RunJobs = Callable[[Sequence[Job]], list[Outcome]]
"""This runs the jobs of one stage, wherever it likes, and returns their outcomes in order."""
