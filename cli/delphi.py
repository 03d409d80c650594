"""This module defines the `delphi` command."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from hopweave.cli import terminal
from hopweave.cli.builds import Accept
from hopweave.cli.options import FAILED, CapDollars, CapTokens, Splits, Verbose, option


def delphi(
    benchmark: Annotated[Path, typer.Argument(metavar="BENCHMARK", help="CRIT, CRYSTAL or SPIQA: a file or a folder.")],
    model: Annotated[list[str], option("NAME[=URL]", "A vision model that writes steps. Name four.")],
    validator: Annotated[str, option("NAME[=URL]", "The vision model that checks each chain.")],
    to: Annotated[str, option("DATASET", "The dataset's folder or s3:// URL.")] = "references",
    api_base: Annotated[str | None, option("URL", "The server of the models that name none.")] = None,
    allow_fewer: Annotated[bool, typer.Option("--allow-fewer", help="Go on with fewer than four models.")] = False,
    support: Annotated[int | None, option("N", "How many models must write a step; 2 if left out.")] = None,
    threshold: Annotated[float | None, option("COSINE", "When two steps are alike; 0.45 if left out.")] = None,
    encoder: Annotated[str | None, option("NAME", "A sentence encoder, or its folder.")] = None,
    media: Annotated[Path | None, option("DIR", "The images, if they are not beside the questions.")] = None,
    split: Splits = None,
    limit: Annotated[int | None, option("N", "Only the first N questions.")] = None,
    reviewers: Annotated[int, option("N", "How many people must judge a chain.")] = 1,
    prompts: Annotated[str | None, option("DIR", "Jinja files that replace ours.")] = None,
    max_tokens: Annotated[int | None, option("N", "The length of a reply; 1024 if left out.")] = None,
    concurrency: Annotated[int, option("N", "Requests at once.")] = 16,
    cap_dollars: CapDollars = None,
    cap_tokens: CapTokens = None,
    verbose: Verbose = False,
    accept: Accept = None,
) -> None:
    """Have several models write reference steps for questions that have no graph."""
    from hopweave.cli.reports import show_build
    from hopweave.flows.launch import launch
    from hopweave.tasks.delphi.settings import delphi_settings

    settings = delphi_settings(
        benchmark=benchmark,
        out=to,
        model=model,
        validator=validator,
        api_base=api_base,
        allow_fewer=allow_fewer,
        support=support,
        threshold=threshold,
        encoder=encoder,
        media=media,
        split=split,
        limit=limit,
        reviewers=reviewers,
        prompts=prompts,
        max_tokens=max_tokens,
        models={"concurrency": concurrency, "cap_dollars": cap_dollars, "cap_tokens": cap_tokens},
    )
    with terminal.progress() as listener:
        report = launch(settings, accept=accept or [], flow="delphi", listener=listener, verbose=verbose)
    show_build(report)
    if report.failures:
        raise typer.Exit(FAILED)
    where = shlex.quote(to)
    terminal.say("\nThe steps are model-written, and not proven. Have people pass them:", "bold")
    terminal.say(f"  hopweave view {where} --review")
    terminal.say("  (this command again, to apply their verdicts)")
    terminal.say(f"  hopweave export {where} --format crystal --verified --to DIR")
