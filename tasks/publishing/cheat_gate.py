"""This part of the quality gate audits a sample of a changed domain, and objects if a cheat does too well on it."""

from collections.abc import Iterator
from math import sqrt
from typing import NamedTuple

from hopweave.errors import DamageError
from hopweave.manifest import DomainTables
from hopweave.records import Question, World
from hopweave.services.store import Store
from hopweave.services.tables import read_table
from hopweave.settings import Settings
from hopweave.tasks.upkeep.audit import audit
from hopweave.tasks.upkeep.audit_cheats import Cheat

USUAL_LIMIT = 0.3
"""A cheat that scores no more than this is never a reason to hold back, however it has risen."""
MIN_TO_COMPARE = 100
"""On fewer questions than this, a cheat's score swings with the draw, so a rise says nothing."""
MIN_TO_JUDGE = 10
"""A cheat that applies to fewer questions than this is not held to `gate.max_cheat`."""
SAMPLE = 4000
"""The gate audits whole shards until it has this many questions."""


class _Score(NamedTuple):
    """A cheat's share of right answers. On either-or questions, it is the share of the way from chance to all."""

    value: float
    questions: int
    facts: int
    """Questions on one visual fact are right or wrong together, so this is how many trials the score rests on."""
    words: str


def easy_to_cheat(name: str, before: DomainTables | None, now: DomainTables, settings: Settings) -> str | None:
    """Objects to a cheat above `gate.max_cheat`, or to one that has clearly risen since the published version."""
    limit, rise, store = settings.gate.max_cheat, settings.gate.max_cheat_rise, Store(settings.out)
    if before and (rise == 1 or min(before.question_count, now.question_count) < MIN_TO_COMPARE):
        before = None
    if limit is None and before is None:
        return None
    scores = _scores(store, name, now)
    best = max((one for one in scores.values() if one.questions >= MIN_TO_JUDGE), default=None)
    if best is None:
        return None
    if limit is not None and best.value > limit:
        return f"{best.words}, which is above `gate.max_cheat` ({limit:.0%})"
    return _risen(store, name, before, scores, rise) if before and best.value > USUAL_LIMIT else None


def _risen(store: Store, name: str, before: DomainTables, scores: dict[str, _Score], rise: float) -> str | None:
    try:
        earlier = _scores(store, name, before)
    except DamageError:
        return None  # This build is what mends the published version.
    for cheat, new in sorted(scores.items(), key=lambda item: -item[1].value):
        old = earlier.get(cheat)
        if old and new.value > USUAL_LIMIT and min(old.questions, new.questions) >= MIN_TO_COMPARE:
            # Two standard errors of the difference between two shares are at most this.
            noise = sqrt(1 / old.facts + 1 / new.facts)
            if new.value - old.value > rise + noise:
                return f"{new.words}, up by {100 * (new.value - old.value):.0f} points on the published version"
    return None


def _scores(store: Store, name: str, domain: DomainTables) -> dict[str, _Score]:
    def shards() -> Iterator[tuple[list[World], list[Question]]]:
        room = SAMPLE
        # The order of their digests is as good as a random one, and is the same on every machine.
        for worlds, questions in sorted(domain.shards, key=lambda shard: shard[1].digest):
            if room > 0:
                room -= questions.rows
                yield read_table(store, worlds, World), read_table(store, questions, Question)

    found = audit(shards, lambda _: [entry for file in domain.entries for entry in read_table(store, file, World)])
    if name not in found:
        return {}
    facts = found[name].looks.visual_facts or 1
    return {key: score for cheat, one in found[name].cheats.items() for key, score in _parts(cheat, one, facts)}


def _parts(name: str, cheat: Cheat, facts: int) -> Iterator[tuple[str, _Score]]:
    if cheat.kinds:
        kind, most = max(cheat.kinds.items(), key=lambda item: item[1].score * item[1].questions)
        words = (
            f"the cheat '{name}' scores {cheat.score:.0%} on {cheat.questions:,} questions "
            f"({most.score:.0%} on the {most.questions:,} of kind '{kind}')"
        )
        yield name, _Score(cheat.score, cheat.questions, min(facts, cheat.questions), words)
    if apart := cheat.either_or:
        gain = (apart.score - apart.chance) / (1 - apart.chance)
        words = (
            f"the cheat '{name}' scores {apart.score:.0%} on {apart.questions:,} either-or questions "
            f"({gain:.0%} of the way from chance to all right)"
        )
        yield f"{name}, either-or", _Score(gain, apart.questions, min(facts, apart.questions), words)
