"""The quality gate holds back a domain whose questions collapsed or are easy to cheat on, or whose judges failed."""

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
    """Falling to a lower `questions.count` is no collapse."""
    expected = min(before.question_count, settings.questions.count or before.question_count)
    if now.question_count >= expected * (1 - settings.gate.max_drop):
        return None
    return (
        f"held back, because its questions fell from {before.question_count:,} to {now.question_count:,}; "
        f"mend the sources, or publish it with `hopweave backfill --accept {name}`"
    )
