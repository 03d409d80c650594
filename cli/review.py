"""This module defines the `review` commands, and prints their results."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hopweave.cli import terminal
from hopweave.cli.help import group
from hopweave.cli.options import AsJson, Out, Version, local
from hopweave.graphs.words import counted

if TYPE_CHECKING:
    from hopweave.tasks.review.status import DecisionCounts, ReviewStatus

app = group("Have people verify questions.")


@app.command()
def export(
    out: Out,
    to: Annotated[Path, local("DIR", "A new folder to write.")] = Path("review"),
    size: Annotated[int | None, typer.Option(min=1, metavar="N", help="In place of review.size.")] = None,
    reviewer: Annotated[str, typer.Option(metavar="NAME", help="Leave out what this person has judged.")] = "",
    version: Version = None,
) -> None:
    """Write the questions that await review, for Label Studio and for a spreadsheet."""
    from hopweave.services.dataset import open_dataset
    from hopweave.tasks.review.export import export_to

    if samples := export_to(open_dataset(out, version), to, reviewer, size).samples:
        terminal.say(f"Wrote {counted(samples, 'question')} to {to}.")
        terminal.say("  In Label Studio: use config.xml as the labelling interface, and import tasks-*.json.")
        terminal.say("  In a spreadsheet: fill in review.csv, with samples-*.html open beside it.")
    else:
        terminal.say("No question awaits review: each in review.splits has its verdicts, or those splits are empty.")


@app.command("import")
def import_(
    out: Out,
    files: Annotated[list[Path], typer.Argument(metavar="FILE", help="Label Studio exports, CSV or JSON Lines.")],
    reviewer: Annotated[str, typer.Option(metavar="NAME", help="For rows that name nobody.")] = "",
    keep_unknown: Annotated[bool, typer.Option("--keep-unknown", help="Keep ids that no version has.")] = False,
    as_json: AsJson = False,
) -> None:
    """Store reviewers' verdicts, for the next build to apply."""
    from hopweave.services.dataset import open_dataset
    from hopweave.tasks.review.intake import import_verdicts

    summary = import_verdicts(open_dataset(out), files, reviewer, keep_unknown)
    if as_json:
        terminal.show_json(summary)
        return
    terminal.say(
        f"Verdicts: {summary.added:,} new, {summary.known:,} already there. Blank or skipped: {summary.blank:,}."
    )
    if summary.lapsed:
        terminal.say(f"About content that the latest version does not have, and kept: {summary.lapsed:,}.")
    if summary.added > summary.lapsed:
        terminal.say("The next `hopweave build` or `hopweave delphi` applies them.")


@app.command()
def status(out: Out, version: Version = None, as_json: AsJson = False) -> None:
    """Show the pass rate, the agreement between reviewers, and how well they answered."""
    from hopweave.services.dataset import open_dataset
    from hopweave.tasks.review.status import review_status

    show = terminal.show_json if as_json else _show_status
    show(review_status(open_dataset(out, version)))


def _show_status(status: "ReviewStatus") -> None:
    if not status.verdicts:
        terminal.say("There are no verdicts yet. Start with `hopweave review export` or `hopweave view --review`.")
        return
    terminal.show_table(
        f"Reviewed questions of version {status.version}",
        ["domain", "passed", "corrected", "rejected", "waiting", "pass rate (95% interval)"],
        [
            (name, one.passed, one.corrected, one.rejected, one.waiting, _pass_rate(one))
            for name, one in (*status.domains.items(), ("all", status.total))
        ],
    )
    terminal.show_table(
        "Reviewers",
        ["reviewer", "verdicts", "passed", "own answer was right"],
        [
            (
                name,
                r.verdicts,
                r.passed,
                f"{r.right / r.answered:.1%} of {r.answered:,}" if r.answered else "none given",
            )
            for name, r in status.reviewers.items()
        ],
    )
    if status.agreement:
        terminal.show_table(
            "Agreement between reviewers",
            ["on", "questions", "all agree", "Krippendorff's alpha"],
            [
                (name, a.questions, f"{a.unanimous:.1%}", "undefined" if a.alpha is None else f"{a.alpha:.2f}")
                for name, a in status.agreement.items()
            ],
        )
    else:
        terminal.say("Agreement is unknown: no question has two reviewers. Set review.reviewers = 2.")
    terminal.say(f"Verdicts: {status.verdicts:,} stored, {status.superseded:,} superseded, {status.lapsed:,} lapsed.")
    if status.lapsed:
        terminal.say("Lapsed verdicts are kept. They count in any version that has their question; see --version.")


def _pass_rate(counts: "DecisionCounts") -> str:
    if counts.pass_rate is None or counts.interval is None:
        return "unknown"
    return f"{counts.pass_rate:.1%} ({counts.interval[0]:.1%} to {counts.interval[1]:.1%})"
