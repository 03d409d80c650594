"""This module keeps verdicts from undoing a rollback, and applies them to the data that it restored."""

from collections.abc import Collection
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from hopweave.errors import DamageError
from hopweave.manifest import FORMAT, DomainTables
from hopweave.records import Question, World
from hopweave.services.store import Store
from hopweave.services.tables import read_table
from hopweave.services.versions import all_versions
from hopweave.settings import Settings
from hopweave.tasks.job import Outcome
from hopweave.tasks.publishing.funnel import add_up
from hopweave.tasks.questions.fact_limit import facts_used
from hopweave.tasks.review.apply import ApplyVerdicts, jobs_for_tables
from hopweave.tasks.review.lookup import subject_of
from hopweave.tasks.upkeep.heal import discard_damaged, first_fault
from hopweave.verdicts import VerdictSubject


def is_taken_back(store: Store, name: str, domain: DomainTables, taken_back: Collection[str]) -> bool:
    """Whether the domain has one of these contents, or differs from one only by verdicts."""
    if any(content in taken_back for content in (domain.content, domain.before_review.content)):
        return True
    # Earlier releases wrote other columns, or did not record a domain as it was before review. Their hashes never
    # match, so the questions have to be compared.
    doubtful = {
        old.content: old
        for version in (all_versions(store) if taken_back else ())
        if (old := version.domains.get(name)) and old.content in taken_back
        if version.format < FORMAT or (not old.unreviewed and any(t.stage == ApplyVerdicts.stage for t in old.funnel))
    }
    for old in doubtful.values():
        with suppress(DamageError):
            if _questions_before_review(store, old) == _questions_before_review(store, domain):
                return True
    return False


def review_again(settings: Settings, name: str, domain: DomainTables) -> DomainTables:
    """The domain as today's verdicts leave it.

    It starts from the tables as they were before any review, so that a verdict can also be taken back. Where those
    are lost, or were never recorded, it starts from the published ones.
    """
    store, start = Store(settings.out), domain.before_review
    if domain.unreviewed and first_fault(store, start.files):
        start = replace(domain, unreviewed=None)
    worlds, questions, outcomes = [*start.worlds], [*start.questions], []
    shards = [(str(place), *tables) for place, tables in enumerate(start.shards)]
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
    if reviewed.content == domain.content:
        return domain
    facts = domain.visual_facts and len(facts_used(reviewed.shards, partial(read_table, store)))
    return replace(reviewed, visual_facts=facts, max_per_fact=domain.max_per_fact, splits=domain.splits)


def _run(store: Store, job: ApplyVerdicts) -> Outcome:
    key = job.key()
    outcome = job.recall(key)
    return outcome if outcome and not discard_damaged(store, outcome.files) else job.run(key)


def _questions_before_review(store: Store, domain: DomainTables) -> dict[str, str]:
    """The content that each question had at first, by its id."""
    contents: dict[str, str] = {}
    for subject in (subject for file in domain.overruled for subject in read_table(store, file, VerdictSubject)):
        contents.setdefault(subject.question_id, subject.content)
    for worlds_file, questions_file in domain.shards:
        worlds = {world.id: world for world in read_table(store, worlds_file, World)}
        for question in read_table(store, questions_file, Question):
            contents.setdefault(question.id, subject_of(worlds[question.world_id], question).content)
    return contents
