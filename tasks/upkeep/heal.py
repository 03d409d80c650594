"""This module finds damaged tables by their digests, which a job's own check of their sizes cannot see."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from hopweave.errors import DamageError
from hopweave.hashing import digest_bytes
from hopweave.manifest import TableFile
from hopweave.services.store import Store
from hopweave.services.tables import read_verified

_READERS = 4


def first_fault(store: Store, files: Iterable[TableFile]) -> DamageError | None:
    """The error for the first table that is missing or damaged. It changes nothing."""
    try:
        for file in files:
            read_verified(store, file)
    except DamageError as error:
        return error
    return None


def discard_damaged(store: Store, files: Iterable[TableFile]) -> list[str]:
    """Deletes damaged tables, so that their jobs run again, and gives their paths and those of missing ones."""

    def is_whole(file: TableFile) -> bool:
        with suppress(FileNotFoundError):
            if digest_bytes(store.read(file.path)) == file.digest:
                return True
            store.delete(file.path)
        return False

    distinct = list(dict.fromkeys(files))
    with ThreadPoolExecutor(_READERS) as threads:
        return [file.path for file, whole in zip(distinct, threads.map(is_whole, distinct), strict=True) if not whole]
