"""The folder or S3 prefix that holds a dataset."""

import os
import uuid
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath

import fsspec

from hopweave.errors import DatasetError, SettingsError
from hopweave.hashing import digest_bytes
from hopweave.sections import check_location
from hopweave.services.outages import explained

_CHECKSUM_SETTINGS = ("request_checksum_calculation", "response_checksum_validation")


def filesystem(location: str) -> fsspec.AbstractFileSystem:
    """The file system of a local path or an s3:// URL."""
    if is_local(location):
        return fsspec.filesystem("file")
    # Of the AWS clients, only Python's ignores AWS_REGION.
    client = {"region_name": region} if (region := os.environ.get("AWS_REGION")) else {}
    # Google Cloud Storage and other stores refuse the checksums that AWS's clients add by default.
    config = {name: os.environ.get(f"AWS_{name.upper()}", "when_required") for name in _CHECKSUM_SETTINGS}
    # A cached listing would miss what other workers have written.
    return fsspec.filesystem("s3", use_listings_cache=False, client_kwargs=client, config_kwargs=config)


def is_local(location: str) -> bool:
    return not location.startswith("s3://")


class Store:
    """Whole files under one root. A reader sees all of a file or none of it. A failure is a `StoreError`."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._files = filesystem(root)

    def locate(self, path: str) -> str:
        """The full path or URL of a file. Paths also come from datasets that others made, so they are checked."""
        # Windows' rules are the stricter: both kinds of slash, and drives.
        parsed = PureWindowsPath(path)
        if parsed.anchor or ".." in parsed.parts:
            raise DatasetError(f"{self.root}: the path {path} leads outside the dataset")
        return f"{self.root.rstrip('/')}/{path}"

    def read(self, path: str) -> bytes:
        with explained(self.root, "read"):
            content: bytes = self._files.cat_file(self.locate(path))
        return content

    def read_range(self, path: str, start: int, end: int) -> bytes:
        with explained(self.root, "read"):
            content: bytes = self._files.cat_file(self.locate(path), start=start, end=end)
        return content

    def delete(self, path: str) -> None:
        with suppress(FileNotFoundError), explained(self.root, "changed"):
            self._files.rm_file(self.locate(path))

    def write(self, path: str, content: bytes) -> None:
        with explained(self.root, "written"):
            if is_local(self.root):
                _write_atomically(Path(self.locate(path)), content)
            else:
                self._files.pipe_file(self.locate(path), content)

    def write_media(self, content: bytes, suffix: str) -> str:
        """Stores a file once, however often it arrives, and gives its path."""
        path = f"media/{digest_bytes(content)}{suffix}"
        if not self.holds({path: len(content)}):
            self.write(path, content)
        return path

    def holds(self, sizes: Mapping[str, int]) -> bool:
        """Whether these files are all there, each at its full size. It costs no download."""
        try:
            with explained(self.root, "read"):
                return list(self._files.sizes([self.locate(path) for path in sizes])) == list(sizes.values())
        except FileNotFoundError:
            return False

    def names(self, folder: str) -> list[str]:
        """The names in a folder, sorted. A folder that does not exist is empty."""
        try:
            with explained(self.root, "read"):
                return sorted(PurePosixPath(path).name for path in self._files.ls(self.locate(folder), detail=False))
        except FileNotFoundError:
            return []

    def sizes(self, folder: str) -> dict[str, int]:
        """The size of each file in a folder, by name."""
        try:
            with explained(self.root, "read"):
                files = self._files.ls(self.locate(folder), detail=True)
        except FileNotFoundError:
            return {}
        return {PurePosixPath(file["name"]).name: file["size"] for file in files}

    def files_under(self, folder: str) -> dict[str, int]:
        """The size of each file in a folder and its subfolders, by path."""
        with explained(self.root, "read"):
            found = self._files.find(self.locate(folder), detail=True)
        start = len(self._files._strip_protocol(self.locate(folder)))
        return {folder + path[start:]: file["size"] for path, file in found.items() if file["type"] == "file"}


def open_store(out: str | os.PathLike[str]) -> Store:
    """The store at a location that a user gave."""
    try:
        return Store(check_location(os.fspath(out)))
    except ValueError as error:
        raise SettingsError(f"the dataset's location {error}") from None


def _write_atomically(target: Path, content: bytes) -> None:
    """Gives a local file what S3 gives every object."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.write_bytes(content)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
