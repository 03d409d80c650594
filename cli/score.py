"""This module defines the `score` command."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from hopweave.cli import metrics, terminal
from hopweave.cli.options import AnswerPattern, AsJson, Choices, Domains, Splits, Version, local, option
from hopweave.cli.retrieve import RUN_NOTES, show_run
from hopweave.errors import SettingsError

_NOTES = {
    "missing": "missing, and so wrong",
    "unparsable": "unparsable (no answer, a hedge or a negation), and so wrong",
    "duplicate": "duplicate with the same prediction, and scored once",
    "unknown": "unknown to the references, and not scored",
    "excluded": "outside the chosen splits and domains, and not scored",
}


def score(
    predictions: Annotated[Path, typer.Argument(metavar="PRED", help="A JSON, JSON Lines or CSV file, or a TREC run.")],
    references: Annotated[str, option("REF", "A dataset, a jsonl export, or a file in CRIT's or CRYSTAL's layout.")],
    split: Splits = None,
    domain: Domains = None,
    version: Version = None,
    as_json: AsJson = False,
    report: Annotated[Path | None, local("FILE.html", "Write a report, and its figures as FILE.json.")] = None,
    k: Annotated[list[str] | None, typer.Option("--k", metavar="K,K", help="Cutoffs; 5,10,20 if left out.")] = None,
    normalisation: metrics.Normalisation = None,
    encoder: metrics.Encoder = None,
    threshold: metrics.Threshold = None,
    alpha: metrics.Alpha = None,
    order: metrics.Order = None,
    matching: metrics.Matching = None,
    answer_pattern: AnswerPattern = None,
    choices: Choices = None,
) -> None:
    """Score predictions on their answers and any steps, or a TREC run on the evidence that it found."""
    from hopweave.sources.predictions.trec import is_run

    if is_run(predictions):
        if report:
            raise SettingsError("--report is for answers, and a TREC run has none; use --json, or `hopweave eval`")
        _score_run(predictions, references, version, split or [], domain or [], k or [], as_json)
        return
    if k:
        raise SettingsError(f"--k is for a TREC run (query Q0 document rank score tag), unlike {predictions}")

    from hopweave.scoring import MetricSettings
    from hopweave.scoring.totals import TITLES
    from hopweave.tasks.evaluation import score as task

    settings = MetricSettings.given(
        normalisation=normalisation, encoder=encoder, threshold=threshold, alpha=alpha, order=order, matching=matching
    )
    scored = task.score(
        predictions,
        references,
        settings,
        splits=split or (),
        domains=domain or (),
        version=version,
        report=report,
        answer_pattern=answer_pattern,
        choices=choices,
    )
    summary = scored.summary()
    _warn(summary, _NOTES, scored.unanswered_splits)
    for warning in scored.warnings:
        terminal.complain(warning, "warning")
    if as_json:
        terminal.show_json(summary)
        return
    rows = [(name, f"{summary[metric]:.3f}") for metric, name in TITLES.items() if summary[metric] is not None]
    if "chance" in summary:
        rows.insert(1, ("Chance level", f"{summary['chance']:.3f}"))
    terminal.show_table(
        f"Questions: {summary['questions']:,}. Answered: {summary['answered']:,}.", ("metric", "score"), rows
    )
    if summary["errors"]:
        terminal.show_table("Wrong answers", ("cause", "count"), summary["errors"].items())
    if report:
        terminal.say(f"The report is in {report}.")


def _score_run(
    file: Path, out: str, version: int | None, splits: list[str], domains: list[str], k: list[str], as_json: bool
) -> None:
    from msgspec.structs import asdict

    from hopweave.services.dataset import open_dataset
    from hopweave.tasks.retrieval.questions import choose
    from hopweave.tasks.retrieval.score import cutoffs_from, score_run

    scored = score_run(file, choose(open_dataset(out, version), splits, domains), cutoffs_from(k))
    _warn(asdict(scored), RUN_NOTES, scored.unanswered_splits)
    (terminal.show_json if as_json else show_run)(scored)


def _warn(summary: Mapping[str, Any], notes: Mapping[str, str], splits: list[str]) -> None:
    from hopweave.sources.predictions.replies import some

    for kind, note in notes.items():
        if ids := summary[kind]:
            rest = " (--json names them all)" if len(ids) > 5 else ""
            terminal.complain(f"{len(ids):,} {note}: {some(ids, 5)}{rest}", "warning")
    if splits:
        terminal.complain(f"nothing in {' or '.join(splits)} has a prediction; choose splits with --split", "warning")
