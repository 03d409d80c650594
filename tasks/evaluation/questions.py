"""This module chooses the questions of an evaluation, from a dataset or from a benchmark."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from hopweave.errors import SettingsError
from hopweave.exports.selection import Selection
from hopweave.hashing import digest
from hopweave.identity import WorldQuestion
from hopweave.prompts.posing import NO_DISTRACTORS
from hopweave.records import Question, World
from hopweave.services.corpus import corpus_of, domains_to_search, open_domains
from hopweave.services.dataset import Dataset, open_dataset
from hopweave.services.store import Store, is_local
from hopweave.sources.benchmarks import read_benchmark
from hopweave.tasks.evaluation.corpus import CorpusContext, first_results
from hopweave.tasks.evaluation.settings import EvaluationSettings
from hopweave.validation import only_given


@dataclass(frozen=True)
class QuestionSet:
    """Questions with their worlds. `pictures` holds their images, and `origin` says where they are from."""

    samples: list[WorldQuestion]
    pictures: Store
    origin: dict[str, Any]
    context: CorpusContext = field(default_factory=CorpusContext)

    @cached_property
    def id(self) -> str:
        """Hashes the questions and their contexts, but not the answers, which a reviewer may correct."""
        contexts = {world.id: (world.passages, [image.path for image in world.images]) for world, _ in self.samples}
        return digest(contexts, [(question.id, question.question) for _, question in self.samples])


def choose(settings: EvaluationSettings) -> QuestionSet:
    is_dataset = not is_local(settings.source) or Path(settings.source, "versions").is_dir()
    question_set = _from_dataset(settings) if is_dataset else _from_benchmark(settings)
    if not question_set.samples:
        asked = [*(f"--split {name}" for name in settings.split), *(f"--domain {name}" for name in settings.domain)]
        raise SettingsError(f"{settings.source} has no questions for {' '.join(asked)}; choose others")
    chosen = settings.model_dump(mode="json", include={"source", "split", "domain", "verified", "limit"})
    samples = spread(question_set.samples, settings.limit)
    retrieved = {
        setting: first_results(file, settings.top_k, [question for _, question in samples], question_set.context.corpus)
        for setting, file in settings.run_files.items()
    }
    return QuestionSet(
        samples, question_set.pictures, chosen | question_set.origin, replace(question_set.context, retrieved=retrieved)
    )


def spread(samples: Iterable[WorldQuestion], limit: int | None) -> list[WorldQuestion]:
    """Takes one question of each world by hash, then a second, and so on. A higher limit keeps those of a lower."""
    by_world: dict[str, list[WorldQuestion]] = {}
    for sample in sorted(samples, key=lambda sample: digest(sample[1].id)):
        by_world.setdefault(sample[0].id, []).append(sample)
    turns = {(turn, digest(id)): sample for id, group in by_world.items() for turn, sample in enumerate(group)}
    # A world's questions go together, so that a server can reuse the work on their context.
    return [turns[key] for key in sorted(sorted(turns)[:limit], key=lambda key: key[::-1])]


def _from_dataset(settings: EvaluationSettings) -> QuestionSet:
    dataset = open_dataset(settings.source, settings.version)
    selection = Selection(
        dataset=dataset,
        auditor=lambda _: {},
        splits=settings.split,
        domains=settings.domain,
        verified=settings.verified,
        choices=settings.choices,
    )
    selection.require_questions()
    origin: dict[str, Any] = {"version": dataset.manifest.number, "version_id": dataset.manifest.id}
    origin |= only_given({"choices": settings.choices})
    samples = _samples(selection.posed())
    return QuestionSet(samples, dataset.store, origin, _context(dataset, {one.domain for _, one in samples}, settings))


def _context(dataset: Dataset, asked: set[str], settings: EvaluationSettings) -> CorpusContext:
    if settings.retrieved:
        domains = domains_to_search(dataset, sorted(asked))
    else:
        domains = [name for name in open_domains(dataset) if name in asked]
    return CorpusContext(corpus_of(dataset, domains), domains)


def _from_benchmark(settings: EvaluationSettings) -> QuestionSet:
    if settings.version or settings.verified or settings.retrieved:
        raise SettingsError(
            f"--version, --verified and --retrieved are for datasets that hopweave built, unlike {settings.source}"
        )
    if settings.choices:
        raise SettingsError(f"--choices: {NO_DISTRACTORS}")
    store = Store(settings.to)
    worlds = read_benchmark(settings.source, store.write_media, media=settings.media, splits=settings.split)
    wanted = (pair for pair in worlds if not settings.domain or pair[0].domain.lower() in settings.domain)
    return QuestionSet(_samples(wanted), store, {})


def _samples(worlds: Iterable[tuple[World, Sequence[Question]]]) -> list[WorldQuestion]:
    return [(world, question) for world, questions in worlds for question in questions]
