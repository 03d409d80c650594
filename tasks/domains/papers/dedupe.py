"""The dedupe stage keeps each paper once, in its best reading, and shards the papers of all sources together."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from hopweave.errors import ItemError
from hopweave.hashing import digest
from hopweave.records import Split
from hopweave.services.spool import into_shards
from hopweave.splits import strictest
from hopweave.tasks.domains.jobs import DedupeJob
from hopweave.tasks.domains.papers.ingest import IngestedPaper
from hopweave.tasks.domains.papers.source import ReadPapers
from hopweave.tasks.job import Workspace

_BEST_FIRST = ("jats", "latex", "pdf", "spiqa")


class PaperCopy(NamedTuple):
    """This ranks one copy of a paper, and is small enough that all fit in memory. The least is the one to keep."""

    rank: int
    tiebreak: str
    place: int
    pin: Split | None


def choose(ingested: Iterable[IngestedPaper]) -> dict[int, Split | None]:
    """Returns the places of the copies to keep, each with the strictest split that a source pins its paper to."""
    copies: defaultdict[str, list[PaperCopy]] = defaultdict(list)
    for place, item in enumerate(ingested):
        paper, pin = item.paper, item.split if item.pinned else None
        copies[paper.id].append(PaperCopy(_BEST_FIRST.index(paper.format), digest(paper), place, pin))
    return {min(rivals).place: strictest(copy.pin for copy in rivals) for rivals in copies.values()}


def _pinned(item: IngestedPaper, pin: Split | None) -> IngestedPaper:
    return replace(item, split=pin, pinned=True) if pin else item


@dataclass(frozen=True)
class DedupePapers(DedupeJob):
    version = 1

    def depends_on(self) -> object:
        return sorted(file.digest for file in self.items), ReadPapers.shard_size(self.settings)

    def work(self, space: Workspace) -> None:
        chosen = choose(self._ingested(space))
        for shard, ingested in into_shards(
            self._kept(space, chosen), IngestedPaper, ReadPapers.shard_size(self.settings)
        ):
            space.write(shard, ingested, IngestedPaper)
        space.keep(paper=len(chosen))

    def _kept(self, space: Workspace, chosen: dict[int, Split | None]) -> Iterator[tuple[str, IngestedPaper]]:
        for place, item in enumerate(self._ingested(space)):
            if place in chosen:
                yield item.paper.id, _pinned(item, chosen[place])
            else:
                detail = f"this {item.paper.format} copy gives way to another with the same id"
                space.reject("paper", item.paper.id, ItemError("duplicate paper", detail))

    def _ingested(self, space: Workspace) -> Iterator[IngestedPaper]:
        return (item for file in self.items for item in space.read(file, IngestedPaper))
