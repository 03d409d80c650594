"""This module stores verdicts in `reviews/verdicts/`. Files are only added, so no verdict replaces another.

A file is named by the digest of its content, which shows damage. It also has a receipt in `reviews/receipts/`, which
shows that it has been deleted, and whether its verdicts have been imported again since.
"""

import re
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime

import msgspec
from msgspec.structs import replace

from hopweave.errors import DatasetError
from hopweave.hashing import digest, digest_bytes
from hopweave.services.checksums import decode_checked, encode_checked
from hopweave.services.store import Store
from hopweave.verdicts import Verdict, moment

FOLDER = "reviews/verdicts"
RECEIPTS = "reviews/receipts"
_DIGEST = re.compile(r"[0-9a-f]{32}")
_READERS = 16


class _Receipt(msgspec.Struct):
    """The proof that a file of verdicts was written. `created` has each verdict's time, by its `fingerprint`."""

    created: dict[str, str]


@dataclass
class VerdictFiles:
    """The whole and the faulty files of verdicts in a store, each by its digest."""

    store: Store
    receipts: set[str]
    whole: dict[str, list[Verdict]] = field(default_factory=dict)
    faulty: dict[str, str] = field(default_factory=dict)
    """The path and the fault of each file that is damaged or missing, and has no whole copy beside it."""

    @property
    def verdicts(self) -> list[Verdict]:
        """Gives the distinct verdicts of the whole files, oldest first."""
        distinct = dict.fromkeys(verdict for name in sorted(self.whole) for verdict in self.whole[name])
        return sorted(distinct, key=lambda one: moment(one.created))

    def lost(self) -> dict[str, str]:
        """When each verdict of the faulty files was given, by its `fingerprint`, as far as their receipts tell."""
        return dict(sorted(pair for name in self.faulty for pair in self._receipt(name).items()))

    def check(self) -> None:
        """Raises unless the verdicts of every faulty file have been imported again."""
        held = {fingerprint(one): one.created for one in self.verdicts} if self.faulty else {}
        for name, fault in sorted(self.faulty.items()):
            receipt = self._receipt(name)
            if not receipt or any(held.get(key, "") < created for key, created in receipt.items()):
                path = self.store.locate(f"{RECEIPTS}/{name}.json")
                raise DatasetError(
                    f"{fault}, and rejected questions would come back without it; "
                    "restore it from a backup, or move it away and import its verdicts again"
                    + (f". To do without them, delete {path} as well" if name in self.receipts else "")
                )

    def _receipt(self, name: str) -> dict[str, str]:
        with suppress(FileNotFoundError, ValueError):
            return decode_checked(self.store.read(f"{RECEIPTS}/{name}.json"), _Receipt).created
        return {}


def read_verdicts(store: Store) -> list[Verdict]:
    """Every verdict ever stored, oldest first. It raises if any has been lost."""
    files = scan_verdicts(store)
    files.check()
    return files.verdicts


def scan_verdicts(store: Store) -> VerdictFiles:
    """Reads what can be read. A sync tool's copy counts once, and stands in for a file that is damaged or missing."""
    # Receipts are written last and listed first, so a file that is being added is never taken for a missing one.
    receipts = {name[:32] for name in store.names(RECEIPTS) if _DIGEST.fullmatch(name.removesuffix(".json"))}
    files, paths = VerdictFiles(store, receipts), verdict_files(store)
    faults = {name: f"{store.locate(f'{FOLDER}/{name}.jsonl')} is missing" for name in receipts}
    with ThreadPoolExecutor(_READERS) as threads:
        for path, stored in zip(paths, threads.map(store.read, paths), strict=True):
            # Git may have changed the line ends.
            content = stored.replace(b"\r\n", b"\n")
            name = named[0] if (named := _DIGEST.search(path)) else digest_bytes(content)
            try:
                if digest_bytes(content) != name:
                    raise ValueError("its content does not match the digest in its name")
                files.whole[name] = list(_decode(content))
            except (msgspec.DecodeError, ValueError) as error:
                faults[name] = f"{store.locate(path)} is damaged ({error})"
    files.faulty = {name: fault for name, fault in faults.items() if name not in files.whole}
    return files


def verdict_files(store: Store) -> list[str]:
    """Lists the files of verdicts. Each is named by its content, so the list changes when the verdicts do."""
    return [f"{FOLDER}/{name}" for name in store.names(FOLDER) if name.endswith(".jsonl") and not name.startswith(".")]


def add_verdicts(store: Store, verdicts: Iterable[Verdict]) -> None:
    now = datetime.now(UTC).isoformat()
    dated = [replace(one, created=moment(one.created or now).isoformat()) for one in verdicts]
    if content := msgspec.json.Encoder().encode_lines(dated):
        name = digest_bytes(content)
        store.write(f"{FOLDER}/{name}.jsonl", content)
        _write_receipt(store, name, dated)


def write_receipts(files: VerdictFiles) -> None:
    """Gives a receipt to each file that `add_verdicts` wrote and that has none."""
    names = set(files.store.names(FOLDER))
    for name in files.whole.keys() - files.receipts:
        if f"{name}.jsonl" in names:
            _write_receipt(files.store, name, files.whole[name])


def fingerprint(verdict: Verdict) -> str:
    """A hash of all that a verdict says but its time, which a sheet does not tell."""
    return digest(replace(verdict, created=""))


def _write_receipt(store: Store, name: str, verdicts: Iterable[Verdict]) -> None:
    created = dict(sorted((fingerprint(one), one.created) for one in verdicts))
    store.write(f"{RECEIPTS}/{name}.json", encode_checked(_Receipt(created)))


def _decode(content: bytes) -> Iterator[Verdict]:
    for one in msgspec.json.Decoder(Verdict).decode_lines(content):
        yield replace(one, created=moment(one.created).isoformat())
