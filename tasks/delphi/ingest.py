"""This module reads a benchmark into shards."""

from collections import defaultdict
from typing import NamedTuple

from msgspec.structs import replace

from hopweave.errors import SourceError
from hopweave.hashing import digest
from hopweave.manifest import TableFile
from hopweave.records import Question, World
from hopweave.services.store import Store
from hopweave.services.tables import write_table
from hopweave.sources.benchmarks import read_benchmark
from hopweave.tasks.delphi.settings import DelphiSettings
from hopweave.tasks.judging.sift import Asked

_QUESTIONS_PER_SHARD = 250


class BenchmarkShard(NamedTuple):
    name: str
    worlds: TableFile
    questions: TableFile


def ingest(settings: DelphiSettings) -> dict[str, list[BenchmarkShard]]:
    """Each domain's shards. The benchmark's own steps are left behind, so that no writer can lean on them."""
    store, room = Store(settings.out), settings.limit
    domains: defaultdict[str, list[Asked]] = defaultdict(list)
    read = read_benchmark(settings.benchmark, store.write_media, media=settings.media, splits=settings.split)
    for world, questions in read:
        # Commands take a domain's name in lower case.
        domain = world.domain.lower()
        bare = [replace(one, domain=domain, steps=[], answer_origin="source") for one in questions[:room]]
        domains[domain].append((replace(world, domain=domain), bare))
        if room is not None and not (room := room - len(bare)):
            break
    if not domains:
        raise SourceError(
            f"{settings.benchmark} has no questions in the chosen splits; leave out --split to take them all"
        )
    return {domain: _shards(store, domains[domain]) for domain in sorted(domains)}


def _shards(store: Store, asked: list[Asked]) -> list[BenchmarkShard]:
    count = 1 + sum(len(questions) for _, questions in asked) // _QUESTIONS_PER_SHARD
    groups: defaultdict[int, list[Asked]] = defaultdict(list)
    for world, questions in sorted(asked, key=lambda one: one[0].id):
        groups[int(digest(world.id), 16) % count].append((world, questions))
    shards = []
    for number, group in sorted(groups.items()):
        stem = f"stages/benchmark/{digest([world.id for world, _ in group])}"
        worlds = write_table(store, f"{stem}.worlds.*.parquet", [world for world, _ in group], World)
        rows = [question for _, questions in group for question in questions]
        shards.append(
            BenchmarkShard(str(number), worlds, write_table(store, f"{stem}.questions.*.parquet", rows, Question))
        )
    return shards
