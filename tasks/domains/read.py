"""The read stage is the first of every domain. It cuts a source's items into shards, and opens none of their media."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Generic, TypeVar

from msgspec import Struct

from hopweave.services.spool import into_shards
from hopweave.settings import Settings, SourceSettings
from hopweave.sources.registry import check_same_readers, reader_key
from hopweave.tasks.domains.listing import Listing, list_files
from hopweave.tasks.job import Job, Workspace
from hopweave.tasks.stage_log import StageLog

Listed = TypeVar("Listed", bound=Struct)


@dataclass(frozen=True)
class ReadJob(Job, Generic[Listed]):
    """Writes one table of entries per shard. Its key needs only a listing of the source, so a rerun opens no file.

    An entry holds the sizes and stamps of its media files, so the keys of the later stages follow those too.
    """

    stage = "read"
    entry_type: ClassVar[type]
    cost: ClassVar[int] = 1
    """An entry takes about as long to ingest as this many photos, so its shards are smaller by as much."""
    applies_exclude: ClassVar[bool] = False
    """This says whether this stage, and not the next, drops what the source's `exclude` lists."""
    reads_later: ClassVar[bool] = False
    """Whether this stage only finds the groups of files, and the next reads each without the source's other files."""

    source: SourceSettings

    @abstractmethod
    def entries(self, log: StageLog) -> Iterator[Listed]:
        """Streams the source in its own order, and logs what it keeps and loses. A caller may stop early."""

    @abstractmethod
    def id_of(self, entry: Listed) -> str:
        """Returns the id that decides an entry's shard."""

    def list_source(self) -> Listing:
        """Lists the source's files as they are now."""
        return list_files(self.source, self.settings.out)

    @cached_property
    def listing(self) -> Listing:
        """This is the listing that the latest key names. Another might lack files, and be stored as if it had all."""
        return self.list_source()

    @cached_property
    def reader_key(self) -> str:
        """It travels with the job, so that a worker can tell whether it has the same readers."""
        return reader_key(self.source)

    @classmethod
    def shard_size(cls, settings: Settings) -> int:
        return max(1, settings.shard_size // cls.cost)

    def key(self) -> str:
        for name in ("listing", "reader_key"):
            vars(self).pop(name, None)
        return super().key()

    def depends_on(self) -> object:
        excluded = sorted(self.source.exclude) if self.applies_exclude else []
        return self.listing, self.reader_key, excluded, self.shard_size(self.settings)

    def work(self, space: Workspace) -> None:
        check_same_readers(self.source, self.reader_key)
        named = ((self.id_of(entry), entry) for entry in self.entries(space))
        for shard, entries in into_shards(named, self.entry_type, self.shard_size(self.settings)):
            space.write(shard, entries, self.entry_type)
