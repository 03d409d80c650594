"""The dedupe stage: keeps each paper once, in its best reading, and shards the papers of all sources together."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from hopweave.errors import ItemError
from hopweave.hashing import digest
from hopweave.manifest import TableFile
from hopweave.records import Split
from hopweave.services.spool import into_shards
from hopweave.splits import strictest
from hopweave.tasks.domains.papers.source import Arrival, ReadPapers
from hopweave.tasks.job import Job, Workspace

_BEST_FIRST = ("jats", "latex", "pdf", "spiqa")


class Claim(NamedTuple):
    """An arrival without its text, so that a whole domain's fit in memory. The least is the one to keep."""

    rank: int
    tiebreak: str
    place: int
    pin: Split | None


def choose(arrivals: Iterable[Arrival]) -> dict[int, Split | None]:
    """The places of the arrivals to keep, each with the strictest split that a source pins its paper to."""
    claims: defaultdict[str, list[Claim]] = defaultdict(list)
    for place, arrival in enumerate(arrivals):
        paper, pin = arrival.paper, arrival.split if arrival.pinned else None
        claims[paper.id].append(Claim(_BEST_FIRST.index(paper.format), digest(paper), place, pin))
    return {min(rivals).place: strictest(claim.pin for claim in rivals) for rivals in claims.values()}


def distinct(arrivals: list[Arrival]) -> list[Arrival]:
    """Each paper once."""
    return [_pinned(arrivals[place], pin) for place, pin in choose(arrivals).items()]


def _pinned(arrival: Arrival, pin: Split | None) -> Arrival:
    return replace(arrival, split=pin, pinned=True) if pin else arrival


@dataclass(frozen=True)
class DedupePapers(Job):
    """Writes one table of arrivals per shard."""

    stage = "dedupe"
    version = 1

    arrivals: tuple[TableFile, ...]

    def depends_on(self) -> object:
        return sorted(file.digest for file in self.arrivals), ReadPapers.shard_size(self.settings)

    def work(self, space: Workspace) -> None:
        chosen = choose(self._arrivals(space))
        for shard, arrivals in into_shards(self._kept(space, chosen), Arrival, ReadPapers.shard_size(self.settings)):
            space.write(shard, arrivals, Arrival)
        space.keep(paper=len(chosen))

    def _kept(self, space: Workspace, chosen: dict[int, Split | None]) -> Iterator[tuple[str, Arrival]]:
        for place, arrival in enumerate(self._arrivals(space)):
            if place in chosen:
                yield arrival.paper.id, _pinned(arrival, chosen[place])
            else:
                detail = f"this {arrival.paper.format} copy gives way to another with the same id"
                space.reject("paper", arrival.paper.id, ItemError("duplicate paper", detail))

    def _arrivals(self, space: Workspace) -> Iterator[Arrival]:
        return (arrival for file in self.arrivals for arrival in space.read(file, Arrival))
