"""This module opens zip, tar and gzip files in memory, within limits. It never writes a member to disk."""

import gzip
import posixpath
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from io import BytesIO
from typing import IO

from hopweave.errors import ItemError
from hopweave.sources.base import SourceFile
from hopweave.sources.papers.files import HEAD_BYTES, read_head, suffix_of

MAX_UNPACKED_BYTES = 256 * 2**20
MAX_MEMBERS = 5_000
_ZIP, _GZIP = b"PK\x03\x04", b"\x1f\x8b"
_PEEK_BYTES = 2**18
# zipfile raises RuntimeError for a member that is encrypted, and ValueError for a name that is damaged.
_FAULTS = (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError, ValueError)


def is_archive(name: str, file: SourceFile) -> bool:
    # arXiv names its downloads by their ids alone, which look as if they had a suffix.
    suffix = suffix_of(name)
    if suffix not in ("", ".zip", ".tar", ".gz", ".tgz") and not suffix[1].isdigit():
        return False
    head = read_head(file)
    return head.startswith((_ZIP, _GZIP)) or _is_tar(head)


def peek(file: SourceFile) -> list[str] | None:
    """Returns the names of all members, or None if they cannot be told without unpacking."""
    head = read_head(file, _PEEK_BYTES)
    with suppress(*_FAULTS):
        if head.startswith(_ZIP):
            with file.open() as stream, zipfile.ZipFile(stream) as archive:
                return archive.namelist()
        if head.startswith(_GZIP):
            head = zlib.decompressobj(wbits=31).decompress(head, _PEEK_BYTES)
        if not _is_tar(head):
            return [_single_name(head)]
        if len(head) < _PEEK_BYTES:
            with tarfile.open(fileobj=BytesIO(head), mode="r:") as tar:
                return tar.getnames()
    return None


def unpack(name: str, file: SourceFile) -> dict[str, SourceFile]:
    """Returns the regular files inside, named as if the archive were a folder."""
    members: dict[str, SourceFile] = {}
    room = MAX_UNPACKED_BYTES
    try:
        for count, (inner, stream) in enumerate(_members(file)):
            content = stream.read(room + 1) if stream else b""
            room -= len(content)
            if room < 0 or count >= MAX_MEMBERS:
                raise _too_large()
            path = posixpath.normpath(inner.replace("\\", "/"))
            # A leading dot is a step up or a hidden file, such as those that macOS adds.
            if stream and not path.startswith("/") and "/." not in f"/{path}":
                members[f"{name}/{path}"] = SourceFile(f"{file.name}/{path}", partial(BytesIO, content))
    except _FAULTS as error:
        raise ItemError("broken archive", f"{file.name}: {error}") from error
    return dict(sorted(members.items()))


def _members(file: SourceFile) -> Iterator[tuple[str, IO[bytes] | None]]:
    """A folder or a link has no content, but it counts towards the limit."""
    head = read_head(file)
    with file.open() as stream:
        if head.startswith(_ZIP):
            with zipfile.ZipFile(stream) as archive:
                for entry in archive.infolist():
                    # Only these two methods are inflated a piece at a time, so only they can be stopped at the limit.
                    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                        raise zipfile.BadZipFile(f"{entry.filename} is neither stored nor deflated")
                    if entry.header_offset < 0:
                        raise zipfile.BadZipFile(f"{entry.filename} is listed before the start of the file")
                    is_file = not entry.filename.endswith("/") and not stat.S_ISLNK(entry.external_attr >> 16)
                    yield entry.filename, archive.open(entry) if is_file else None
            return
        content = (gzip.GzipFile(fileobj=stream) if head.startswith(_GZIP) else stream).read(MAX_UNPACKED_BYTES + 1)
    if len(content) > MAX_UNPACKED_BYTES:
        raise _too_large()
    if not _is_tar(content):
        yield _single_name(content), BytesIO(content)
        return
    with tarfile.open(fileobj=BytesIO(content), mode="r:") as tar:
        for member in tar:
            yield member.name, tar.extractfile(member) if member.isfile() else None


def _is_tar(head: bytes) -> bool:
    return head[257:262] == b"ustar"


def _single_name(content: bytes) -> str:
    """Returns a name for the one file in a gzip stream, by what it holds."""
    head = content[:HEAD_BYTES]
    if head.startswith(b"%PDF"):
        return "main.pdf"
    if b"<article" in head:
        return "main.xml"
    return "main.tex" if b"\\document" in head else "main"


def _too_large() -> ItemError:
    return ItemError("archive too large", f"the limits are {MAX_UNPACKED_BYTES // 2**20} MB and {MAX_MEMBERS:,} files")
