"""This module lists, searches and counts questions for the page, with only a few columns in memory."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, lru_cache, partial
from typing import Annotated, Any

import polars as pl
from msgspec import Meta, Struct

from hopweave.errors import HopweaveError
from hopweave.manifest import TableFile
from hopweave.records import Question, Reject, World
from hopweave.services.dataset import Dataset
from hopweave.services.tables import read_table, read_verified, to_current_frame, to_parquet

PAGE = 50
FACETS = ("domain", "split", "mode", "kind", "hops")
_LISTED = ("id", *FACETS, "question", "verified")
_COLUMNS = (*_LISTED, "world_id", "answer")
_DOWNLOADS_AT_ONCE = 8
_SHARDS_KEPT = 4
_ANSWERS_SHOWN = 12

Shard = tuple[list[World], list[Question]]


class NotFoundError(HopweaveError):
    """Something that this version of the dataset does not have."""


class Search(Struct, kw_only=True):
    """A search of the page. A row must have each value that is given, and every word of `text`."""

    text: Annotated[str, Meta(max_length=1000)] = ""
    offset: Annotated[int, Meta(ge=0, lt=2**31)] = 0
    domain: str | None = None


class QuestionSearch(Search, kw_only=True, forbid_unknown_fields=True):
    split: str | None = None
    mode: str | None = None
    kind: str | None = None
    hops: Annotated[int, Meta(ge=0, lt=2**31)] | None = None
    verified: bool | None = None


class RejectSearch(Search, kw_only=True, forbid_unknown_fields=True):
    stage: str | None = None
    unit: str | None = None
    reason: str | None = None


class DatasetIndex:
    """An index of one version of a dataset. A world is read only when one of its questions is opened."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        domains = dataset.manifest.domains.values()
        self._shards = [pair for domain in domains for pair in domain.shards]
        self._shard = lru_cache(_SHARDS_KEPT)(self._read_shard)
        self._questions = self._gather([questions for _, questions in self._shards], Question, _COLUMNS)

    def facets(self) -> dict[str, list[Any]]:
        """The values that each filter can take."""
        return {name: self._questions[name].drop_nulls().unique().sort().to_list() for name in FACETS}

    def questions(self, search: QuestionSearch) -> dict[str, Any]:
        """One page of the matches, without their answers."""
        return _page(self._questions, search, ("question", "answer", "id", "world_id"), _LISTED)

    def rejects(self, search: RejectSearch) -> dict[str, Any]:
        return _page(self._rejects, search, ("id", "reason", "detail"), Reject.__struct_fields__)

    def sample(self, question_id: str) -> tuple[World, Question]:
        found = self._questions.filter(pl.col("id") == question_id)
        if found.is_empty():
            raise NotFoundError(f"version {self.dataset.manifest.number} has no question with the id {question_id}")
        worlds, questions = self._shard(found["file"][0])
        question = next(question for question in questions if question.id == question_id)
        return next(world for world in worlds if world.id == question.world_id), question

    def figures(self, domain: str) -> dict[str, Any]:
        questions = self._questions.filter(pl.col("domain") == domain)
        answers = _counts(questions, "answer").sort("count", "answer", descending=[True, False])
        return {
            "hops": _counts(questions, "hops").sort("hops").to_dicts(),
            "answers": answers.head(_ANSWERS_SHOWN).to_dicts(),
            "distinct_answers": answers.height,
        }

    def first_shards(self, domain: str, questions: int) -> Iterator[Shard]:
        """Yields the first shards, until they hold this many questions. They are cut by hash, so are typical."""
        for number in self._questions.filter(pl.col("domain") == domain)["file"].head(questions).unique().sort():
            yield self._shard(number)

    @cached_property
    def _rejects(self) -> pl.DataFrame:
        files = [file for domain in self.dataset.manifest.domains.values() for file in domain.rejects if file.rows]
        return self._gather(files, Reject, Reject.__struct_fields__)

    def _read_shard(self, number: int) -> Shard:
        worlds, questions = self._shards[number]
        return read_table(self.dataset.store, worlds, World), read_table(self.dataset.store, questions, Question)

    def _gather(self, files: list[TableFile], kind: type[Struct], columns: Sequence[str]) -> pl.DataFrame:
        """The rows of all the files, each with the number of its `file`."""
        parse = partial(to_current_frame, kind=kind, columns=list(columns))
        with ThreadPoolExecutor(_DOWNLOADS_AT_ONCE) as pool:
            frames = list(pool.map(lambda file: parse(read_verified(self.dataset.store, file)), files))
        numbered = enumerate(frames or [parse(to_parquet([], kind))])
        return pl.concat(frame.with_columns(file=number) for number, frame in numbered)


def _counts(frame: pl.DataFrame, column: str) -> pl.DataFrame:
    return frame.group_by(column).len("count")


def _page(frame: pl.DataFrame, search: Search, searched: Sequence[str], shown: Sequence[str]) -> dict[str, Any]:
    rows = frame.lazy()
    for name in set(search.__struct_fields__) & set(frame.columns):
        if (value := getattr(search, name)) is not None:
            rows = rows.filter(pl.col(name) == value)
    for word in search.text.split():
        rows = rows.filter(pl.any_horizontal(pl.col(*searched).str.contains(f"(?i){pl.escape_regex(word)}")))
    found = rows.select(shown).collect()
    return {"total": found.height, "rows": found.slice(search.offset, PAGE).to_dicts()}
