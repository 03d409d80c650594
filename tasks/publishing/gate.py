"""The quality gate holds back a domain whose questions collapsed or are easy to cheat on, or whose judges failed."""

from itertools import takewhile

from hopweave.manifest import DomainTables
from hopweave.settings import Settings
from hopweave.tasks.judging.judge import Judge
from hopweave.tasks.publishing.cheat_gate import easy_to_cheat


def objection(name: str, before: DomainTables | None, now: DomainTables, settings: Settings) -> str | None:
    """Says why the domain is held back, if it is. What is published already has been accepted."""
    if before is None:
        return _unjudged(name, now, settings) or _cheated(name, before, now, settings)
    if before.before_review.content == now.before_review.content:
        return collapse(name, before, now, settings)
    why = _unjudged(name, now, settings) or collapse(name, before, now, settings)
    return why or _cheated(name, before, now, settings)


def _cheated(name: str, before: DomainTables | None, now: DomainTables, settings: Settings) -> str | None:
    why = easy_to_cheat(name, before, now, settings)
    return why and (
        f"held back, because {why}; "
        f"change the sources or `questions.kinds`, or publish it with `hopweave backfill --accept {name}`"
    )


def _unjudged(name: str, now: DomainTables, settings: Settings) -> str | None:
    for row in now.turnout:
        if row.stage == Judge.stage and row.unanswered > settings.gate.max_unjudged * row.asked:
            return (
                f"held back, because the judge {row}; "
                f"mend the cause, or publish it with `hopweave backfill --accept {name}`"
            )
    return None


def collapse(name: str, before: DomainTables, now: DomainTables, settings: Settings) -> str | None:
    """Falling to a lower `questions.count` is no collapse, and nor is what a lower `max_per_fact` takes."""
    wanted, expected, found = settings.questions, float(before.question_count), now.question_count
    if before.max_per_fact:
        expected *= min(1, wanted.max_per_fact / before.max_per_fact)
    elif found and _sources_held(before, now, settings.gate.max_drop):
        # The first release asked many more questions of each picture, so their number is no measure of the sources.
        return None
    if wanted.count:
        unmet = sum(wanted.room(before.splits).values()) if before.splits else 0
        expected = min(expected, sum(wanted.targets.values()) - unmet)
    if found >= expected * (1 - settings.gate.max_drop):
        return None
    return (
        f"held back, because its questions fell from {before.question_count:,} to {now.question_count:,}; "
        f"mend the sources, or publish it with `hopweave backfill --accept {name}`"
    )


def _sources_held(before: DomainTables, now: DomainTables, max_drop: float) -> bool:
    """Says whether no stage before the graph lost more than `max_drop` of its photos, videos, papers or articles."""
    kept = {(tally.stage, tally.unit): tally.kept for tally in now.funnel}
    earlier = list(takewhile(lambda tally: tally.stage != "graph", before.funnel))
    return bool(earlier) and all(kept.get((one.stage, one.unit), 0) >= one.kept * (1 - max_drop) for one in earlier)
