"""This module replaces an earlier export with a new one, and leaves every other file in the folder alone.

A ledger lists the files that an export wrote, with their hashes. A file that is not in it, or has changed since, is the
user's.
"""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from hopweave.errors import SettingsError
from hopweave.services.store import Store, is_local

LEDGER = ".hopweave-export.json"
_DRAFT = ".hopweave-draft"


def check_destination(to: str, source: str) -> None:
    """Raises unless a command may write in the folder `to` while it reads `source`."""
    if not is_local(to):
        raise SettingsError("--to: must be a local folder")
    if is_local(source) and Path(to).resolve().is_relative_to(Path(source).resolve()):
        raise SettingsError(f"--to: {to} is inside {source}, which is only read; choose another folder")


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """An empty folder to write in. Its files move into `folder` once all are written, so a failure costs nothing."""
    if folder.parts[:1] == ("s3:",) or (folder.exists() and not folder.is_dir()):
        raise SettingsError("--to: must be a local folder")
    folder = folder.absolute()
    earlier, is_new = _earlier_files(folder), not folder.exists()
    draft = folder / _DRAFT
    shutil.rmtree(draft, ignore_errors=True)  # Left by an export that was killed.
    draft.mkdir(parents=True)
    try:
        yield draft
        _move_in(draft, folder, earlier)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        if is_new and not any(folder.iterdir()):
            folder.rmdir()


def sha256(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _earlier_files(folder: Path) -> dict[str, str]:
    try:
        return msgspec.json.decode((folder / LEDGER).read_bytes(), type=dict[str, str])
    except FileNotFoundError:
        return {}
    except msgspec.DecodeError:
        raise SettingsError(f"--to: {folder / LEDGER} is damaged; delete that export, or use another folder") from None


def _move_in(draft: Path, folder: Path, earlier: dict[str, str]) -> None:
    store = Store(str(folder))
    ours = {name for name, hash in earlier.items() if _holds(Path(store.locate(name)), hash)}
    ledger = {}
    for file in sorted(file for file in draft.rglob("*") if file.is_file()):
        name, hash = file.relative_to(draft).as_posix(), sha256(file)
        if name in ours or not (obstacle := _in_the_way(folder / name)):
            ledger[name] = hash
        elif not _holds(obstacle, hash):  # An equal file will do, and stays the user's.
            raise SettingsError(
                f"--to: {obstacle} is not as an export left it, and would be lost; move it, or use another folder"
            )
    # In this order, the ledger covers whatever is there if the process dies.
    for name in ours:
        (folder / name).unlink()
    store.write(LEDGER, msgspec.json.encode(ledger))
    for parent in sorted({parent for name in ours for parent in Path(name).parents[:-1]}, reverse=True):
        with suppress(OSError):  # It holds files of the user's.
            (folder / parent).rmdir()
    for name in ledger:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(draft / name, folder / name)


def _in_the_way(file: Path) -> Path | None:
    """What stands where the file, or a folder that it needs, should be."""
    if file.exists() or file.is_symlink():
        return file
    nearest = next(parent for parent in file.parents if parent.exists())
    return None if nearest.is_dir() else nearest


def _holds(file: Path, hash: str) -> bool:
    return file.is_file() and sha256(file) == hash
