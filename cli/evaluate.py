"""This module defines the `eval` command, and prints its scores and its cost."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hopweave.cli import metrics, terminal
from hopweave.cli.options import (
    FAILED,
    AnswerPattern,
    CapDollars,
    CapTokens,
    Choices,
    Domains,
    Form,
    Instruction,
    Verbose,
    Verified,
    Version,
    dataset,
    option,
)
from hopweave.graphs.words import counted

if TYPE_CHECKING:
    from hopweave.manifest import Usage
    from hopweave.tasks.evaluation.report import EvaluationReport

_COLUMNS = {"exact_match": "exact", "token_f1": "token F1", "match_f1": "Match F1", "grounded": "grounded"}


def evaluate(
    source: Annotated[str, dataset("A build's `out`, or a file or folder of CRIT, CRYSTAL or SPIQA.")],
    model: Annotated[list[str], option("NAME", "A litellm model, or one at --api-base. May be repeated.")],
    api_base: Annotated[str | None, option("URL", "An OpenAI-compatible server.")] = None,
    to: Annotated[str, option("DIR", "The folder to write. Runs that it has stay in the report.")] = "evaluation",
    setting: Annotated[
        list[str] | None,
        option("S", "both (the default), closed-book, text-only (gold-text), images-only (gold-images) or all."),
    ] = None,
    retrieved: Annotated[list[str] | None, option("RUN", "Show what this TREC run found. May be repeated.")] = None,
    top_k: Annotated[int | None, option("K", "How many of a run's results are shown; 10 if left out.")] = None,
    form: Form = "cot",
    split: Annotated[list[str] | None, option("S", "Not the test split, but this one. May be repeated.")] = None,
    domain: Domains = None,
    verified: Verified = False,
    limit: Annotated[int | None, option("N", "Only N questions, spread over the worlds, always the same.")] = None,
    version: Version = None,
    media: Annotated[str | None, option("DIR", "Where a benchmark's images are, if not beside it.")] = None,
    max_tokens: Annotated[int, option("N", "The length at which a reply is cut off.")] = 1024,
    temperature: Annotated[float, option("T", "The sampling temperature.")] = 0.0,
    concurrency: Annotated[int | None, option("N", "Requests at once; 16 if left out.")] = None,
    cap_dollars: CapDollars = None,
    cap_tokens: CapTokens = None,
    config: Annotated[
        Path | None, option("FILE", "A settings file whose [models] table gives limits and options.")
    ] = None,
    normalisation: metrics.Normalisation = None,
    encoder: metrics.Encoder = None,
    threshold: metrics.Threshold = None,
    alpha: metrics.Alpha = None,
    order: metrics.Order = None,
    matching: metrics.Matching = None,
    verbose: Verbose = False,
    instruction: Instruction = None,
    answer_pattern: AnswerPattern = None,
    choices: Choices = None,
) -> None:
    """Ask models a dataset's questions, score their answers and steps, and write a report."""
    from msgspec.structs import asdict

    from hopweave.flows.launch import launch_evaluation
    from hopweave.scoring import MetricSettings
    from hopweave.tasks.evaluation.settings import settings_from

    scoring = MetricSettings.given(
        normalisation=normalisation, encoder=encoder, threshold=threshold, alpha=alpha, order=order, matching=matching
    )
    settings = settings_from(
        {"source": source, "media": media, "version": version, "to": to, "metrics": asdict(scoring)}
        | {"split": split, "domain": domain, "verified": verified, "limit": limit, "choices": choices}
        | {"model": model, "api_base": api_base, "setting": setting, "form": form}
        | {"retrieved": retrieved, "top_k": top_k, "instruction": instruction, "answer_pattern": answer_pattern}
        | {"max_tokens": max_tokens, "temperature": temperature},
        {"concurrency": concurrency, "cap_dollars": cap_dollars, "cap_tokens": cap_tokens},
        config,
    )
    with terminal.progress() as listener:
        outcome = launch_evaluation(settings, listener=listener, verbose=verbose)
    terminal.say(_bill(outcome.spent))
    if outcome.report:
        _show(outcome.report)
    if outcome.failure:
        terminal.complain(outcome.failure)
        raise typer.Exit(FAILED)


def _bill(spent: "list[Usage]") -> str:
    prices = [row.dollars for row in spent if row.dollars is not None]
    cost = f", {terminal.dollars(sum(prices))}" if spent and len(prices) == len(spent) else ""
    tokens = sum(row.input_tokens + row.output_tokens for row in spent)
    return f"Sent {sum(row.requests for row in spent):,} requests that were not cached: {tokens:,} tokens{cost}."


def _show(report: "EvaluationReport") -> None:
    summary = report.summary
    columns = [metric for metric in _COLUMNS if any(metric in run.scores for run in summary.runs)]
    terminal.say(f"{counted(summary.questions, 'question')} about {counted(summary.worlds, 'world')}.\n")
    if report.chance is not None:
        terminal.say(f"They are multiple choice, and a blind pick scores {report.chance:.3f}.\n")
    # A table for each model, since a column of their names would be folded.
    for model in dict.fromkeys(run.name.model for run in summary.runs):
        rows: list[tuple[str | int, ...]] = [
            (
                run.name.setting,
                run.name.form,
                *(f"{run.scores[metric].value:.3f}" if metric in run.scores else "" for metric in columns),
                summary.questions - run.replies["answered"],
            )
            for run in summary.runs
            if run.name.model == model
        ]
        terminal.show_table(model, ["setting", "form", *(_COLUMNS[metric] for metric in columns), "no answer"], rows)
    for done in report.runs:
        if done.faults:
            counts = ", ".join(f"{fault} ({count:,})" for fault, count in done.faults.items())
            terminal.complain(f"{done.run.name}: {counts}", "warning")
    for warning in report.warnings:
        terminal.complain(warning, "warning")
    terminal.say(f"The report is {report.file}, with the predictions and the results beside it.", "bold green")
