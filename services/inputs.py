"""This module finds a source's files, locally or on S3, without reading them."""

import glob
import os
import posixpath
import re
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO

from msgspec import Struct

from hopweave.errors import SourceChangedError, SourceError
from hopweave.services.store import filesystem, is_local

# A leading dot, a control character, or a byte that is not UTF-8, which Python spells as half of a surrogate pair.
_HIDDEN = re.compile(r"(^|/)\.|[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class InputFile(Struct, frozen=True):
    """A file of the user's. `stamp` is its modification time or ETag: it changes when the content does."""

    location: str
    size: int
    stamp: str
    link_to: str | None = None

    def open(self) -> BinaryIO:
        """Opens the file, and raises if it has gone or changed size, since a job's key rests on the listing."""
        advice = "during the build; build again once the source is at rest"
        try:
            stream: BinaryIO = filesystem(self.location).open(self.location, "rb")
        except (FileNotFoundError, NotADirectoryError):
            raise SourceChangedError(f"{self.location} was moved or removed {advice}") from None
        if stream.seek(0, os.SEEK_END) != self.size:
            stream.close()
            raise SourceChangedError(f"{self.location} was changed {advice}")
        stream.seek(0)
        return stream


def is_folder(location: str) -> bool:
    return bool(filesystem(location).isdir(location))


def check_media(media: str) -> None:
    if filesystem(media).isfile(media):
        raise SourceError(f"{media}: is a file; set `media` in [[sources]] to its folder, and unpack any archive first")
    if not is_folder(media):
        raise SourceError(f"{media}: no such folder; check `media` in [[sources]]")


def lies_in(location: str, folder: str) -> bool:
    """Whether a location that holds no links is inside a folder, which may itself be a link."""
    root = Path(folder).resolve().as_posix() if is_local(folder) else folder
    return location.startswith(f"{root.rstrip('/')}/")


def parent_of(location: str) -> str:
    return str(Path(location).parent) if is_local(location) else location.rpartition("/")[0]


def match_files(location: str) -> list[InputFile]:
    """The file at a location, the files directly in a folder, or those that match a glob, sorted."""
    files = filesystem(location)
    if files.isfile(location):
        found = [_describe(files.info(location), location)]
    elif files.isdir(location):
        found = list(files_under(location, depth=1).values())
    else:
        found = [_describe(details, location) for details in files.glob(_pattern(location), detail=True).values()]
    return sorted(filter(None, found), key=lambda file: file.location)


def files_under(folder: str, depth: int | None = None) -> dict[str, InputFile]:
    """A folder's files by their paths within it, sorted. Hidden ones are left out, and linked folders not entered."""
    root = Path(folder).resolve().as_posix() if is_local(folder) else folder.removeprefix("s3://")
    listing = filesystem(folder).find(root, maxdepth=depth, detail=True)
    named = {path.removeprefix(root).lstrip("/"): details for path, details in sorted(listing.items())}
    return {name: file for name, details in named.items() if _is_visible(name) and (file := _describe(details, folder))}


def files_at(location: str) -> tuple[str, list[tuple[str, InputFile]]]:
    """The folder that a folder, file or glob starts from, and all the visible files meant, by their paths within it."""
    if is_folder(location):
        return location, list(files_under(location).items())
    root, matches = location, match_files(location)
    while matches and not is_folder(root):
        root = parent_of(root)
    named = ((posixpath.relpath(file.location, root), file) for file in matches)
    return root, [(name, file) for name, file in named if _is_visible(name)]


def _is_visible(name: str) -> bool:
    return not _HIDDEN.search(name)


def _describe(details: dict[str, Any], origin: str) -> InputFile | None:
    """Describes a listed file, or the file that a link leads to. Anything that is no regular file gives None."""
    if not is_local(origin):
        stamp = details.get("ETag") or details.get("LastModified")
        return InputFile(f"s3://{details['name']}", details["size"], str(stamp)) if details["type"] == "file" else None
    if details["type"] == "file" and not details["islink"]:
        return InputFile(details["name"], details["size"], str(details["mtime"]))
    link = Path(details["name"])
    if not link.is_file():
        return None
    target = link.stat()
    return InputFile(details["name"], target.st_size, str(target.st_mtime), link_to=link.resolve().as_posix())


def _pattern(location: str) -> str:
    """Escapes the folders that exist, so that a project in "photos [2024]" can still use a glob."""
    if is_local(location):
        for folder in Path(location).parents:
            if folder.is_dir():
                return str(PurePosixPath(glob.escape(folder.as_posix()), Path(location).relative_to(folder).as_posix()))
    return location
