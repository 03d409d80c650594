"""This module adds up what the jobs kept, rejected and asked of models."""

from collections import Counter
from collections.abc import Iterable, Sequence

from hopweave.errors import SourceError
from hopweave.manifest import Tally, Unanswered, Usage
from hopweave.records import Reject
from hopweave.services.store import Store
from hopweave.services.tables import read_table
from hopweave.tasks.job import Outcome


def add_up(outcomes: Iterable[Outcome]) -> list[Tally]:
    """Returns one tally per stage and unit, in the order they first ran, with the commonest reasons first."""
    kept: Counter[tuple[str, str]] = Counter()
    rejected: dict[tuple[str, str], Counter[str]] = {}
    for outcome in outcomes:
        for tally in outcome.tallies:
            kept[tally.stage, tally.unit] += tally.kept
            rejected.setdefault((tally.stage, tally.unit), Counter()).update(tally.rejected)
    return [
        Tally(stage=stage, unit=unit, kept=kept[stage, unit], rejected=dict(reasons.most_common()))
        for (stage, unit), reasons in rejected.items()
    ]


def add_up_usage(outcomes: Iterable[Outcome]) -> list[Usage]:
    """Returns one row per stage and model, in the order they first ran."""
    groups: dict[tuple[str, str], list[Usage]] = {}
    for outcome in outcomes:
        for usage in outcome.usage:
            groups.setdefault((usage.stage, usage.model), []).append(usage)
    return [
        Usage(
            stage=stage,
            model=model,
            requests=sum(row.requests for row in rows),
            input_tokens=sum(row.input_tokens for row in rows),
            output_tokens=sum(row.output_tokens for row in rows),
            dollars=None if any(row.dollars is None for row in rows) else sum(row.dollars or 0.0 for row in rows),
        )
        for (stage, model), rows in groups.items()
    ]


def add_up_turnout(outcomes: Iterable[Outcome]) -> list[Unanswered]:
    """Returns one row per stage and model. Its example is a refusal, if there was one."""
    groups: dict[tuple[str, str], list[Unanswered]] = {}
    for row in (row for outcome in outcomes for row in outcome.turnout):
        groups.setdefault((row.stage, row.model), []).append(row)
    return [
        Unanswered(
            stage=stage,
            model=model,
            asked=sum(row.asked for row in rows),
            refused=sum(row.refused for row in rows),
            unusable=sum(row.unusable for row in rows),
            example=max(rows, key=lambda row: (row.refused, row.unusable)).example,
        )
        for (stage, model), rows in groups.items()
    ]


def nothing_left(problem: str, rejects: Sequence[Reject]) -> SourceError:
    """Returns an error with the commonest reasons and an example of each, as no rejects table will be published."""
    examples = {reject.reason: reject for reject in reversed(rejects)}
    lines = [
        f"  {count:,} x {reason}, such as {examples[reason].unit} {examples[reason].id}: {examples[reason].detail}"
        for reason, count in Counter(reject.reason for reject in rejects).most_common(5)
    ]
    return SourceError("\n".join([problem, *(line.removesuffix(": ") for line in lines)]))


def rejects_of(outcomes: Iterable[Outcome], out: str) -> list[Reject]:
    store = Store(out)
    return [reject for outcome in outcomes for reject in read_table(store, outcome.rejects, Reject)]
