"""This module says what the stages that every domain has are given. A domain subclasses them, and `ReadJob`."""

from dataclasses import dataclass

from hopweave.manifest import TableFile
from hopweave.settings import SourceSettings
from hopweave.tasks.job import Job


@dataclass(frozen=True)
class IngestJob(Job):
    """An ingest job opens the media of one shard of a source, and writes one table of items, each with its split."""

    stage = "ingest"

    source: SourceSettings
    listed: TableFile


@dataclass(frozen=True)
class DedupeJob(Job):
    """A dedupe job keeps each item of the domain once, and writes one table of them per shard."""

    stage = "dedupe"

    items: tuple[TableFile, ...]
    is_whole: bool = True
    """It is false if these are only the first items of the sources, as in a preview."""


@dataclass(frozen=True)
class GraphJob(Job):
    """A graph job groups one shard's items, and writes one table of worlds without text. Each round groups anew."""

    stage = "graph"

    items: TableFile
    round: int


@dataclass(frozen=True)
class CorpusJob(Job):
    """A corpus job makes one corpus of all the items, and writes its entries as tables of `World` records."""

    stage = "graph"

    items: tuple[TableFile, ...]
    is_whole: bool = True
    """It is false if these are only the first items of the sources, as in a preview."""
