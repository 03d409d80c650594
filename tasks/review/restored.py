"""Applies the verdicts to data that a rollback restored, which the sources and settings do not give."""

from msgspec.structs import replace

from hopweave.manifest import Domain
from hopweave.services.store import Store
from hopweave.settings import Settings
from hopweave.tasks.funnel import add_up
from hopweave.tasks.heal import discard_damaged, first_fault
from hopweave.tasks.job import Outcome
from hopweave.tasks.review.apply import ApplyVerdicts, jobs_for_tables


def review_again(settings: Settings, name: str, domain: Domain) -> Domain:
    """The domain as today's verdicts leave it.

    It starts from the tables as they were before any review, so that a verdict can also be taken back. Where those
    are lost, or were never recorded, it starts from the published ones.
    """
    store, start = Store(settings.out), domain.before_review
    if domain.unreviewed and first_fault(store, start.files):
        start = replace(domain, unreviewed=None)
    worlds, questions, outcomes = [*start.worlds], [*start.questions], []
    shards = [(str(place), *tables) for place, tables in enumerate(zip(worlds, questions, strict=True))]
    for place, job in jobs_for_tables(settings, name, shards):
        outcomes.append(outcome := _run(store, job))
        worlds[place], questions[place] = outcome.tables["worlds"], outcome.tables["questions"]
    kept = {"world": sum(file.rows for file in worlds), "question": sum(file.rows for file in questions)}
    reviewed = replace(
        start,
        worlds=worlds,
        questions=questions,
        rejects=[*start.rejects, *(outcome.rejects for outcome in outcomes if outcome.rejects.rows)],
        overruled=[*start.overruled, *(file for outcome in outcomes if (file := outcome.tables["overruled"]).rows)],
        funnel=[*start.funnel, *(replace(tally, kept=kept[tally.unit]) for tally in add_up(outcomes))],
        unreviewed=start if outcomes else None,
    )
    return domain if reviewed.content == domain.content else reviewed


def _run(store: Store, job: ApplyVerdicts) -> Outcome:
    key = job.key()
    outcome = job.recall(key)
    return outcome if outcome and not discard_damaged(store, outcome.files) else job.run(key)
