"""This module registers the commands. Each imports what it needs only when it runs, so that `--help` is quick."""

import sys
from importlib.metadata import version
from typing import Annotated

import typer

from hopweave.cli import (
    builds,
    datasets,
    delphi,
    deployments,
    evaluate,
    exports,
    mix,
    retrieve,
    review,
    score,
    terminal,
    train,
    versions,
    view,
)
from hopweave.cli.help import root
from hopweave.cli.options import FAILED, WRONG_USAGE
from hopweave.errors import HopweaveError, SettingsError

app = root()
for command in (
    builds.demo,
    builds.init,
    builds.build,
    builds.backfill,
    deployments.serve,
    deployments.deploy,
    datasets.status,
    datasets.audit,
    view.view,
    exports.export,
    retrieve.retrieve,
    score.score,
    mix.mix,
    delphi.delphi,
    versions.clean,
):
    app.command()(command)
app.command("eval")(evaluate.evaluate)
app.add_typer(review.app, name="review")
app.add_typer(train.app, name="train")
app.add_typer(versions.app, name="versions")


def main() -> None:
    try:
        app(prog_name="hopweave")
    except (HopweaveError, OSError) as error:
        terminal.complain(str(error))
        sys.exit(WRONG_USAGE if isinstance(error, SettingsError) else FAILED)


def _print_version(asked: bool) -> None:
    if asked:
        terminal.say(f"hopweave {version('hopweave')}")
        raise typer.Exit


@app.callback()
def hopweave(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version and exit.")
    ] = False,
) -> None:
    """Turn photos, videos, papers and articles into proven cross-modal multi-hop questions."""
