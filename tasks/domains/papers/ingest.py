"""The ingest stage of papers reads each bundle, stores its figures, and gives the paper a split."""

from collections.abc import Iterator
from dataclasses import dataclass

from msgspec import Struct
from msgspec.structs import replace

from hopweave.callbacks import Save
from hopweave.papers import Paper
from hopweave.records import Split
from hopweave.settings import Settings, SourceSettings
from hopweave.sources.base import Skipped
from hopweave.sources.papers.reading import read_bundle
from hopweave.sources.registry import check_same_readers
from hopweave.splits import split_of
from hopweave.tasks.domains.jobs import IngestJob
from hopweave.tasks.domains.listing import openable
from hopweave.tasks.domains.papers.source import ListedPaper
from hopweave.tasks.job import Workspace


class IngestedPaper(Struct):
    """This is a paper in its split, which is `pinned` if its source chose it."""

    paper: Paper
    split: Split
    pinned: bool


@dataclass(frozen=True)
class IngestPapers(IngestJob):
    version = 3

    def depends_on(self) -> object:
        source = self.source.values_of("split", "licence"), sorted(self.source.exclude)
        return self.listed.digest, source, self.settings.values_of("splits")

    def work(self, space: Workspace) -> None:
        arrivals = []
        entries = space.read(self.listed, ListedPaper)
        check_same_readers(self.source, entries[0].reader_key)
        for entry in entries:
            for found in ingest_entry(entry, self.source, self.settings, space.write_media):
                if isinstance(found, Skipped):
                    space.reject(found.unit, found.id, found.error)
                else:
                    arrivals.append(found)
        space.write("arrivals", arrivals, IngestedPaper)
        tables = [exhibit.is_table for arrival in arrivals for exhibit in arrival.paper.exhibits]
        space.keep(paper=len(arrivals), table=tables.count(True), figure=tables.count(False))


def ingest_entry(
    entry: ListedPaper, source: SourceSettings, settings: Settings, save: Save
) -> Iterator[IngestedPaper | Skipped]:
    excluded = {id.casefold() for id in source.exclude}
    files = openable(dict(zip(entry.bundle.members, entry.files, strict=True)))
    for found in read_bundle(source, entry.bundle, files, save):
        if isinstance(found, Skipped):
            yield found
        elif found.id.casefold() in excluded:
            yield Skipped("paper", found.id, "excluded", "listed in the source's `exclude`")
        else:
            paper = replace(found, licence=found.licence or source.licence)
            yield IngestedPaper(
                paper, source.split or split_of(paper.id, settings.splits), pinned=source.split is not None
            )
