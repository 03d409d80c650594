"""This module chooses which questions are exported, and in which order. Every writer reads through it."""

import logging
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import get_args

from hopweave.config import suggest
from hopweave.errors import SettingsError
from hopweave.exports.ordering import QuestionGroup, easiest_first
from hopweave.graphs.words import counted
from hopweave.manifest import TableFile
from hopweave.prompts.asking import Form, check_instruction
from hopweave.prompts.posing import NO_DISTRACTORS, Posing, check_choices
from hopweave.records import Question, Split, World
from hopweave.scoring.completions import check_pattern
from hopweave.services.dataset import Dataset
from hopweave.services.tables import read_table

Shard = tuple[list[World], list[Question]]
Auditor = Callable[[Callable[[], Iterable[Shard]]], Mapping[str, Mapping[str, str]]]
"""Reads shards, and gives each domain's figures by name, as they are to be shown."""

SPLITS: tuple[Split, ...] = get_args(Split)
FORMS: Mapping[str, tuple[Form, ...]] = {"direct": ("direct",), "cot": ("cot",), "both": ("cot", "direct")}
ORDERS: Mapping[str, Callable[[Iterable[QuestionGroup]], Iterator[QuestionGroup]]] = {
    "world": iter,
    "curriculum": easiest_first,
}


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Some of a dataset's questions. No `splits` means all of them, and likewise for `domains`."""

    dataset: Dataset
    auditor: Auditor
    splits: Sequence[str] = ()
    domains: Sequence[str] = ()
    verified: bool = False
    form: str = "cot"
    order: str = "world"
    instruction: str | None = None
    answer_pattern: str | None = None
    choices: int | None = None

    def __post_init__(self) -> None:
        check_choice("--split", self.splits, SPLITS)
        check_choice("--domain", self.domains, self.dataset.manifest.domains)
        check_choice("--form", [self.form], FORMS)
        check_choice("--order", [self.order], ORDERS)
        check_instruction(self.instruction, self.form)
        check_pattern(self.answer_pattern)
        check_choices(self.choices)

    def __str__(self) -> str:
        options = [*(f"--split {name}" for name in self.splits), *(f"--domain {name}" for name in self.domains)]
        return " ".join(options + ["--verified"] * self.verified)

    @property
    def forms(self) -> tuple[Form, ...]:
        return FORMS[self.form]

    @cached_property
    def posing(self) -> Posing:
        return posing_for(self.dataset, self.choices)

    def forms_to_train(self, question: Question) -> tuple[Form, ...]:
        """An answer that a reviewer corrected has no steps, and would teach a model to skip them when asked for."""
        return self.forms if question.steps else ("direct",)

    @cached_property
    def counts(self) -> dict[Split, int]:
        """The number of questions in each split that has any."""
        counts = Counter(question.split for _, file in self._files() for question in self._questions(file))
        return {split: counts[split] for split in SPLITS if counts[split]}

    def shards(self) -> Iterator[Shard]:
        """The questions with their worlds, a shard at a time, as they are stored."""
        for worlds_file, questions_file in self._files():
            if questions := self._questions(questions_file):
                asked = {question.world_id for question in questions}
                worlds = read_table(self.dataset.store, worlds_file, World)
                yield [world for world in worlds if world.id in asked], questions

    def require_questions(self) -> None:
        """Raises if no question matches, and says what to choose instead."""
        stored = replace(self, choices=None) if self.choices else self
        if self.counts:
            if left_out := sum(stored.counts.values()) - sum(self.counts.values()):
                warning = "--choices: left out %s with no distractors"
                logging.getLogger(__name__).warning(warning, counted(left_out, "question"))
            return
        version = f"Version {self.dataset.manifest.number}"
        if stored.counts:
            raise SettingsError(f"--choices: {NO_DISTRACTORS}")
        if self.choices:
            stored.require_questions()
        if not str(self):
            raise SettingsError(f"{version} has no questions; `hopweave status` shows what was rejected.")
        if self.verified and replace(self, verified=False).counts:
            advice = "Review some, import the verdicts and build again, or leave out --verified."
        else:
            splits = replace(self, splits=(), verified=False).counts
            advice = f"The splits to choose from are: {', '.join(splits) or 'none'}."
        raise SettingsError(f"{version} has no questions that match {self}. {advice}")

    def worlds(self) -> Iterator[QuestionGroup]:
        """Yields groups of questions, each with its world, in the export's order. A world may come several times."""
        return ORDERS[self.order](self._runs())

    def posed(self) -> Iterator[QuestionGroup]:
        """As `worlds`, with each question as a model is asked it."""
        return ((world, self.posing.all_of(questions)) for world, questions in self.worlds())

    def as_record(self, question: Question) -> Question:
        """A question as a table of records has it: as it is stored, unless it is to be multiple choice."""
        return self.posing.pose(question) if self.choices else question

    def _runs(self) -> Iterator[QuestionGroup]:
        for worlds, questions in self.shards():
            by_id = {world.id: world for world in worlds}
            for id, run in groupby(questions, lambda question: question.world_id):
                yield by_id[id], list(run)

    def _files(self) -> Iterator[tuple[TableFile, TableFile]]:
        for name, domain in self.dataset.manifest.domains.items():
            if not self.domains or name in self.domains:
                yield from domain.shards

    def _questions(self, file: TableFile) -> list[Question]:
        return [
            question
            for question in read_table(self.dataset.store, file, Question)
            if (not self.splits or question.split in self.splits) and (question.verified or not self.verified)
            if not self.choices or self.posing.takes(question)
        ]


def posing_for(dataset: Dataset, choices: int | None) -> Posing:
    """One unanswerable question anywhere in the version is enough, so that every split and domain is asked alike."""
    return Posing(choices, may_abstain=dataset.questions(["broken_at"])["broken_at"].is_not_null().any())


def check_choice(option: str, given: Iterable[str], choices: Collection[str]) -> None:
    for name in given:
        if name not in choices:
            raise SettingsError(f'{option}: "{name}" is not known; {suggest(name, choices)}')
