"""This module defines `deploy` and `serve`, the commands that run builds on a schedule."""

from typing import TYPE_CHECKING, Annotated

import typer

from hopweave.cli import terminal
from hopweave.cli.options import DEFAULT_CONFIG, Config, option

if TYPE_CHECKING:
    from hopweave.deployments.launch import Deployed

Name = Annotated[str, option("NAME", "Names the work pool and the deployments. Give each dataset its own.")]
Port = Annotated[int | None, typer.Option(min=0, max=65535, metavar="N", help="The UI's port: 4200, or 0 for any.")]


def deploy(config: Config = DEFAULT_CONFIG, name: Name = "hopweave") -> None:
    """Register the nightly refresh and the backfill with a Prefect server."""
    from hopweave.deployments import launch
    from hopweave.deployments.plan import make_plan

    _show(launch.deploy(make_plan(config, name)))
    terminal.say(f"They need a worker: prefect worker start --pool {name}")


def serve(config: Config = DEFAULT_CONFIG, name: Name = "hopweave", port: Port = None) -> None:
    """Run the nightly refresh and Prefect's UI on this machine, until stopped."""
    from hopweave.deployments import launch
    from hopweave.deployments.plan import make_plan

    def on_ready(deployed: "Deployed") -> None:
        _show(deployed)
        terminal.say("Waiting for runs. Ctrl-C stops.")

    plan = make_plan(config, name)
    terminal.say("Starting Prefect.")
    launch.serve(plan, port, on_ready)
    terminal.say("Stopped.")


def _show(deployed: "Deployed") -> None:
    plan, schedule = deployed.plan, deployed.plan.settings.schedule
    terminal.say(f"Registered {' and '.join(deployed.deployments)}.")
    terminal.say(f'The schedule "{schedule.cron}" next falls on {plan.next_run:%Y-%m-%d %H:%M} {schedule.timezone}.')
    terminal.say(f"Prefect's UI is at {deployed.address}", "bold")
