"""A domain's subflow runs the domain's pipeline with Prefect's tasks, and remakes any table that proves damaged."""

from collections.abc import Callable
from contextlib import suppress

from prefect import flow, get_run_logger

from hopweave.errors import DatasetError
from hopweave.flows.runner import Runner, current_runner
from hopweave.manifest import DomainTables
from hopweave.services.outages import StoreError
from hopweave.services.store import Store
from hopweave.tasks.domains.registry import pipeline_of
from hopweave.tasks.publishing.notes import note_jobs
from hopweave.tasks.upkeep.heal import discard_damaged


@flow(name="hopweave-domain", flow_run_name="{domain}", persist_result=False)
def refresh_domain(domain: str) -> DomainTables:
    """Takes one domain from its sources to tables that are ready to publish."""
    runner = current_runner()
    store = Store(runner.settings.out)
    try:
        built = build_whole(runner, store, lambda: pipeline_of(domain)(runner.settings, domain, runner.run).build())
    except Exception:
        # If the store is what failed, the first error is the one to report.
        with suppress(Exception):
            note_jobs(store, domain, runner.finished, is_complete=False)
        raise
    note_jobs(store, domain, runner.finished, is_complete=True)
    return built


def build_whole(runner: Runner, store: Store, build: Callable[[], DomainTables]) -> DomainTables:
    """Goes through the stages again, if a table that a job read or that is to be published proves damaged."""
    remade: set[str] = set()
    while True:
        runner.finished = []
        try:
            built = build()
        except StoreError:
            raise
        except DatasetError:
            tables = (file for outcome in runner.finished for file in outcome.files)
            if not (damaged := discard_damaged(store, tables)):
                raise
        else:
            if not (damaged := discard_damaged(store, built.files)):
                return built
        if again := remade.intersection(damaged):
            raise DatasetError(f"{store.locate(min(again))} was made again and is damaged again; check the storage")
        get_run_logger().warning("Making these damaged tables again: %s.", ", ".join(damaged))
        remade.update(damaged)
