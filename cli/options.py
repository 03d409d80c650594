"""This module defines the arguments, options and exit statuses that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from hopweave.errors import SettingsError

DONE, FAILED, WRONG_USAGE = 0, 1, 2
DEFAULT_CONFIG = Path("hopweave.toml")


def option(metavar: str, help: str, least: int | None = None) -> Any:
    return typer.Option(metavar=metavar, help=help, min=least)


def local(metavar: str, help: str) -> Any:
    """An option that names something to write on this machine."""
    return typer.Option(metavar=metavar, help=help, callback=_not_s3)


def _not_s3(parameter: typer.CallbackParam, path: Path | None) -> Path | None:
    """Refuses an S3 URL, which as a path would be a folder named "s3:"."""
    if path and path.parts[:1] == ("s3:",):
        raise SettingsError(f"--{parameter.name}: must be on this machine; copy it to S3 afterwards")
    return path


def dataset(help: str) -> Any:
    return typer.Argument(metavar="DATASET", help=help, callback=_not_settings)


def _not_settings(path: str) -> str:
    if path.endswith(".toml") and Path(path).is_file():
        raise SettingsError(f"{path} is a settings file; give the dataset that its `out` names")
    return path


Config = Annotated[Path, typer.Argument(metavar="CONFIG", help="The settings file.")]
Out = Annotated[str, dataset("A build's `out`: a folder or an s3:// URL.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
Verbose = Annotated[bool, typer.Option("--verbose", help="Show Prefect's log, with tracebacks.")]

Version = Annotated[int | None, option("N", "This version of the dataset, and not the latest.", least=1)]
Splits = Annotated[list[str] | None, option("S", "Only this split. May be repeated.")]
Domains = Annotated[list[str] | None, option("D", "Only this domain. May be repeated.")]
Verified = Annotated[bool, typer.Option("--verified", help="Only questions that reviewers have passed.")]
Form = Annotated[str, option("direct|cot|both", "Ask for the answer alone, a chain of thought, or each.")]
Instruction = Annotated[str | None, option("TEXT", "Your own words on how to reply, which follow each question.")]
AnswerPattern = Annotated[str | None, option("REGEX", "Finds a reply's answer, with one group around it.")]
Choices = Annotated[int | None, option("N", "Multiple choice, with at most N lettered options.")]

CapDollars = Annotated[float | None, option("X", "Stop before the run spends more dollars.")]
CapTokens = Annotated[int | None, option("N", "Stop before the run buys more tokens.", least=0)]
