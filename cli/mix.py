"""This module defines the `mix` command."""

from pathlib import Path
from typing import Annotated

import typer

from hopweave.cli import terminal
from hopweave.cli.options import AsJson


def mix(
    report: Annotated[Path, typer.Argument(metavar="REPORT", help="The folder of `hopweave eval`, or a report.")],
    metric: Annotated[str, typer.Option(metavar="M", help="The score to improve, such as grounded.")] = "exact_match",
    model: Annotated[str | None, typer.Option(metavar="NAME", help="Only this model's runs.")] = None,
    setting: Annotated[str | None, typer.Option(metavar="S", help='The runs in this setting, and not "both".')] = None,
    as_json: AsJson = False,
) -> None:
    """Print weights of hops and modes for the next build, which favour a report's weak spots."""
    from hopweave.exports.report import read_summary
    from hopweave.exports.report.mix import next_mix

    weights = next_mix(read_summary(report), metric=metric, model=model, setting=setting)
    if as_json:
        terminal.show_json(weights)
    else:
        terminal.say(weights.as_toml())
