"""One domain's subflow: items -> (weave -> judge) per round -> trim -> review."""

from collections.abc import Callable
from contextlib import suppress

from prefect import flow, get_run_logger

from hopweave.errors import DatasetError
from hopweave.flows.encyclopedia import EncyclopediaSteps
from hopweave.flows.papers import PaperSteps
from hopweave.flows.photos import photo_steps
from hopweave.flows.review import apply_verdicts
from hopweave.flows.runner import Runner, current_runner
from hopweave.flows.steps import Steps, sizes
from hopweave.flows.videos import VideoSteps
from hopweave.manifest import DomainTables
from hopweave.services.outages import StoreError
from hopweave.services.store import Store
from hopweave.settings import Settings
from hopweave.tasks.job import Outcome
from hopweave.tasks.publishing.funnel import nothing_left, rejects_of
from hopweave.tasks.publishing.notes import note_jobs
from hopweave.tasks.publishing.publish import assemble
from hopweave.tasks.questions.rounds import needs_another_round, shortfall, surplus
from hopweave.tasks.upkeep.heal import discard_damaged

DOMAINS: dict[str, Callable[[Settings, str], Steps]] = {
    "natural": photo_steps,
    "paper": PaperSteps,
    "video": VideoSteps,
    "encyclopedia": EncyclopediaSteps,
}


@flow(name="hopweave-domain", flow_run_name="{domain}", persist_result=False)
def refresh_domain(domain: str) -> DomainTables:
    """Takes one domain from its sources to tables that are ready to publish."""
    runner = current_runner()
    store = Store(runner.settings.out)
    try:
        built = build_whole(runner, store, lambda: _build(DOMAINS[domain](runner.settings, domain)))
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


def _build(steps: Steps) -> DomainTables:
    settings, wanted = steps.settings, steps.settings.questions
    items = steps.items()
    rounds: list[list[Outcome]] = []
    yields: list[int] = []
    while needs_another_round(yields, wanted) and (steps.has_rounds or not rounds):
        rounds.append(steps.judge(steps.weave(items, round=len(rounds))))
        yields.append(sum(sizes(rounds[-1])))
    if not any(yields):
        raise nothing_left("the sources yield no questions", rejects_of(steps.outcomes, settings.out))
    if (extra := surplus(yields, wanted)) > 0:
        rounds[-1] = steps.trim(rounds[-1], keep=yields[-1] - extra)
    final = apply_verdicts(steps, [outcome for round in rounds for outcome in round])
    why_short = shortfall(yields, wanted, has_rounds=steps.has_rounds)
    return steps.complete(assemble(final, steps.outcomes, len(rounds), why_short))
