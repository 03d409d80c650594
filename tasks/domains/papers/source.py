"""The read stage of papers finds the bundles of files in a source."""

from collections.abc import Iterator
from dataclasses import dataclass

from msgspec import Struct

from hopweave.services.inputs import InputFile
from hopweave.sources.papers.reading import Bundle, find_bundles
from hopweave.tasks.domains.listing import openable
from hopweave.tasks.domains.read import ReadJob
from hopweave.tasks.stage_log import StageLog


class ListedPaper(Struct):
    """This is a bundle that has been found but not yet read. `files[i]` is `bundle.members[i]`."""

    bundle: Bundle
    files: list[InputFile]
    reader_key: str
    """It makes the key of the ingest stage follow the readers' versions and options."""


@dataclass(frozen=True)
class ReadPapers(ReadJob[ListedPaper]):
    """A paper takes long to read, so this only finds the bundles, and the ingest stage reads them in parallel."""

    version = 3
    entry_type = ListedPaper
    cost = 50
    reads_later = True

    def id_of(self, entry: ListedPaper) -> str:
        return entry.bundle.main

    def entries(self, log: StageLog) -> Iterator[ListedPaper]:
        log.keep(bundle=0)
        files = self.listing.files
        for bundle in find_bundles(self.source, self.listing.picked, openable(files)):
            log.keep(bundle=1)
            yield ListedPaper(bundle, [files[name] for name in bundle.members], self.reader_key)
