"""The read and ingest stages: a source's bundles, cut into shards, and then the papers in each."""

from collections.abc import Iterator
from dataclasses import dataclass

from msgspec import Struct
from msgspec.structs import replace

from hopweave.callbacks import Save
from hopweave.manifest import TableFile
from hopweave.papers import Paper
from hopweave.records import Split
from hopweave.services.inputs import InputFile
from hopweave.settings import Settings, SourceSettings
from hopweave.sources.base import Skipped
from hopweave.sources.papers.reading import Bundle, find_bundles, read_bundle
from hopweave.sources.registry import check_same_readers
from hopweave.splits import split_of
from hopweave.tasks.domains.listing import openable
from hopweave.tasks.domains.read import ReadJob
from hopweave.tasks.job import Job, Workspace
from hopweave.tasks.stage_log import StageLog


class ListedPaper(Struct):
    """A bundle that has been found but not yet read. `files[i]` is `bundle.members[i]`."""

    bundle: Bundle
    files: list[InputFile]
    reader_key: str
    """It makes the key of the ingest stage follow the readers' versions and options."""


class Arrival(Struct):
    """A paper in its split, which is `pinned` if its source chose it."""

    paper: Paper
    split: Split
    pinned: bool


def ingest_entry(
    entry: ListedPaper, source: SourceSettings, settings: Settings, save: Save
) -> Iterator[Arrival | Skipped]:
    excluded = {id.casefold() for id in source.exclude}
    files = openable(dict(zip(entry.bundle.members, entry.files, strict=True)))
    for found in read_bundle(source, entry.bundle, files, save):
        if isinstance(found, Skipped):
            yield found
        elif found.id.casefold() in excluded:
            yield Skipped("paper", found.id, "excluded", "listed in the source's `exclude`")
        else:
            paper = replace(found, licence=found.licence or source.licence)
            yield Arrival(paper, source.split or split_of(paper.id, settings.splits), pinned=source.split is not None)


@dataclass(frozen=True)
class ReadPapers(ReadJob[ListedPaper]):
    """A paper takes long to read, so this only finds the bundles, and the ingest stage reads them in parallel."""

    version = 3
    entry_type = ListedPaper
    cost = 50

    def id_of(self, entry: ListedPaper) -> str:
        return entry.bundle.main

    def entries(self, log: StageLog) -> Iterator[ListedPaper]:
        log.keep(bundle=0)
        files = self.listing.files
        for bundle in find_bundles(self.source, self.listing.picked, openable(files)):
            log.keep(bundle=1)
            yield ListedPaper(bundle, [files[name] for name in bundle.members], self.reader_key)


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
        entries = space.read(self.entries, ListedPaper)
        check_same_readers(self.source, entries[0].reader_key)
        for entry in entries:
            for found in ingest_entry(entry, self.source, self.settings, space.write_media):
                if isinstance(found, Skipped):
                    space.reject(found.unit, found.id, found.error)
                else:
                    arrivals.append(found)
        space.write("arrivals", arrivals, Arrival)
        tables = [exhibit.is_table for arrival in arrivals for exhibit in arrival.paper.exhibits]
        space.keep(paper=len(arrivals), table=tables.count(True), figure=tables.count(False))
