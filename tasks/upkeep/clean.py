"""This module removes the files that no kept version and no coming build needs."""

import re
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

import msgspec

from hopweave.errors import DamageError
from hopweave.manifest import Manifest, TableFile
from hopweave.services.dataset import images_of
from hopweave.services.leases import LeaseKeeper, holding
from hopweave.services.store import Store
from hopweave.services.tables import read_verified
from hopweave.services.verdicts import RECEIPTS
from hopweave.services.versions import find_version, path_of, pins, try_versions
from hopweave.tasks.publishing.notes import noted_files
from hopweave.tasks.review.export import files_in_use, latest_export

_DRAFT = r"\.[0-9a-f]{32}\.tmp"
# `out` may be a folder with the user's own files in it, so only names that a build gives are touched. Manifests go
# first and markers next, so that a clean-up that is stopped leaves nothing that points at a missing file.
_OURS = {
    "versions": re.compile(rf"versions/(\d{{8}}-[0-9a-f]+\.json|{_DRAFT})"),
    "stages": re.compile(rf"stages/\w+/([0-9a-f]{{24}}\.(json|.+\.parquet)|{_DRAFT})"),
    "media": re.compile(rf"media/([0-9a-f]{{32}}\.\w+|{_DRAFT})"),
    "replies": re.compile(rf"replies/v\d+/(.+\.segment|{_DRAFT})"),
    "reviews/exports": re.compile(
        rf"reviews/exports/[0-9a-f]{{24}}/(tasks-\d+\.json|samples-\d+\.html|config\.xml|review\.csv|{_DRAFT})"
    ),
    RECEIPTS: re.compile(rf"{RECEIPTS}/([0-9a-f]{{32}}\.json|{_DRAFT})"),
    "reviews/verdicts": re.compile(rf"reviews/verdicts/([0-9a-f]{{32}}\.jsonl|{_DRAFT})"),
}
_DELETERS = 16


class CleanReport(msgspec.Struct):
    """What was removed, or would be. `files` and `bytes` count by folder."""

    dry_run: bool
    builds_running: int = 0
    kept_versions: list[int] = []
    removed_versions: list[int] = []
    files: dict[str, int] = {}
    bytes: dict[str, int] = {}
    damage: list[str] = []
    """What hides which files are needed, and how to mend it. While there is any, every table and image is kept."""


def clean(store: Store, keep: int, *, dry_run: bool = False, also: Sequence[str] = ()) -> CleanReport:
    """Keeps the last `keep` versions and the pinned ones. `also` names folders that are otherwise never touched."""
    find_version(store)
    with holding(store, "clean") as keeper:
        # A running build may come to use any job in the store, so nothing is safe to remove.
        if running := keeper.others("build"):
            return CleanReport(dry_run, builds_running=len(running))
        versions = dict(try_versions(store))
        wanted = {*pins(store), *list(versions)[-keep:]}
        kept = {number: version for number, version in versions.items() if number in wanted}
        report = CleanReport(dry_run, 0, list(kept), [number for number in versions if number not in kept])
        # A receipt goes before its file, which would otherwise seem lost.
        folders = ("versions", "stages", "media", "reviews/exports", *[RECEIPTS] * ("reviews/verdicts" in also), *also)
        ours = {
            folder: {path: size for path, size in store.files_under(folder).items() if _OURS[folder].fullmatch(path)}
            for folder in folders
        }
        needed = _needs_of_versions(store, kept, ours, report.damage) | _needs_of_builds(store, report.damage)
        if report.damage:
            needed.update(ours["stages"], ours["media"])
        if "reviews/verdicts" not in also:
            needed.update(files_in_use(store))
        for folder, sizes in ours.items():
            spare = sorted(sizes.keys() - needed, key=lambda path: not path.endswith(".json"))
            report.files[folder], report.bytes[folder] = len(spare), sum(sizes[path] for path in spare)
            if not dry_run:
                _delete(store, spare, keeper)
    return report


def _needs_of_versions(
    store: Store, kept: Mapping[int, Manifest | DamageError], ours: Mapping[str, Collection[str]], damage: list[str]
) -> set[str]:
    """Gives the paths of the kept versions' manifests, tables and images. What is unreadable goes in `damage`."""
    needed: set[str] = set()
    read: set[TableFile] = set()
    for number, version in kept.items():
        if isinstance(version, DamageError):
            needed.update(path for path in ours["versions"] if path.startswith(f"versions/{number:08d}-"))
            damage.append(str(version))
            continue
        domains = version.domains.values()
        tables = [file for domain in domains for file in domain.files]
        # Verdicts are applied to a version that is restored, starting from its tables as they were before review.
        unreviewed = (file for domain in domains for file in domain.before_review.files)
        needed.update((file.path for file in (*tables, *unreviewed)), [path_of(version)])
        worlds = {file for domain in domains for file in domain.worlds} - read
        corpus = {file for domain in domains for file in domain.images} - read
        try:
            # Where a table seems missing, its path may be damaged in the manifest, and the table still be there.
            for file in (file for file in tables if file.path not in ours["stages"]):
                read_verified(store, file)
            needed.update(images_of(store, worlds, corpus))
            read |= worlds | corpus
        except DamageError as error:
            give_up = f". To give that version up, delete {store.locate(path_of(version))}"
            damage.append(f"in version {number}, {error}{give_up if number < max(kept) else ''}")
    return needed


def _needs_of_builds(store: Store, damage: list[str]) -> set[str]:
    needed = set(export.sizes if (export := latest_export(store)) else ())
    try:
        needed.update(noted_files(store))
    except DamageError as error:
        damage.append(str(error))
    return needed


def _delete(store: Store, paths: Sequence[str], keeper: LeaseKeeper) -> None:
    def delete(path: str) -> None:
        keeper.check()
        store.delete(path)

    with ThreadPoolExecutor(_DELETERS) as threads:
        list(threads.map(delete, paths))
