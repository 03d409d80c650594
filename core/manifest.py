"""This module defines the records that say what a version of a dataset consists of, and how it was built."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from hopweave.hashing import digest
from hopweave.records import Split

FORMAT = 2
"""Goes up when a release writes datasets that earlier releases would misread."""
REMOVED = ""
"""What stands for the content of a domain that a version does not have."""
DELPHI = "delphi"
"""The key of a manifest's settings that holds the method, if `hopweave delphi` made the version."""


class TableFile(Struct, frozen=True, kw_only=True):
    """One Parquet file. `path` is relative to the dataset's root."""

    path: str
    size: int
    digest: str
    rows: int


ShardFiles = tuple[TableFile, TableFile]
"""A table of worlds, and the table of their questions."""


class Tally(Struct, kw_only=True):
    """The number of items of one unit (photo, world, question) that a stage kept, and rejected for each reason."""

    stage: str
    unit: str
    kept: int
    rejected: dict[str, int]

    @property
    def entered(self) -> int:
        return self.kept + sum(self.rejected.values())


class Usage(Struct, frozen=True, kw_only=True):
    """The requests, tokens and cost of one model in one stage. `dollars` is None if the price is not known."""

    stage: str
    model: str
    requests: int
    input_tokens: int
    output_tokens: int
    dollars: float | None


class Unanswered(Struct, frozen=True, kw_only=True):
    """How many of a stage's requests one model left unanswered.

    The provider would not take those that are `refused`. The others got replies that were all `unusable`.
    """

    stage: str
    model: str
    asked: int
    refused: int = 0
    unusable: int = 0
    example: str = ""

    @property
    def unanswered(self) -> int:
        return self.refused + self.unusable

    def __str__(self) -> str:
        share = f"{self.unanswered:,} of {self.asked:,} {self.stage} requests"
        return f"{self.model} gave no usable reply to {share} ({self.example})"


class DomainTables(Struct, kw_only=True):
    """One domain's part of a version. `worlds[i]` holds the worlds of `questions[i]`."""

    worlds: list[TableFile]
    questions: list[TableFile]
    rejects: list[TableFile]
    funnel: list[Tally]
    rounds: int
    shortfall: str | None = None
    """Why `questions.count` was not reached, if it was not."""
    visual_facts: int | None = None
    """How many distinct visual facts the questions rest on. The first release did not record this or the next two."""
    max_per_fact: int | None = None
    splits: dict[Split, int] = {}
    """How many questions each split had before any review."""
    usage: list[Usage] = []
    """The replies that this data rests on, whichever run paid for them."""
    turnout: list[Unanswered] = []
    overruled: list[TableFile] = []
    """What reviewers rejected or corrected, as it was when they saw it."""
    documents: list[TableFile] = []
    images: list[TableFile] = []
    """The corpus of an open-domain dataset, as `Document` and `Image` records."""
    entries: list[TableFile] = []
    """The corpus's graph, in pieces that are `World` records. Questions are proven over all of them together."""
    stale: bool = False
    """Whether this is the last good data of a domain whose latest build failed or was held back."""
    unreviewed: "DomainTables | None" = None
    """The domain before verdicts were applied, if any were. `before_review` adds the corpus."""

    @property
    def before_review(self) -> "DomainTables":
        """Gives the domain's tables as they were before any verdict was applied."""
        if self.unreviewed is None:
            return self
        return replace(self.unreviewed, documents=self.documents, images=self.images, entries=self.entries)

    @property
    def shards(self) -> list[ShardFiles]:
        return list(zip(self.worlds, self.questions, strict=True))

    @property
    def files(self) -> list[TableFile]:
        return [
            *self.worlds,
            *self.questions,
            *self.rejects,
            *self.overruled,
            *self.documents,
            *self.images,
            *self.entries,
        ]

    @property
    def content(self) -> str:
        """Hashes the domain's rows, whichever jobs made them."""
        return digest(sorted(file.digest for file in self.files), self.shortfall)

    @property
    def world_count(self) -> int:
        return sum(file.rows for file in self.worlds)

    @property
    def question_count(self) -> int:
        return sum(file.rows for file in self.questions)


class Manifest(Struct, kw_only=True):
    """The description of one version, which exists once this is written. `id` depends only on its content."""

    format: int = 1
    """A build gives each version that it publishes the current `FORMAT`."""
    number: int
    id: str
    created: datetime
    release: str
    settings: dict[str, Any]
    domains: dict[str, DomainTables]
    failures: dict[str, str] = {}
    """Why each domain is stale, or has no data yet."""
    restores: int | None = None
    """The version that was rolled back to, if that is how this one was made."""
    withdrawn: dict[str, str] = {}
    """By domain, the content that a rollback took back, which a build must not simply publish again."""
    also_withdrawn: dict[str, list[str]] = {}
    """More such content: as it was before review, and from earlier rollbacks. It may be `REMOVED`."""

    def taken_back(self, name: str) -> set[str]:
        """Gives the content hashes of a domain that rollbacks have withdrawn."""
        return {*self.also_withdrawn.get(name, ()), *([self.withdrawn[name]] if name in self.withdrawn else ())}

    @property
    def world_count(self) -> int:
        return sum(domain.world_count for domain in self.domains.values())

    @property
    def question_count(self) -> int:
        return sum(domain.question_count for domain in self.domains.values())

    @property
    def visual_facts(self) -> int | None:
        """Counts the distinct visual facts that the questions rest on, if every domain has recorded its own."""
        counts = [domain.visual_facts for domain in self.domains.values()]
        return None if None in counts else sum(filter(None, counts))


def version_id(domains: Mapping[str, DomainTables], failed: Iterable[str]) -> str:
    """Hashes a version's content. Why a domain failed is left out, so a reworded failure makes no new version."""
    return digest({name: domain.content for name, domain in domains.items()}, sorted(failed))


class BuildReport(Struct, kw_only=True):
    """What a build did. `version` is None if none was ever published; `failures` says why each domain failed."""

    out: str
    version: Manifest | None
    is_new: bool
    failures: dict[str, str]
    tasks_run: int
    tasks_cached: int
    spent: list[Usage] = []
    """The replies that this run paid for."""
    withheld: list[str] = []
    """The domains that gave just what a rollback took back, and so were not published."""
    dropped: list[str] = []
    """The domains that the version before had, and this one does not."""
    notices: list[str] = []
    """What was withheld or dropped, in sentences that say how to publish it or to get it back."""
    review_export: str | None = None
    """The folder with the questions that await review, if any do."""
    review_failure: str | None = None
    """Why that folder could not be written."""
