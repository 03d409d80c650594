"""This module writes the review queue as files for Label Studio and for spreadsheets."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from hopweave.errors import SettingsError
from hopweave.exports.review.sheet import is_untouched
from hopweave.hashing import digest
from hopweave.services.checksums import decode_checked, encode_checked
from hopweave.services.dataset import Dataset
from hopweave.services.store import Store
from hopweave.services.verdicts import verdict_files
from hopweave.settings import ReviewSettings
from hopweave.tasks.review.plan import write_plan
from hopweave.tasks.review.queue import review_queue

VERSION = 1
FOLDER = "reviews/exports"
_MARKER = "reviews/export.json"
_SHEET = "review.csv"


class ReviewExport(msgspec.Struct):
    """The record of a review export. `sizes` has the size of each file, by its path."""

    folder: str
    samples: int
    sizes: dict[str, int]


def latest_export(store: Store) -> ReviewExport | None:
    with suppress(FileNotFoundError, ValueError):
        return decode_checked(store.read(_MARKER), ReviewExport)
    return None


def refresh_export(dataset: Dataset, plan: ReviewSettings) -> tuple[ReviewExport, bool]:
    """The export inside the dataset, and whether it is new. With nothing changed, no table or image is read."""
    store = dataset.store
    write_plan(store, plan)
    folder = f"{FOLDER}/{digest(VERSION, dataset.manifest.id, plan.model_dump(), verdict_files(store))}"
    if (last := latest_export(store)) and last.folder == folder and _is_whole(store, last):
        return last, False
    export = _write(dataset, store, folder, "", plan.size)
    store.write(_MARKER, encode_checked(export))
    return export, True


def export_to(dataset: Dataset, folder: Path, reviewer: str = "", size: int | None = None) -> ReviewExport:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise SettingsError(f"{folder} is not an empty folder, and may hold a sheet that was filled in; give a new one")
    return _write(dataset, Store(str(folder.absolute().parent)), folder.absolute().name, reviewer, size)


def files_in_use(store: Store) -> Iterator[str]:
    """The paths of every export whose sheet somebody has begun, and so may hold verdicts that were never imported."""
    paths = store.files_under(FOLDER)
    begun = tuple(
        path.removesuffix(_SHEET)
        for path in paths
        if path.endswith(f"/{_SHEET}") and not is_untouched(store.read(path))
    )
    return (path for path in paths if path.startswith(begun))


def _is_whole(store: Store, export: ReviewExport) -> bool:
    """Tells whether each file has its recorded size. The sheet may have any size but 0, as people fill it in."""
    found = {path: size for path, size in store.files_under(export.folder).items() if size}
    return all(path in found and (found[path] == size or path.endswith(_SHEET)) for path, size in export.sizes.items())


def _write(dataset: Dataset, target: Store, folder: str, reviewer: str, size: int | None) -> ReviewExport:
    from hopweave.exports.review.files import review_files  # Of no use to a run that finds everything done.

    samples = review_queue(dataset, reviewer, size)
    export = ReviewExport(folder, len(samples), {})
    for name, content in review_files(samples, dataset.image, reviewer):
        if name != _SHEET or not target.sizes(folder).get(name):
            target.write(f"{folder}/{name}", content)
        export.sizes[f"{folder}/{name}"] = len(content)
    return export
