"""This module stores the manifests in `versions/`, and their pins. None is changed, so builds cannot clash.

The latest has a copy in `last-version/`. Without it, the loss of one file would quietly make an older version the
latest, and so undo a rollback or a review.
"""

import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

import msgspec

from hopweave.errors import DamageError, DatasetError
from hopweave.manifest import FORMAT, Manifest, version_id
from hopweave.services.checksums import decode_checked, encode_checked
from hopweave.services.outages import StoreError
from hopweave.services.store import Store

COPIES = "last-version"
_NAME = re.compile(r"\d{8}-[0-9a-f]+\.json")


class _ManifestHeader(msgspec.Struct):
    """The fields that are read first from a manifest of any format."""

    format: int
    checksum: object = None


def latest_version(store: Store) -> Manifest | None:
    """Reads the version with the highest number. Of two with the same number, the higher id wins."""
    names = _names(store)
    return _read(store, names[-1]) if names else None


def find_version(store: Store, number: int | None = None) -> Manifest:
    """The version with this number, or else the latest."""
    names = {int(name[:8]): name for name in _names(store)}
    if not names:
        raise DatasetError(f"{store.root} holds no dataset; give the `out` of a build that has finished")
    if number is not None and number not in names:
        raise DatasetError(f"{store.root} has no version {number}; `hopweave versions list` shows those that it has")
    return _read(store, names[max(names) if number is None else number])


def all_versions(store: Store) -> list[Manifest]:
    """Reads the versions, oldest first, but not one that lost its number. A damaged one gets a warning."""
    versions = []
    for _, found in try_versions(store):
        if isinstance(found, Manifest):
            versions.append(found)
        else:
            _warn_once(f"A version is left out: {found}.")
    return versions


def try_versions(store: Store) -> Iterator[tuple[int, Manifest | DamageError]]:
    """The number of each version, oldest first, with its manifest or with why that cannot be read."""
    for number, name in {int(name[:8]): name for name in _names(store)}.items():
        try:
            yield number, _read(store, name)
        except DamageError as error:
            yield number, error


def versions_from(store: Store, number: int) -> list[Manifest]:
    """Every manifest with this number or a later one, the losers too."""
    return [_read(store, name) for name in _names(store) if int(name[:8]) >= number]


def path_of(manifest: Manifest) -> str:
    return f"versions/{_name_of(manifest)}"


def add_version(store: Store, manifest: Manifest) -> None:
    content = msgspec.json.format(encode_checked(manifest))
    store.write(path_of(manifest), content)
    # The version exists by now, and the next build writes a copy that is missing.
    with suppress(StoreError):
        store.write(f"{COPIES}/{_name_of(manifest)}", content)
        for name in _names_in(store, COPIES)[:-1]:
            store.delete(f"{COPIES}/{name}")


def repair_latest(store: Store) -> None:
    """Writes the latest manifest and its copy again from whichever of the two is whole."""
    for name in _names(store)[-1:]:
        try:
            _read_file(store, "versions", name)
            source, target = f"versions/{name}", f"{COPIES}/{name}"
        except DamageError:
            _read(store, name)
            source, target = f"{COPIES}/{name}", f"versions/{name}"
        content = store.read(source)
        if not store.holds({target: len(content)}) or store.read(target) != content:
            store.write(target, content)


def pins(store: Store) -> set[int]:
    """The numbers of the versions that clean-up must keep."""
    return {int(name) for name in store.names("pins") if name.isdecimal()}


def set_pin(store: Store, number: int, pinned: bool) -> None:
    if pinned:
        store.write(f"pins/{number:08d}", b"pinned\n")
    else:
        store.delete(f"pins/{number:08d}")


def _name_of(manifest: Manifest) -> str:
    return f"{manifest.number:08d}-{manifest.id}.json"


def _names(store: Store) -> list[str]:
    names = _names_in(store, "versions")
    return names + [copy for copy in _names_in(store, COPIES)[-1:] if not names or copy > names[-1]]


def _names_in(store: Store, folder: str) -> list[str]:
    return [name for name in store.names(folder) if _NAME.fullmatch(name)]


def _read(store: Store, name: str) -> Manifest:
    try:
        return _read_file(store, "versions", name)
    except DamageError as error:
        try:
            copy = _read_file(store, COPIES, name)
        except DamageError as other:
            fault = error if name in store.names("versions") else other
            raise DamageError(f"{fault}; restore it from a backup, or delete it to give that version up") from None
        _warn_once(f"{error}, so its copy is read. The next build restores it.")
        return copy


@cache
def _warn_once(message: str) -> None:
    logging.getLogger(__name__).warning(message)


def _read_file(store: Store, folder: str, name: str) -> Manifest:
    place = store.locate(f"{folder}/{name}")
    try:
        content = store.read(f"{folder}/{name}")
        header = msgspec.json.decode(content, type=_ManifestHeader)
        if header.format > FORMAT:
            # A changed digit can look like a later format.
            decode_checked(content, _ManifestHeader)
            raise DatasetError(
                f"{place} is in format {header.format}, and this release reads up to {FORMAT}; upgrade hopweave"
            )
        manifest = decode_checked(content, Manifest)
        # With no checksum, the id still covers the digest of every table.
        is_whole = header.checksum or manifest.id == version_id(manifest.domains, manifest.failures)
        if not is_whole or _name_of(manifest) != name:
            raise ValueError("it does not match its name")
        return manifest
    except FileNotFoundError:
        raise DamageError(f"{place} is missing") from None
    except (msgspec.DecodeError, ValueError) as error:
        raise DamageError(f"{place} is damaged ({error})") from None
