"""This module puts the stages in order, once for every domain, and for builds, previews and estimates alike.

    read -> [describe] -> ingest -> dedupe -> [annotate] -> rounds -> [review] -> facts

    a round of worlds:     graph -> text -> sample -> filter -> [confirm] -> [judge] -> [trim]
    the round of a corpus: graph -> corpus -> ask -> [confirm] -> [judge] -> [trim]

A stage in square brackets runs only if the domain or the settings call for it.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import zip_longest
from typing import Any, ClassVar

from msgspec.structs import replace

from hopweave.manifest import DomainTables, ShardFiles, TableFile
from hopweave.records import Split
from hopweave.settings import Settings
from hopweave.settings.questions import Splits
from hopweave.tasks.domains.jobs import CorpusJob, DedupeJob, GraphJob, IngestJob
from hopweave.tasks.domains.read import ReadJob
from hopweave.tasks.job import Job, Outcome, RunJobs
from hopweave.tasks.judging.judge import Judge
from hopweave.tasks.judging.sift import Sift
from hopweave.tasks.publishing.funnel import nothing_left, rejects_of
from hopweave.tasks.publishing.publish import assemble
from hopweave.tasks.questions.corpus import AskCorpus, ListCorpus, shards_of
from hopweave.tasks.questions.fact_limit import CountFacts
from hopweave.tasks.questions.rounds import Progress, Trim, rows_by_split, trim_quotas
from hopweave.tasks.questions.shortfall import none_asked, shortfall
from hopweave.tasks.questions.stages import FilterQuestions, SampleQuestions, WriteText
from hopweave.tasks.review.apply import reviewed_shards

Shards = dict[str, TableFile]
"""This holds one table for each shard, by the shard's name."""


