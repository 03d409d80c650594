"""The read and ingest stages: a source's bundles, cut into shards, and then the papers in each."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from msgspec import Struct
from msgspec.structs import replace

from hopweave.callbacks import Save
from hopweave.errors import ItemError
from hopweave.manifest import TableFile
from hopweave.papers import Paper
from hopweave.records import Split
from hopweave.services.inputs import InputFile
from hopweave.services.spool import into_shards
from hopweave.settings import Settings, SourceSettings
from hopweave.sources.base import Skipped, SourceFile
from hopweave.sources.papers.base import Bundle
from hopweave.sources.papers.registry import find_bundles, read_bundle
from hopweave.splits import split_of
from hopweave.tasks.domains.listing import Listing, list_files
from hopweave.tasks.job import Job, ReadJob, Workspace

_PHOTOS_PER_PAPER = 50
"""About how much more work a paper is. `shard_size` counts photos."""


class Entry(Struct):
    """A bundle that has been found but not yet read. `files[i]` is `bundle.members[i]`."""

    bundle: Bundle
    files: list[InputFile]


class Arrival(Struct):
    """A paper in its split, which is `pinned` if its source chose it."""

    paper: Paper
    split: Split
    pinned: bool


def papers_per_shard(settings: Settings) -> int:
    return max(1, settings.shard_size // _PHOTOS_PER_PAPER)


def find_entries(source: SourceSettings, out: str) -> Iterator[Entry]:
    return _entries_in(source, list_files(source, out))


def _entries_in(source: SourceSettings, listing: Listing) -> Iterator[Entry]:
    files, picked = listing
    for bundle in find_bundles(_openable(files), source.format):
        if bundle.main in picked:
            yield Entry(bundle, [files[name] for name in bundle.members])


def ingest_entry(entry: Entry, source: SourceSettings, settings: Settings, save: Save) -> Iterator[Arrival | Skipped]:
    excluded = {id.casefold() for id in source.exclude}
    for found in read_bundle(entry.bundle, _openable(dict(zip(entry.bundle.members, entry.files, strict=True))), save):
        if isinstance(found, Skipped):
            yield found
        elif found.id.casefold() in excluded:
            yield Skipped("paper", found.id, "excluded", "listed in the source's `exclude`")
        else:
            paper = replace(found, licence=found.licence or source.licence)
            yield Arrival(paper, source.split or split_of(paper.id, settings.splits), pinned=source.split is not None)


def _openable(files: Mapping[str, InputFile]) -> dict[str, SourceFile]:
    return {name: SourceFile(name, file.open) for name, file in files.items()}


@dataclass(frozen=True)
class ReadPapers(ReadJob[Listing]):
    """Writes one table of entries per shard."""

    version = 2

    def list_source(self) -> Listing:
        return list_files(self.source, self.settings.out)

    def depends_on(self) -> object:
        return self.found, self.source.format, papers_per_shard(self.settings)

    def work(self, space: Workspace) -> None:
        entries = [(entry.bundle.name, entry) for entry in _entries_in(self.source, self.found)]
        for shard, part in into_shards(entries, Entry, papers_per_shard(self.settings)):
            space.write(shard, part, Entry)
        space.keep(bundle=len(entries))


@dataclass(frozen=True)
class IngestPapers(Job):
    """Writes the table `arrivals`."""

    stage = "ingest"
    version = 3

    source: SourceSettings
    entries: TableFile

    def depends_on(self) -> object:
        source = self.source.values_of("split", "licence"), sorted(self.source.exclude)
        return self.entries.digest, source, self.settings.values_of("splits")

    def work(self, space: Workspace) -> None:
        arrivals = []
        for entry in space.read(self.entries, Entry):
            for found in ingest_entry(entry, self.source, self.settings, space.write_media):
                if isinstance(found, Skipped):
                    space.reject(found.unit, found.id, ItemError(found.reason, found.detail))
                else:
                    arrivals.append(found)
        space.write("arrivals", arrivals, Arrival)
        tables = [exhibit.is_table for arrival in arrivals for exhibit in arrival.paper.exhibits]
        space.keep(paper=len(arrivals), table=tables.count(True), figure=tables.count(False))
