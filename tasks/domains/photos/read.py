"""The read stage: a source's annotations, cut into shards. No photo is opened."""

from collections.abc import Iterator
from dataclasses import dataclass

from hopweave.errors import ItemError
from hopweave.services.spool import into_shards
from hopweave.sources.base import Unreadable
from hopweave.tasks.domains.photos.source import Entry, Source
from hopweave.tasks.job import ReadJob, Workspace


@dataclass(frozen=True)
class Read(ReadJob[Source]):
    """Writes one table of entries per shard."""

    version = 2

    def list_source(self) -> Source:
        return Source(self.source, self.settings.out)

    def depends_on(self) -> object:
        found = self.found
        return found.files, found.photos, self.source.format, sorted(self.source.exclude), self.settings.shard_size

    def work(self, space: Workspace) -> None:
        kept = 0
        for shard, entries in into_shards(self._readable(space), Entry, self.settings.shard_size):
            space.write(shard, entries, Entry)
            kept += len(entries)
        space.keep(photo=kept)

    def _readable(self, space: Workspace) -> Iterator[tuple[str, Entry]]:
        for item in self.found.entries():
            if isinstance(item, Unreadable):
                space.reject("photo", item.id, ItemError(item.reason, item.detail))
            else:
                yield item.annotation.id, item
