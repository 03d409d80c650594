"""This module decides what the next version has of each domain: this run's data, the latest version's, or nothing."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from hopweave.errors import DamageError
from hopweave.manifest import REMOVED, DomainTables, Manifest
from hopweave.services.store import Store
from hopweave.settings import Settings
from hopweave.tasks.publishing.gate import objection
from hopweave.tasks.review.restored import is_taken_back, review_again
from hopweave.tasks.upkeep.heal import first_fault


@dataclass(frozen=True)
class BuildResult:
    """This is what a build has made. `recorded` is the manifest's settings; `sourced` lists domains with sources."""

    settings: Settings
    recorded: dict[str, Any]
    sourced: Sequence[str]
    built: Mapping[str, DomainTables]
    failures: Mapping[str, str]
    accept: Collection[str]
    has_gate: bool = True


@dataclass
class Merged:
    """`names` are the domains of the next version, with those that have no data yet."""

    domains: dict[str, DomainTables]
    failures: dict[str, str]
    names: list[str] = field(default_factory=list)
    taken: list[str] = field(default_factory=list)
    """These are the domains whose data is this run's."""
    withheld: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)


def merge(base: Manifest | None, run: BuildResult) -> Merged:
    merged = Merged({**base.domains} if base else {}, dict(run.failures))
    for name, domain in run.built.items():
        taken_back = base.taken_back(name) if base and name not in run.accept else set()
        is_gated = run.has_gate and name not in run.accept
        if is_taken_back(Store(run.settings.out), name, domain, taken_back):
            _keep_restored(merged, run, name, taken_back)
            # Where a rollback took back only verdicts, newer ones bring the restored data level with this run's.
            if name not in merged.domains or merged.domains[name].content != domain.content:
                merged.withheld.append(name)
                continue
        elif is_gated and (why := objection(name, merged.domains.get(name), domain, run.settings)):
            merged.failures[name] = why
            continue
        merged.domains[name] = domain
        merged.taken.append(name)

    unsourced = [name for name in merged.domains if name not in run.sourced and name not in run.accept]
    if run.built and base:
        merged.kept = [name for name in unsourced if REMOVED in base.taken_back(name)]
        for name in merged.kept:
            _keep_restored(merged, run, name, base.taken_back(name))
    # A run in which nothing worked may have had the wrong settings file, so it drops no domain unless it is told to.
    merged.names = [*run.sourced, *(merged.kept if run.built else unsourced)]
    merged.domains = {name: merged.domains[name] for name in merged.names if name in merged.domains}
    return merged


def _keep_restored(merged: Merged, run: BuildResult, name: str, taken_back: Collection[str]) -> None:
    """Verdicts apply to restored data too, unless applying them is just what was rolled back."""
    if name not in merged.domains:
        return
    try:
        reviewed = review_again(run.settings, name, merged.domains[name])
        if reviewed.content not in taken_back:
            merged.domains[name] = reviewed
        if fault := first_fault(Store(run.settings.out), merged.domains[name].files):
            raise fault
    except DamageError as error:
        merged.failures[name] = (
            f"in the data that a rollback restored, {error}. To give the rollback up, pass `--accept {name}`"
        )
