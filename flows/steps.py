"""The steps of a domain's subflow. Each makes a stage's jobs from the outcomes of the stage before, and runs them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import ClassVar

from hopweave.flows.runner import current_runner
from hopweave.manifest import DomainTables, TableFile
from hopweave.settings import Settings
from hopweave.tasks.job import Job, Outcome
from hopweave.tasks.judging.judge import Judge
from hopweave.tasks.judging.sift import Sift
from hopweave.tasks.publishing.funnel import nothing_left, rejects_of
from hopweave.tasks.questions.rounds import Trim, quotas
from hopweave.tasks.questions.stages import FilterQuestions, SampleQuestions, WriteText


class Steps(ABC):
    """A domain is a subclass, which says how its sources become items and its items become worlds."""

    has_rounds: ClassVar[bool] = True
    """Whether weaving again gives new questions."""

    def __init__(self, settings: Settings, domain: str) -> None:
        self.settings = settings
        self.domain = domain
        self.scope = (settings, domain)
        """The first two arguments of every job."""
        self.sources = {f"source{n}": source for n, source in enumerate(settings.sources) if source.domain == domain}
        self.outcomes: list[Outcome] = []

    @abstractmethod
    def items(self) -> dict[str, TableFile]:
        """The ingested items, by shard."""

    @abstractmethod
    def weave(self, items: dict[str, TableFile], round: int) -> list[Outcome]:
        """One round's shards, each with its tables `worlds` and `questions`, proven."""

    def ingest(self, stage: Callable[..., Job], read: Outcome, items: str) -> list[TableFile]:
        """The tables `arrivals` of one source, which must yield some of its `items`."""
        source = self.sources[read.shard]
        ingested = self.run(
            [stage(*self.scope, f"{read.shard}/{shard}", source, file) for shard, file in read.tables.items()]
        )
        files = [outcome.tables["arrivals"] for outcome in ingested]
        if not any(file.rows for file in files):
            raise nothing_left(f"{source.path} yields no {items}", rejects_of([read, *ingested], self.settings.out))
        return files

    def word(self, graphs: Sequence[Outcome]) -> list[Outcome]:
        """Text, sample and filter, for worlds that were woven."""
        texts = self.run([WriteText(*self.scope, graph.shard, graph.tables["worlds"]) for graph in graphs])
        samples = self.run([SampleQuestions(*self.scope, text.shard, text.tables["worlds"]) for text in texts])
        return self.filter(texts, samples)

    def filter(self, texts: Sequence[Outcome], samples: Sequence[Outcome]) -> list[Outcome]:
        return self.run(
            [
                FilterQuestions(*self.scope, text.shard, text.tables["worlds"], sample.tables["questions"])
                for text, sample in zip(texts, samples, strict=True)
            ]
        )

    def judge(self, shards: list[Outcome]) -> list[Outcome]:
        return self.sift(Judge, shards) if self.settings.judges.models else shards

    def sift(self, stage: type[Sift], shards: Sequence[Outcome]) -> list[Outcome]:
        return self.run(
            [stage(*self.scope, shard.shard, shard.tables["worlds"], shard.tables["questions"]) for shard in shards]
        )

    def trim(self, shards: Sequence[Outcome], keep: int) -> list[Outcome]:
        return self.run(
            [
                Trim(*self.scope, shard.shard, shard.tables["worlds"], shard.tables["questions"], quota)
                for shard, quota in zip(shards, quotas(sizes(shards), keep), strict=True)
            ]
        )

    def complete(self, domain: DomainTables) -> DomainTables:
        """The domain with whatever it publishes beside its worlds and questions."""
        return domain

    def run(self, jobs: Sequence[Job]) -> list[Outcome]:
        """Runs one stage, and remembers its outcomes for the funnel and the rejects."""
        outcomes = current_runner().run(jobs)
        self.outcomes += outcomes
        return outcomes


def sizes(shards: Sequence[Outcome]) -> list[int]:
    """How many questions each shard has."""
    return [shard.tables["questions"].rows for shard in shards]
