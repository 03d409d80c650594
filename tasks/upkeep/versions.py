"""This module lists, pins and rolls back the versions of a dataset."""

from collections.abc import Iterator, Mapping
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from hopweave.errors import DatasetError
from hopweave.manifest import REMOVED, Manifest
from hopweave.services.dataset import Dataset
from hopweave.services.leases import safe_from_clean_up
from hopweave.services.store import Store
from hopweave.services.tables import REBUILD
from hopweave.services.verdicts import scan_verdicts
from hopweave.services.versions import add_version, all_versions, find_version, pins, set_pin
from hopweave.tasks.publishing.publish import new_version
from hopweave.tasks.review.decisions import panels_of, rule
from hopweave.tasks.review.lookup import samples_in, shards_of, subject_of
from hopweave.tasks.review.plan import read_plan
from hopweave.tasks.upkeep.heal import first_fault


class VersionStatus(Struct):
    number: int
    id: str
    created: datetime
    worlds: int
    questions: int
    pinned: bool
    failed: list[str]
    restores: int | None
    visual_facts: int | None = None


def list_versions(store: Store) -> list[VersionStatus]:
    """Lists a dataset's versions, oldest first."""
    find_version(store)
    pinned = pins(store)
    return [
        VersionStatus(
            v.number,
            v.id,
            v.created,
            v.world_count,
            v.question_count,
            v.number in pinned,
            list(v.failures),
            v.restores,
            v.visual_facts,
        )
        for v in all_versions(store)
    ]


def pin(store: Store, number: int, pinned: bool = True) -> None:
    if not pinned and number in pins(store):
        # Its manifest may be damaged, and that is when a pin is most in the way.
        return set_pin(store, number, pinned)
    find_version(store, number)
    with safe_from_clean_up(store):
        return set_pin(store, find_version(store, number).number, pinned)


def roll_back(store: Store, number: int) -> Manifest:
    """Publishes an earlier version's data as the latest version. No version is changed or removed."""
    find_version(store, number)
    with safe_from_clean_up(store):
        target, latest = find_version(store, number), find_version(store)
        if target.number == latest.number:
            raise DatasetError(f"version {number} is the latest already; name an earlier one")
        if fault := _fault_of(Dataset(store, target)):
            raise DatasetError(f"version {number} of {store.root} has lost files, so it cannot be restored: {fault}")
        restored = {name: domain.content for name, domain in target.domains.items()}
        # After a second rollback, what the sources give is still what the first one took back.
        replaced = {name: domain.content for name, domain in latest.domains.items()} | latest.withdrawn
        manifest = replace(
            new_version(latest.number + 1, target.settings, target.domains, target.failures),
            restores=number,
            withdrawn={name: content for name, content in replaced.items() if restored.get(name) != content},
            also_withdrawn=dict(_taken_back(latest, restored)),
        )
        add_version(store, manifest)
        if find_version(store).id != manifest.id:
            raise DatasetError(f"a build has published in {store.root} at the same moment; roll back again")
    return manifest


def count_rejected(store: Store, version: Manifest) -> int:
    """How many of a version's questions the stored verdicts reject."""
    panels, needed = panels_of(scan_verdicts(store).verdicts), read_plan(store).reviewers
    ids = {verdict.question_id for panel in panels.values() for verdict in panel}
    samples = (sample for shard in (shards_of(version) if ids else ()) for sample in samples_in(store, shard, ids))
    subjects = (subject_of(*sample) for sample in samples)
    return sum(rule(subject, panels.get(subject.content, []), needed).outcome == "rejected" for subject in subjects)


def _fault_of(dataset: Dataset) -> str | None:
    files = (file for domain in dataset.manifest.domains.values() for file in domain.files)
    if fault := first_fault(dataset.store, files):
        return str(fault)
    images = dataset.missing_images() or dataset.damaged_images()
    return f"{dataset.store.locate(images[0])} is missing or damaged; delete it and {REBUILD}" if images else None


def _taken_back(latest: Manifest, restored: Mapping[str, str]) -> Iterator[tuple[str, list[str]]]:
    """Yields the content hashes that each domain may not return to unless accepted, whatever the verdicts."""
    for name in dict.fromkeys([*restored, *latest.domains, *latest.withdrawn, *latest.also_withdrawn]):
        contents, domain = latest.taken_back(name), latest.domains.get(name)
        if domain and domain.content != restored.get(name):
            contents |= {domain.content, domain.before_review.content}
        elif not (domain or contents):
            contents.add(REMOVED)
        if contents := contents - {restored.get(name, REMOVED)}:
            yield name, sorted(contents)
