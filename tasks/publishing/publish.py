"""The publish stage writes the manifest, which is what makes a version exist."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

from msgspec.structs import replace

from hopweave.manifest import FORMAT, DomainTables, Manifest, version_id
from hopweave.services.store import Store
from hopweave.services.versions import add_version, latest_version, repair_latest, versions_from
from hopweave.settings import Settings
from hopweave.tasks.job import Outcome
from hopweave.tasks.publishing.funnel import add_up, add_up_turnout, add_up_usage
from hopweave.tasks.publishing.merge import BuildResult, merge
from hopweave.tasks.questions.rounds import Trim
from hopweave.tasks.review.apply import ApplyVerdicts, Reviewed
from hopweave.tasks.upkeep.heal import first_fault

_OF_ONE_MACHINE = ("out", "workers", "models", "prompts", "schedule", "cluster")
# A reader's options may hold secrets.
_UNRECORDED: dict[str, Any] = dict.fromkeys(_OF_ONE_MACHINE, True) | {"sources": {"__all__": {"options"}}}


@dataclass
class Publication:
    """`failures` holds this run's own, with the domains that the gate held back."""

    previous: Manifest | None
    version: Manifest | None
    failures: dict[str, str]
    withheld: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    """These domains have no source, and stay because a rollback restored them."""

    @property
    def is_new(self) -> bool:
        return self.version is not self.previous

    @property
    def dropped(self) -> list[str]:
        before, after = (version.domains if version else {} for version in (self.previous, self.version))
        return [name for name in before if name not in after]


def assemble(final: Sequence[Outcome], every: Sequence[Outcome], rounds: int, shortfall: str | None) -> DomainTables:
    """Returns a domain's part of a version: the tables of its `final` jobs, and the rejects of `every` job."""
    funnel = add_up(every)
    # These last stages see only some of the shards, but a reader expects the whole count to pass through.
    passing = {unit: sum(outcome.tables[f"{unit}s"].rows for outcome in final) for unit in ("world", "question")}
    for tally in reversed(funnel):
        if tally.stage in (Trim.stage, ApplyVerdicts.stage):
            tally.kept = passing[tally.unit]
            passing[tally.unit] = tally.entered
    unreviewed = None
    if any(isinstance(outcome, Reviewed) for outcome in final):
        shards = [outcome.unreviewed if isinstance(outcome, Reviewed) else outcome for outcome in final]
        earlier = [outcome for outcome in every if not outcome.marker.startswith(f"stages/{ApplyVerdicts.stage}/")]
        unreviewed = assemble(shards, earlier, rounds, shortfall)
    return DomainTables(
        worlds=[outcome.tables["worlds"] for outcome in final],
        questions=[outcome.tables["questions"] for outcome in final],
        rejects=[outcome.rejects for outcome in every if outcome.rejects.rows],
        overruled=[file for outcome in final if (file := outcome.tables.get("overruled")) and file.rows],
        funnel=funnel,
        rounds=rounds,
        shortfall=shortfall,
        usage=add_up_usage(every),
        turnout=add_up_turnout(every),
        unreviewed=unreviewed,
    )


def publish(
    settings: Settings, built: Mapping[str, DomainTables], failures: Mapping[str, str], accept: Collection[str] = ()
) -> Publication:
    """Adds a version if anything has changed. A domain that was not built keeps its data, stale if it failed."""
    recorded = _portable(settings.model_dump(mode="json", exclude=_UNRECORDED))
    return publish_run(BuildResult(settings, recorded, settings.domains, built, failures, accept))


def publish_run(run: BuildResult) -> Publication:
    store = Store(run.settings.out)
    repair_latest(store)
    result = _on_top_of(latest_version(store), run)
    if not (result.is_new and result.version):
        return result
    mine = result.version
    while True:
        add_version(store, mine)
        # Of two builds that took one number, at least one sees the other here, and publishes the work of both.
        since = versions_from(store, mine.number)
        rivals = [rival for rival in since if rival.id != mine.id]
        merged = _on_top_of(rivals[-1], run) if rivals else result
        if not rivals or not merged.version or merged.version.id == since[-1].id:
            return Publication(result.previous, since[-1], merged.failures, merged.withheld, merged.kept)
        mine = replace(merged.version, number=since[-1].number + 1)


def new_version(
    number: int, settings: dict[str, Any], domains: dict[str, DomainTables], failures: dict[str, str]
) -> Manifest:
    return Manifest(
        format=FORMAT,
        number=number,
        id=version_id(domains, failures),
        created=datetime.now(UTC).replace(microsecond=0),
        release=version("hopweave"),
        settings=settings,
        domains={name: replace(domain, stale=name in failures) for name, domain in domains.items()},
        failures=failures,
    )


def _on_top_of(base: Manifest | None, run: BuildResult) -> Publication:
    merged = merge(base, run)
    result = Publication(base, base, merged.failures, merged.withheld, merged.kept)
    if not merged.domains:
        return result
    marked = {
        name: why for name, why in (base.failures if base else {}).items() if name not in {*run.built, *merged.kept}
    }
    marked |= {name: _without_places(why, run.settings) for name, why in merged.failures.items()}
    manifest = new_version(
        base.number + 1 if base else 1,
        run.recorded if merged.taken or not base else base.settings,
        merged.domains,
        {name: marked[name] for name in merged.names if name in marked},
    )
    if not base:
        result.version = manifest
        return result
    # The same rows may have been made again under other paths. Only for such a domain would a new version help.
    moved = (file for name in merged.taken for file in {*base.domains[name].files} - {*run.built[name].files})
    if base.id != manifest.id or first_fault(Store(run.settings.out), moved):
        held = {*base.withdrawn, *base.also_withdrawn} - {*merged.taken, *run.accept}
        result.version = replace(
            manifest,
            withdrawn={name: content for name, content in base.withdrawn.items() if name in held},
            also_withdrawn={name: more for name, more in base.also_withdrawn.items() if name in held},
        )
    return result


def _without_places(reason: str, settings: Settings) -> str:
    """Returns the first line, with the paths in it replaced by the names of their settings."""
    places = {settings.out: "out"}
    for index, source in enumerate(settings.sources):
        places |= {source.media or source.path: f"sources[{index}].media", source.path: f"sources[{index}].path"}
    line = reason.partition("\n")[0]
    for place in sorted(places, key=len, reverse=True):
        line = line.replace(place, places[place])
    return line


def _portable(value: Any) -> Any:
    """Returns settings without the paths and addresses of one machine, since a dataset is made to be shared."""
    if isinstance(value, dict):
        return {key: _portable(inner) for key, inner in value.items() if key not in ("path", "media", "api_base")}
    return [_portable(inner) for inner in value] if isinstance(value, list) else value
