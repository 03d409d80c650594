"""This module starts a flow from a command or a script. Prefect is imported only once the settings have passed."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

from hopweave.callbacks import Listener
from hopweave.errors import BuildError, HopweaveError
from hopweave.flows.hosting import hosted, result_of
from hopweave.manifest import BuildReport
from hopweave.settings import Settings
from hopweave.tasks.preflight import check_all, prepare

if TYPE_CHECKING:
    from hopweave.flows.evaluate import Evaluation
    from hopweave.tasks.evaluation.settings import EvaluationSettings


def build(
    settings: Settings | str | os.PathLike[str] = "hopweave.toml",
    *,
    domains: Sequence[str] = (),
    accept: Sequence[str] = (),
) -> BuildReport:
    """Builds and publishes a dataset. If a domain fails, the others are published and `BuildError` is raised.

    The domains in `accept` are published even if the gate would hold them back.
    """
    report = launch(prepare(settings, domains, accept), domains, accept)
    if report.failures:
        raise BuildError("\n".join(f"{domain}: {why}" for domain, why in report.failures.items()))
    return report


def launch(
    settings: Settings,
    domains: Sequence[str] = (),
    accept: Sequence[str] = (),
    *,
    flow: Literal["refresh", "backfill", "delphi"] = "refresh",
    listener: Listener | None = None,
    verbose: bool = False,
) -> BuildReport:
    """Runs a flow with prepared settings. A domain's failure is in the report."""
    check_all(settings)
    with hosted(verbose=verbose) as task_runs:
        from hopweave.flows.refresh import backfill, refresh
        from hopweave.flows.runner import running

        # The settings reach the flow through the runner, so it is given no file.
        parameters: dict[str, Any] = {"config": "", "domains": list(domains), "accept": list(accept)}
        with running(settings, listener=listener) as runner:
            if flow == "delphi":
                from hopweave.flows.delphi import delphi

                state = delphi.with_options(task_runner=runner.task_runner())(list(accept), return_state=True)
            else:
                state = (backfill if flow == "backfill" else refresh)(**parameters, return_state=True)
        task_runs += runner.task_runs
        result = result_of(state)
    if not isinstance(result, BuildReport):
        raise BuildError(f"the build could not finish: {result}")
    return result


def launch_evaluation(
    settings: "EvaluationSettings", *, listener: Listener | None = None, verbose: bool = False
) -> "Evaluation":
    """Runs the evaluate flow. A model's failure is in the result."""
    from hopweave.tasks.evaluation.plan import plan_of

    plan = plan_of(settings)
    with hosted(verbose=verbose) as task_runs:
        from hopweave.flows.evaluate import Evaluation, Watch, evaluate, watched

        with watched(Watch(plan, listener, task_runs)):
            result = result_of(evaluate(settings, return_state=True))
    if not isinstance(result, Evaluation):
        raise HopweaveError(f"the evaluation could not finish: {result}")
    return result
