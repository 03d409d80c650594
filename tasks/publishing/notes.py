"""This module notes in the store which jobs each domain last ran, so that a clean-up spares their files."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

import msgspec

from hopweave.errors import DamageError
from hopweave.services.checksums import decode_checked, encode_checked
from hopweave.services.store import Store
from hopweave.tasks.job import Outcome

_NAME = re.compile(r"\w+(\.failed)?\.json")


class _Note(msgspec.Struct):
    markers: list[str]


def note_jobs(store: Store, domain: str, outcomes: Iterable[Outcome], is_complete: bool) -> None:
    """Records the jobs of a domain's last complete run, and of a failed one since: the next build will want them."""
    failed = f"jobs/{domain}.failed.json"
    note = encode_checked(_Note(sorted({outcome.marker for outcome in outcomes})))
    store.write(f"jobs/{domain}.json" if is_complete else failed, note)
    if is_complete:
        store.delete(failed)


def noted_files(store: Store) -> Iterator[str]:
    """Yields the paths of all that the noted jobs left in the store. A job with a damaged marker will run again."""
    for name in filter(_NAME.fullmatch, store.names("jobs")):
        for marker in _markers(store, f"jobs/{name}"):
            with suppress(FileNotFoundError, ValueError):
                yield from (*decode_checked(store.read(marker), Outcome).sizes, marker)


def _markers(store: Store, path: str) -> list[str]:
    content = store.read(path)
    try:
        # Earlier releases wrote a bare list.
        is_list = content.startswith(b"[")
        return decode_checked(content, list[str]) if is_list else decode_checked(content, _Note).markers
    except ValueError as error:
        raise DamageError(
            f"{store.locate(path)} is damaged ({error}); build again to restore it, "
            "or delete it to give up that domain's cached work"
        ) from None
