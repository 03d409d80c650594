"""The refresh and backfill flows run a subflow for each domain, publish, and then write the review export."""

from collections.abc import Sequence
from datetime import UTC, datetime

from prefect import flow, get_run_logger
from prefect.artifacts import create_markdown_artifact
from prefect.client.schemas.objects import State
from prefect.states import Completed, Failed

from hopweave.errors import HopweaveError
from hopweave.flows.domain import refresh_domain
from hopweave.flows.review import export_for_review
from hopweave.flows.runner import UNCHANGED, Runner, retryable, running
from hopweave.graphs.words import size_of
from hopweave.manifest import BuildReport, DomainTables
from hopweave.services.leases import safe_from_clean_up
from hopweave.services.outages import cause_of, is_from_s3
from hopweave.services.store import Store
from hopweave.settings import DomainName, Settings
from hopweave.tasks.publishing.briefing import TOPICS, briefing
from hopweave.tasks.publishing.notices import notices
from hopweave.tasks.publishing.publish import Publication, publish
from hopweave.tasks.upkeep.backfill import unfinished_domains


def _now() -> str:
    return f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC"


@flow(name="hopweave-refresh", flow_run_name=lambda: f"refresh {_now()}", persist_result=False)
def refresh(
    config: str = "hopweave.toml", domains: Sequence[DomainName] = (), accept: Sequence[DomainName] = ()
) -> State[BuildReport]:
    """Builds the dataset, and publishes a version if anything has changed.

    Args:
        config: The settings file, on the worker. It is read anew for each run.
        domains: The domains to build. All of them, if none is chosen.
        accept: Domains to publish even if the gate holds them back, or a rollback took them back.
    """
    with running(config, domains, accept=accept) as runner:
        return _build(runner, domains or runner.settings.domains, accept)


@flow(name="hopweave-backfill", flow_run_name=lambda: f"backfill {_now()}", persist_result=False)
def backfill(
    config: str = "hopweave.toml", domains: Sequence[DomainName] = (), accept: Sequence[DomainName] = ()
) -> State[BuildReport]:
    """Finishes what failed, and runs no other domain.

    Args:
        config: The settings file, on the worker. It is read anew for each run.
        domains: The domains to build. Those that failed, if none is chosen.
        accept: Domains to publish even if the gate holds them back, or a rollback took them back.
    """
    with running(config, domains, accept=accept) as runner:
        return _build(runner, domains or unfinished_domains(runner.settings), accept)


def _build(runner: Runner, domains: Sequence[str], accept: Sequence[str]) -> State[BuildReport]:
    settings, log = runner.settings, get_run_logger()
    domains = [domain for domain in dict.fromkeys([*domains, *accept]) if domain in settings.domains]
    log.info("Building in %s: %s.", settings.out, ", ".join(domains) or "nothing, since no domain has failed")
    built: dict[str, DomainTables] = {}
    failures: dict[str, str] = {}
    with safe_from_clean_up(Store(settings.out), domains) as lease:
        for domain in domains:
            try:
                built[domain] = refresh_domain.with_options(task_runner=runner.task_runner())(domain)
                log.info("%s has %s.", domain, size_of(built[domain].question_count, built[domain].visual_facts))
            except Exception as error:
                # Prefect has logged the traceback with the subflow's run, and the other domains go on.
                failures[domain] = _reason(error)
                log.error("%s failed: %s", domain, failures[domain])
        lease.check()
        result = runner.submit(_publish, settings, built, failures, accept).result()
        _attach_briefing(runner, result)
        return conclude(runner, result)


def conclude(runner: Runner, result: Publication) -> State[BuildReport]:
    """Writes the review export, and gives the run its last state, which holds the report."""
    settings, log = runner.settings, get_run_logger()
    review_export, review_failure = export_for_review(runner, result.version)
    report = BuildReport(
        out=settings.out,
        version=result.version,
        is_new=result.is_new,
        failures=result.failures,
        tasks_run=runner.jobs_run,
        tasks_cached=runner.jobs_cached,
        spent=runner.spent,
        withheld=result.withheld,
        dropped=result.dropped,
        notices=notices(Store(settings.out), result),
        review_export=review_export,
        review_failure=review_failure,
    )
    log.info("%s Tasks: %d run, %d cached.", _news(result), report.tasks_run, report.tasks_cached)
    for notice in report.notices:
        log.warning("%s", notice)
    if failures := [f"{domain}: {why}" for domain, why in report.failures.items()]:
        return Failed(message="\n".join([*failures, *report.notices]), data=report)
    return Completed(message="\n".join([_news(result), *report.notices]), data=report)


@retryable("publish")
def _publish(
    settings: Settings, built: dict[str, DomainTables], failures: dict[str, str], accept: Sequence[str]
) -> State[Publication]:
    result = publish(settings, built, failures, accept)
    return Completed(name="Completed" if result.is_new else UNCHANGED, message=_news(result), data=result)


def _attach_briefing(runner: Runner, result: Publication) -> None:
    try:
        for name, page in briefing(Store(runner.settings.out), result, runner.spent).items():
            create_markdown_artifact(page, key=f"hopweave-{name}", description=TOPICS[name])
    except Exception as error:
        # The version exists by now, and the run must not say otherwise.
        get_run_logger().warning("This run's artifacts could not be made: %s", error)


def _news(result: Publication) -> str:
    if result.version is None:
        return "Nothing was published."
    return f"{'Published' if result.is_new else 'Nothing has changed since'} version {result.version.number}."


def _reason(error: Exception) -> str:
    if isinstance(error, HopweaveError):
        return str(error)
    if is_from_s3(error):
        return f"a source cannot be read: {cause_of(error)}"
    return f"{type(error).__name__}: {error} (`hopweave build --verbose` shows the traceback)"
