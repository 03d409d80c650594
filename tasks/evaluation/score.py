"""This module scores a file of predictions against its references, and accounts for every id."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from hopweave.errors import SettingsError, SourceError
from hopweave.scoring import MetricSettings, ReplyScore, ScoringInput, mean_scores
from hopweave.scoring.completions import check_pattern, parse_to_score
from hopweave.scoring.samples import score_as_possible
from hopweave.scoring.totals import chance_level
from hopweave.scoring.unread import unread_warning
from hopweave.sources.predictions.references import Reference, read_references
from hopweave.sources.predictions.replies import read_predictions, some
from hopweave.validation import listed, only_given


class ScoredPredictions(Struct, kw_only=True):
    """The scores of a file. `unknown` ids are in no reference; `excluded` ones in another split or domain."""

    results: list[ReplyScore]
    duplicate: list[str]
    unknown: list[str]
    excluded: list[str]
    unanswered_splits: list[str]
    about: dict[str, Any]
    warnings: list[str] = []

    def ids(self, status: str) -> list[str]:
        return [result.id for result in self.results if result.status == status]

    def summary(self) -> dict[str, Any]:
        """What `--json` prints."""
        diagnoses = Counter(result.diagnosis.kind for result in self.results if result.diagnosis)
        return {
            **mean_scores(self.results),
            **only_given({"chance": chance_level(self.results)}),
            "questions": len(self.results),
            "answered": len(self.ids("answered")),
            "missing": self.ids("missing"),
            "unparsable": self.ids("unparsable"),
            "duplicate": self.duplicate,
            "unknown": self.unknown,
            "excluded": self.excluded,
            "errors": dict(diagnoses.most_common()),
            "warnings": self.warnings,
            "about": self.about,
        }


def score(
    predictions: Path,
    references: str,
    settings: MetricSettings,
    *,
    splits: Collection[str] = (),
    domains: Collection[str] = (),
    version: int | None = None,
    report: Path | None = None,
    answer_pattern: str | None = None,
    choices: int | None = None,
) -> ScoredPredictions:
    """Every chosen reference is scored, with or without a prediction. Steps are scored if any prediction has some."""
    if report:
        _check_report(report, predictions, Path(references))
    check_pattern(answer_pattern)
    parser = partial(parse_to_score, normalisation=settings.normalisation, pattern=answer_pattern)
    replies, repeated, fields = read_predictions(predictions, parser)
    form = "cot" if any(reply.steps for reply in replies.values()) else "direct"
    choice = _ReferenceFilter(references, splits, domains)
    samples = (
        ScoringInput(model=predictions.stem, form=form, question=question, world=world, reply=replies.get(question.id))
        for world, question in choice.of(_references(references, version, choices))
    )
    results, unmatched = score_as_possible(samples, settings)
    scored = {result.id: choice.splits[result.id] for result in results}
    answered = {split for id, split in scored.items() if id in replies}
    if not answered:
        raise SourceError(
            f"no id in {predictions} is among the chosen questions of {references}. "
            f"The predictions have {some(list(replies), 3)}; the questions have {some(list(scored), 3)}."
        )
    about = {
        "predictions": str(predictions),
        "fields": fields,
        "references": references,
        "splits": sorted(set(scored.values())),
        "metrics": msgspec.to_builtins(settings),
    } | only_given({"answer_pattern": answer_pattern, "chance": chance_level(results), "missing_scores": unmatched})
    if report:
        from hopweave.exports.report import write_report

        write_report(results, about, report)
    return ScoredPredictions(
        results=results,
        duplicate=repeated,
        unknown=[id for id in replies if id not in choice.splits],
        excluded=[id for id in replies if id in choice.splits and id not in scored],
        unanswered_splits=sorted(set(scored.values()) - answered),
        about=about,
        warnings=[warning for warning in (unread_warning(results, replies), unmatched) if warning],
    )


def _references(location: str, version: int | None, choices: int | None) -> Iterator[Reference]:
    """With `choices`, a dataset's questions get the options and the letters that an export gave them."""
    if choices is None:
        return read_references(location, version)
    from hopweave.exports.selection import Selection
    from hopweave.services.dataset import open_dataset
    from hopweave.services.store import is_local

    if is_local(location) and Path(location).exists() and not Path(location, "versions").is_dir():
        raise SettingsError("--choices: is for a dataset as the references; an export or an evaluation has its options")
    selection = Selection(dataset=open_dataset(location, version), auditor=lambda _: {}, choices=choices)
    selection.require_questions()
    return ((world, question) for world, questions in selection.posed() for question in questions)


def _check_report(report: Path, *inputs: Path) -> None:
    """Raises unless the report is an .html file whose .json twin would overwrite none of the inputs."""
    if report.suffix.lower() not in (".html", ".htm"):
        raise SettingsError(f"--report: {report} must end in .html")
    figures = report.with_suffix(".json")
    for file in (*inputs, *(folder / "references.json" for folder in inputs)):
        if figures.exists() and file.exists() and figures.samefile(file):
            raise SettingsError(f"--report: its figures would be written over {file}; choose another name")


class _ReferenceFilter:
    """Picks references as they stream by, so that a dataset's worlds are never all in memory."""

    def __init__(self, name: str, splits: Collection[str], domains: Collection[str]) -> None:
        self._name = name
        self._wanted = {"split": set(listed(splits)), "domain": set(listed(domains))}
        self.splits: dict[str, str] = {}
        """The split of every id, chosen or not."""

    def of(self, references: Iterable[Reference]) -> Iterator[Reference]:
        seen: dict[str, set[str]] = {field: set() for field in self._wanted}
        repeated: dict[str, None] = {}
        for world, question in references:
            if question.id in self.splits:
                repeated[question.id] = None
            self.splits[question.id] = question.split
            values = {field: getattr(question, field).lower() for field in seen}
            for field, value in values.items():
                seen[field].add(value)
            if all(not wanted or values[field] in wanted for field, wanted in self._wanted.items()):
                yield world, question
        if repeated:
            raise SourceError(f"{self._name} has duplicate ids: {some(list(repeated))}. Give each question its own.")
        for field, wanted in self._wanted.items():
            if absent := sorted(wanted - seen[field]):
                known = ", ".join(sorted(filter(None, seen[field]))) or f"no {field}s"
                raise SettingsError(f'--{field}: "{absent[0]}" is not in {self._name}, which has {known}')
