"""This module defines the `export` command."""

from pathlib import Path
from typing import Annotated

import typer

from hopweave.cli import terminal
from hopweave.cli.options import AnswerPattern, Choices, Domains, Form, Instruction, Out, Splits, Verified, Version

# Spelt out, because the table of formats loads Arrow, and `--help` should be quick.
_FORMATS = "jsonl, hf, trl-sft, trl-grpo, llamafactory, crit, crystal, inspect, lmms-eval, beir or trec."


def export(
    out: Out,
    to: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write. An earlier export in it is replaced.")],
    format: Annotated[str, typer.Option(metavar="F", help=_FORMATS)] = "jsonl",
    split: Splits = None,
    domain: Domains = None,
    verified: Verified = False,
    form: Form = "cot",
    order: Annotated[
        str, typer.Option(metavar="world|curriculum", help="Keep each world together, or go from easy to hard.")
    ] = "world",
    version: Version = None,
    instruction: Instruction = None,
    answer_pattern: AnswerPattern = None,
    choices: Choices = None,
) -> None:
    """Write a dataset, with its images, for a trainer, an evaluation harness or the Hugging Face Hub."""
    from hopweave.services.dataset import open_dataset
    from hopweave.tasks.upkeep.export import export as write

    dataset = open_dataset(out, version)
    counts = write(
        dataset,
        format,
        to,
        splits=split or (),
        domains=domain or (),
        verified=verified,
        form=form,
        order=order,
        instruction=instruction,
        answer_pattern=answer_pattern,
        choices=choices,
    )
    by_split = ", ".join(f"{count:,} {name}" for name, count in counts.items())
    terminal.say(f"Exported the questions of version {dataset.manifest.number} ({by_split}) to {to.absolute()}")
