"""This module tells a build's user what it dropped, and what a rollback made it leave out, though nothing failed."""

import shlex
from collections.abc import Iterator
from contextlib import suppress

from hopweave.errors import DatasetError
from hopweave.manifest import DELPHI, Manifest
from hopweave.services.store import Store
from hopweave.services.tables import read_table
from hopweave.services.verdicts import read_verdicts
from hopweave.tasks.publishing.publish import Publication
from hopweave.verdicts import VerdictSubject


def notices(store: Store, result: Publication) -> list[str]:
    """Returns the notices as whole sentences, each with what to do about it."""
    told = [f"{name} gave what was rolled back; `--accept {name}` publishes it again" for name in result.withheld]
    told += [
        f"{name} has no source in this run, and is kept because a rollback restored it; `--accept {name}` drops it"
        for name in result.kept
    ]
    before, after = result.previous, result.version
    if not (before and after and result.is_new):
        return told
    back = f"`hopweave versions rollback {shlex.quote(store.root)} {before.number}`"
    told += [
        f"version {after.number} drops {what} of version {before.number}. To get it back, {how}, or run {back}"
        for what, how in _dropped_parts(before, after)
    ]
    told += [
        f"{name} has {now:,} questions where the earlier release asked {then:,}, since few may now rest on one visual "
        f"fact. Verdicts on the old questions lapse. To go back to those, run {back}"
        for name, then, now in _fewer_since_upgrade(before, after)
    ]
    if count := _no_longer_overruled(store, before, after):
        told.append(
            f"reviewers had rejected or corrected {count:,} questions of version {before.number}, and those verdicts "
            f"are gone, so version {after.number} does not apply them; import them again, or run {back}"
        )
    return told


def _dropped_parts(before: Manifest, after: Manifest) -> Iterator[tuple[str, str]]:
    """Each whole part that has gone, with how to build it again."""
    if DELPHI in before.settings and DELPHI not in after.settings:
        yield f"the Delphi references ({before.question_count:,} questions)", "run `hopweave delphi` with another --to"
        return
    for name, domain in before.domains.items():
        if name not in after.domains:
            how = "run `hopweave delphi` as before" if DELPHI in after.settings else "add its sources and build again"
            yield f"the {name} domain ({domain.question_count:,} questions)", how
        elif domain.entries and not after.domains[name].entries:
            yield f"the {name} domain's corpus", "set questions.open_domain = true and build again"


def _fewer_since_upgrade(before: Manifest, after: Manifest) -> Iterator[tuple[str, int, int]]:
    """Each domain that has lost questions in its first build with `max_per_fact`, which the gate lets pass."""
    for name, old in before.domains.items():
        new = after.domains.get(name)
        if new and new.max_per_fact and not old.max_per_fact and new.question_count < old.question_count:
            yield name, old.question_count, new.question_count


def _no_longer_overruled(store: Store, before: Manifest, after: Manifest) -> int:
    """Counts the questions that were overruled by verdicts that the store does not have any more."""
    names = before.domains.keys() & after.domains.keys()
    files = {file for name in names for file in {*before.domains[name].overruled} - {*after.domains[name].overruled}}
    # The version exists by now, and damage to the one before is no fault of this run.
    with suppress(DatasetError):
        judged = {verdict.content for verdict in read_verdicts(store)} if files else set()
        subjects = (subject for file in files for subject in read_table(store, file, VerdictSubject))
        return len({subject.question_id for subject in subjects if subject.content not in judged})
    return 0