class Pipeline:
    """A pipeline makes each stage's jobs from the outcomes of the stage before, and hands them to `run_jobs`.

    A domain is a subclass that names its jobs. It needs a `graph_job` if it has worlds, and a `corpus_job` if it has a
    corpus. It may add stages of its own by overriding `describe`, `annotate` and `confirm`.
    """

    unit: ClassVar[str]
    """This is what messages call one item, such as "photo"."""
    batch_size: ClassVar[int]
    """A preview takes this many items at a time: enough for several worlds, and few enough to open in a second."""
    allows_barren_source: ClassVar[bool] = False
    """This says whether a source may lose all of its items once they have been found."""

    read_job: ClassVar[type[ReadJob[Any]]]
    ingest_job: ClassVar[type[IngestJob]]
    dedupe_job: ClassVar[type[DedupeJob]]
    graph_job: ClassVar[type[GraphJob]]
    corpus_job: ClassVar[type[CorpusJob]]
    text_job: ClassVar[type[WriteText]] = WriteText

    def __init__(self, settings: Settings, domain: str, run_jobs: RunJobs, *, is_whole: bool = True) -> None:
        """`is_whole` is false if the pipeline will be given only the first items of the sources."""
        self.settings, self.domain = settings, domain
        self.is_open = settings.is_open(domain)
        self.outcomes: list[Outcome] = []
        self._run_jobs, self._is_whole = run_jobs, is_whole
        self._scope = (settings, domain)
        self._sources = {job.shard: job.source for job in self.read_jobs(settings, domain)}
        self._corpus: dict[str, list[TableFile]] = {}
        self._endings: dict[int, list[Outcome]] = {}
        """For each round, these are the outcomes that have the table `endings`, in the order of the shards."""

    @classmethod
    def read_jobs(cls, settings: Settings, domain: str) -> list[ReadJob[Any]]:
        sources = enumerate(settings.sources)
        return [
            cls.read_job(settings, domain, f"source{n}", source) for n, source in sources if source.domain == domain
        ]

    def build(self) -> DomainTables:
        """Takes the domain from its sources to tables that are ready to publish."""
        shards, progress = self.rounds(self.items(self.run(self.read_jobs(*self._scope))))
        if not progress.reached:
            problem = none_asked(self.settings.questions, "sources")
            raise nothing_left(problem, rejects_of(self.outcomes, self.settings.out))
        final = reviewed_shards(*self._scope, shards, self.run)
        facts, rounds = self._count_facts(final), len(progress.yields)
        why_short = shortfall(progress, rows_by_split(self._endings[rounds - 1], "endings"), self.unit)
        return replace(
            assemble(final, self.outcomes, rounds, why_short),
            visual_facts=facts,
            max_per_fact=self.settings.questions.max_per_fact,
            splits=dict(sorted(progress.reached.items())),
            **self._corpus,
        )

    def rounds(self, items: Shards) -> tuple[list[Outcome], Progress]:
        """Returns the shards of as many rounds as `questions.count` calls for, and how far those have come."""
        progress = Progress(self.settings.questions, has_rounds=not self.is_open)
        shards: list[Outcome] = []
        while progress.needs_another_round():
            judged = self.judge(self.weave(items, len(progress.yields), progress.reached))
            shards += (kept := self._trim(judged, progress.room))
            progress.yields.append(rows_by_split(kept))
        return shards, progress

    def items(self, reads: Sequence[Outcome]) -> Shards:
        """Returns the distinct items of the sources, given the outcomes of their read stage."""
        ingested = tuple(file for read in reads for file in self._ingest(read))
        (distinct,) = self.run([self.dedupe_job(*self._scope, "all", ingested, self._is_whole)])
        return self.annotate(distinct.tables)

    def weave(self, items: Shards, round: int, reached: Mapping[Split, int] | None = None) -> list[Outcome]:
        """Returns one round's shards, each with its tables `worlds` and `questions`, proven.

        `questions.max_per_fact` counts on from the round before. `reached` is what the splits have so far.
        """
        full = self.settings.questions.full_splits(reached or {})
        return self.confirm(self._ask_corpus(items) if self.is_open else self._ask_worlds(items, round, full))

    def judge(self, shards: list[Outcome]) -> list[Outcome]:
        return self.sift(Judge, shards) if self.settings.judges.models else shards

    def describe(self, listed: Shards) -> Shards:
        """A domain overrides this to work on a source's items before their media are opened."""
        return listed

    def annotate(self, items: Shards) -> Shards:
        """A domain overrides this to have a model look at the items, now that the duplicates are gone."""
        return items

    def confirm(self, shards: list[Outcome]) -> list[Outcome]:
        """A domain overrides this to check the proven questions against their pictures."""
        return shards

    def run(self, jobs: Sequence[Job]) -> list[Outcome]:
        """Runs one stage, and remembers its outcomes for the funnel and the rejects."""
        outcomes = self._run_jobs(jobs)
        self.outcomes += outcomes
        return outcomes

    def map(self, stage: Callable[..., Job], shards: Shards, *more: object) -> Shards:
        """Runs a stage that makes one table of each shard's table. `more` holds its jobs' further fields."""
        outcomes = self.run([stage(*self._scope, shard, file, *more) for shard, file in shards.items()])
        return {outcome.shard: outcome.table for outcome in outcomes}

    def sift(self, stage: type[Sift], shards: Sequence[Outcome]) -> list[Outcome]:
        return self.run([stage(self.settings, self.domain, *_asked(shard)) for shard in shards])

    def _ingest(self, read: Outcome) -> list[TableFile]:
        source = self._sources[read.shard]
        listed = self.describe({f"{read.shard}/{shard}": file for shard, file in read.tables.items()})
        ingested = self.run([self.ingest_job(*self._scope, shard, source, file) for shard, file in listed.items()])
        files = [outcome.table for outcome in ingested]
        if self._is_whole and not any(file.rows or self.allows_barren_source for file in files):
            rejects = rejects_of([read, *ingested], self.settings.out)
            raise nothing_left(f"{source.path} yields no {self.unit}s", rejects)
        return files

    def _ask_worlds(self, items: Shards, round: int, full: Splits) -> list[Outcome]:
        graphs = self.map(self.graph_job, {f"round{round}/{shard}": file for shard, file in items.items()}, round)
        worlds = self.map(self.text_job, graphs)
        earlier = dict(zip_longest(worlds, (one.tables["endings"] for one in self._endings.get(round - 1, ()))))
        sampled = self.run([SampleQuestions(*self._scope, id, worlds[id], round, full, earlier[id]) for id in worlds])
        self._endings[round] = self.run(
            [
                FilterQuestions(*self._scope, one.shard, worlds[one.shard], one.table, earlier[one.shard], full)
                for one in sampled
            ]
        )
        return self._endings[round]

    def _ask_corpus(self, items: Shards) -> list[Outcome]:
        (built,) = self.run([self.corpus_job(*self._scope, "all", tuple(items.values()), self._is_whole)])
        entries = [file for file in built.tables.values() if file.rows]
        listings = self.run([ListCorpus(*self._scope, f"entries{n}", file) for n, file in enumerate(entries)])
        self._corpus = {name: [listing.tables[name] for listing in listings] for name in ("documents", "images")}
        self._corpus["entries"] = entries
        (asked,) = self.run([AskCorpus(*self._scope, "all", tuple(entries))])
        self._endings[0] = [asked]
        return shards_of(asked)

    def _trim(self, shards: list[Outcome], room: Mapping[Splits, int]) -> list[Outcome]:
        if not (shares := trim_quotas(shards, room)):
            return shards
        pairs = zip(shards, shares, strict=True)
        return self.run([Trim(self.settings, self.domain, *_asked(shard), quota) for shard, quota in pairs])

    def _count_facts(self, shards: Sequence[Outcome]) -> int:
        """No two shards of items share an image, so their distinct facts add up. A corpus is counted whole."""
        groups: defaultdict[str, list[ShardFiles]] = defaultdict(list)
        for shard in shards:
            name, worlds, questions = _asked(shard)
            groups["all" if self.is_open else name.partition("/")[2]].append((worlds, questions))
        counted = self.run([CountFacts(*self._scope, name, tuple(files)) for name, files in groups.items()])
        return sum(outcome.table.rows for outcome in counted)


def _asked(shard: Outcome) -> tuple[str, TableFile, TableFile]:
    return shard.shard, shard.tables["worlds"], shard.tables["questions"]
