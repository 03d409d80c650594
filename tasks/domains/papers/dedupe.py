"""The dedupe stage: keeps each paper once, in its best reading, and shards the papers of all sources together."""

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
    """An arrival without its text, so that a whole domain's fit in memory. The least is the one to keep."""

    rank: int
    tiebreak: str
    place: int
    pin: Split | None


def choose(arrivals: Iterable[IngestedPaper]) -> dict[int, Split | None]:
    """The places of the arrivals to keep, each with the strictest split that a source pins its paper to."""
    claims: defaultdict[str, list[PaperCopy]] = defaultdict(list)
    for place, arrival in enumerate(arrivals):
        paper, pin = arrival.paper, arrival.split if arrival.pinned else None
        claims[paper.id].append(PaperCopy(_BEST_FIRST.index(paper.format), digest(paper), place, pin))
    return {min(rivals).place: strictest(claim.pin for claim in rivals) for rivals in claims.values()}


def _pinned(arrival: IngestedPaper, pin: Split | None) -> IngestedPaper:
    return replace(arrival, split=pin, pinned=True) if pin else arrival


@dataclass(frozen=True)
class DedupePapers(DedupeJob):
    version = 1

    def depends_on(self) -> object:
        return sorted(file.digest for file in self.items), ReadPapers.shard_size(self.settings)

    def work(self, space: Workspace) -> None:
        chosen = choose(self._arrivals(space))
        for shard, arrivals in into_shards(
            self._kept(space, chosen), IngestedPaper, ReadPapers.shard_size(self.settings)
        ):
            space.write(shard, arrivals, IngestedPaper)
        space.keep(paper=len(chosen))

    def _kept(self, space: Workspace, chosen: dict[int, Split | None]) -> Iterator[tuple[str, IngestedPaper]]:
        for place, arrival in enumerate(self._arrivals(space)):
            if place in chosen:
                yield arrival.paper.id, _pinned(arrival, chosen[place])
            else:
                detail = f"this {arrival.paper.format} copy gives way to another with the same id"
                space.reject("paper", arrival.paper.id, ItemError("duplicate paper", detail))

    def _arrivals(self, space: Workspace) -> Iterator[IngestedPaper]:
        return (arrival for file in self.items for arrival in space.read(file, IngestedPaper))
