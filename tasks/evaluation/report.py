"""This module scores every run in a folder with the same metrics, and writes the results and the report."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from pathlib import Path

import msgspec

from hopweave.errors import DatasetError
from hopweave.exports.report import Summary, write_report
from hopweave.scoring.completions import parse_to_score
from hopweave.scoring.results import ReplyScore
from hopweave.scoring.samples import ScoringInput, score_as_possible
from hopweave.scoring.settings import MetricSettings
from hopweave.scoring.totals import chance_level
from hopweave.scoring.unread import unread_warning
from hopweave.tasks.evaluation.folder import REPORT, EvaluationFolder, FinishedRun
from hopweave.tasks.evaluation.questions import QuestionSet
from hopweave.validation import only_given


@dataclass(frozen=True)
class EvaluationReport:
    file: Path
    summary: Summary
    runs: list[FinishedRun]
    warnings: list[str] = field(default_factory=list)
    chance: float | None = None


def report(folder: EvaluationFolder, question_set: QuestionSet, metrics: MetricSettings) -> EvaluationReport | None:
    """Scores the finished runs on these questions and writes their report, or gives None if there are none."""
    record = folder.record
    runs = [done for done in record.runs if done.questions_id == question_set.id]
    if not runs:
        return None
    # With these beside them, the predictions can be scored again without the dataset.
    folder.write_lines("worlds.jsonl", list({world.id: world for world, _ in question_set.samples}.values()))
    folder.write_lines("questions.jsonl", [question for _, question in question_set.samples])
    samples = [_samples(folder, question_set, done, metrics) for done in runs]
    results, unmatched = score_as_possible(chain.from_iterable(samples), metrics)
    folder.write_lines("results.jsonl", results)
    folder.note(metrics=msgspec.to_builtins(metrics))
    about = {"dataset": question_set.origin, "metrics": metrics, "runs": {done.run.name: _about(done) for done in runs}}
    file = folder.path / REPORT
    about |= only_given({"chance": (chance := chance_level(results)), "missing_scores": unmatched})
    summary = write_report(results, msgspec.to_builtins(about), file)
    return EvaluationReport(file, summary, runs, [*_unread(runs, samples, results), *filter(None, [unmatched])], chance)


def _unread(runs: list[FinishedRun], samples: list[list[ScoringInput]], results: list[ReplyScore]) -> Iterator[str]:
    remaining = iter(results)
    for done, asked in zip(runs, samples, strict=True):
        replies = {sample.question.id: sample.reply for sample in asked if sample.reply}
        if warning := unread_warning(list(islice(remaining, len(asked))), replies):
            yield f"{done.run.name}: {warning}"


def _samples(
    folder: EvaluationFolder, question_set: QuestionSet, done: FinishedRun, metrics: MetricSettings
) -> list[ScoringInput]:
    run = done.run
    predictions = folder.predictions(done)
    if lost := len({question.id for _, question in question_set.samples} - {row.id for row in predictions}):
        raise DatasetError(
            f"{folder.path / done.predictions} has lost {lost:,} of its predictions; run {run.model} again"
        )
    parse = partial(parse_to_score, normalisation=metrics.normalisation, pattern=run.answer_pattern)
    replies = {row.id: parse(row.completion, cut_off=row.fault == "reply cut off") for row in predictions}
    found = {row.id: row.evidence_found for row in predictions if row.evidence_found is not None}
    return [
        ScoringInput(
            model=run.model,
            setting=run.setting,
            form=run.form,
            question=question,
            # Steps are grounded by the numbers of the world's images, and retrieved images have other numbers.
            world=None if found else world,
            evidence_found=found.get(question.id),
            reply=replies.get(question.id),
        )
        for world, question in question_set.samples
    ]


def _about(done: FinishedRun) -> dict[str, object]:
    """Describes a run for the report, without the server's address, since reports are passed around."""
    run = done.run
    asked = {"instruction": run.instruction, "max_tokens": run.max_tokens, "temperature": run.temperature}
    return (
        asked
        | run.options
        | only_given({"answer_pattern": run.answer_pattern})
        | {"release": done.release}
        | done.faults
    )
