"""This module runs a domain's real jobs in this process, over a store in memory."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct

from hopweave.manifest import TableFile
from hopweave.records import Question, Reject, World
from hopweave.requests import Models
from hopweave.services.store import Store
from hopweave.services.tables import Record, read_table
from hopweave.settings import Settings
from hopweave.tasks.domains.pipeline import Shards
from hopweave.tasks.domains.read import ReadJob
from hopweave.tasks.domains.registry import pipeline_of
from hopweave.tasks.job import Job, Outcome, Workspace
from hopweave.tasks.stage_log import StageLog

Listed = tuple[ReadJob[Any], Struct]
"""This is an item that has been found but not yet opened, after the read job that found it."""


class MemoryStore(Store):
    """This store serves what jobs do with one. Without `keeps_media` it forgets pictures, which are most of it."""

    def __init__(self, *, keeps_media: bool = True) -> None:
        self.root = "memory"
        self._contents: dict[str, bytes] = {}
        self._keeps_media = keeps_media

    def read(self, path: str) -> bytes:
        if path not in self._contents:
            raise FileNotFoundError(path)
        return self._contents[path]

    def write(self, path: str, content: bytes) -> None:
        if self._keeps_media or not path.startswith("media/"):
            self._contents[path] = content

    def holds(self, sizes: Mapping[str, int]) -> bool:
        return all(path in self._contents for path in sizes)


class DryRun:
    """A dry run gives a domain's `pipeline` some of its items, and writes nothing to `out`.

    Example:
        >>> run = DryRun(settings, "natural")
        >>> items = run.ingest(islice(chain(*find_items(settings, "natural", log)), 48))
        >>> worlds, questions = run.weave(items)
    """

    def __init__(
        self, settings: Settings, domain: str, models: Models | None = None, *, keeps_media: bool = True
    ) -> None:
        self.store = MemoryStore(keeps_media=keeps_media)
        self.pipeline = pipeline_of(domain)(settings, domain, self._run_jobs, is_whole=False)
        self._models = models

    def ingest(self, listed: Iterable[Listed]) -> Shards:
        """Takes the items through the stages that come before the rounds, as if their sources held no others."""
        jobs: dict[str, ReadJob[Any]] = {}
        found: defaultdict[str, list[Struct]] = defaultdict(list)
        for job, item in listed:
            jobs[job.shard] = job
            found[job.shard].append(item)
        reads = []
        for name, job in jobs.items():
            space = self._workspace(job)
            space.write("all", found[name], job.entry_type)
            reads.append(space.finish())
        return self.pipeline.items(reads)

    def weave(self, items: Shards, round: int = 0) -> tuple[list[World], list[Question]]:
        """Returns one round's proven questions and their worlds. No judge has seen them."""
        shards = self.pipeline.weave(items, round)
        worlds, questions = ([shard.tables[name] for shard in shards] for name in ("worlds", "questions"))
        return self.read(worlds, World), self.read(questions, Question)

    def read(self, files: Iterable[TableFile], kind: type[Record]) -> list[Record]:
        return [record for file in files for record in read_table(self.store, file, kind)]

    @property
    def rejects(self) -> list[Reject]:
        return self.read((outcome.rejects for outcome in self.pipeline.outcomes if outcome.rejects.rows), Reject)

    def _run_jobs(self, jobs: Sequence[Job]) -> list[Outcome]:
        spaces = [self._workspace(job) for job in jobs]
        for job, space in zip(jobs, spaces, strict=True):
            job.work(space)
        return [space.finish() for space in spaces]

    def _workspace(self, job: Job) -> Workspace:
        """Nothing is looked up here, and a table's name holds a hash of its content, so a job needs no key."""
        return Workspace(job, "dry-run", self._models if job.uses_models else None, self.store)


def find_items(settings: Settings, domain: str, log: StageLog) -> list[Iterator[Listed]]:
    """Returns a stream for each source of the domain. A source is listed only once its stream is first read."""

    def stream(job: ReadJob[Any]) -> Iterator[Listed]:
        for item in job.entries(log):
            yield job, item

    return [stream(job) for job in pipeline_of(domain).read_jobs(settings, domain)]
