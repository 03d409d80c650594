"""This module finds an article's pictures among the source's files, and tells them from icons."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import unquote

from msgspec.structs import replace

from hopweave.articles import ArticleImage
from hopweave.callbacks import Save
from hopweave.errors import ItemError
from hopweave.hashing import digest_bytes
from hopweave.sources.base import SourceFile
from hopweave.sources.encyclopedia.text import distinct, normal_path, tidy
from hopweave.sources.pictures import MAX_PHOTO_BYTES, decode

SMALLEST_SIDE = 64
SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".gif", ".bmp")
# Wikipedia draws its icons, flags, logos and maps as SVG. The word alone would lose the painted icons of a museum.
ICON = re.compile(r"\.svg(\.png)?$|(^|[ _-])(icon|logo|button|signature)\.(png|gif)$", re.IGNORECASE)
_OUTSIDE = re.compile(r"^(/|\.\./|[a-z][a-z0-9+.-]*:/)", re.IGNORECASE)


class PictureFiles:
    """This finds a picture by its path, and failing that by its name as MediaWiki compares names."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = set(names)
        self._by_path: dict[str, list[str]] = defaultdict(list)
        self._by_key: dict[str, list[str]] = defaultdict(list)
        for name in sorted(self._names, key=lambda name: (len(name), name)):
            self._by_path[_path_key(name)].append(name)
            if name.lower().endswith(SUFFIXES):
                self._by_key[file_key(posixpath.basename(name))].append(name)

    def find(self, name: str) -> str:
        """A name is only compared with those of the source's files, so no spelling of it can lead outside."""
        if ICON.search(name):
            raise ItemError("icon", "its name is that of an icon, a logo or a drawing in SVG")
        path = normal_path(name.strip())
        for candidate in (path, *(path + suffix for suffix in SUFFIXES)):
            if candidate in self._names:
                return candidate
            if found := self._by_path.get(_path_key(candidate)):
                spellings = tidy(candidate), tidy(unquote(candidate))
                return _only([each for each in found if tidy(each) in spellings] or found)
        if _OUTSIDE.match(path):
            raise ItemError("picture outside the source", "put it beside `path` or in `media`; nothing is downloaded")
        if "/" not in path and (found := self._by_key.get(file_key(path))):
            # A browser saves a copy of a picture with each page, and a wiki has one file of each name.
            rivals = (each for each in found if _is_namesake(each, found[0]) and "_files/" not in each)
            return _only(distinct([found[0], *rivals]))
        raise ItemError("missing picture", "no such file is beside `path` or in `media`")


def _path_key(path: str) -> str:
    """Returns one key for a path, whether a web page, a wiki, macOS or Windows spells it."""
    return tidy(normal_path(unquote(path)).replace("_", " ")).casefold()


def _is_namesake(one: str, other: str) -> bool:
    """Says whether two files have one name and one depth. A deeper one may be the same file by another path."""
    return one.count("/") == other.count("/") and posixpath.basename(one) == posixpath.basename(other)


def _only(names: list[str]) -> str:
    if len(names) > 1:
        raise ItemError("ambiguous picture", f'it may be "{names[0]}" or "{names[1]}"; give its exact path')
    return names[0]


def file_key(name: str) -> str:
    """Returns a key that a file and its thumbnails share."""
    key = re.sub(r"^\d+px-", "", tidy(unquote(name).replace("_", " ")))
    return key[:1].upper() + key[1:]


def store_picture(picture: ArticleImage, file: SourceFile, save: Save) -> ArticleImage:
    with file.open() as stream:
        loaded = decode(stream.read(MAX_PHOTO_BYTES + 1))
    width, height = loaded.size
    if min(width, height) < SMALLEST_SIDE:
        raise ItemError("icon", f"it is {width}x{height}, and a picture needs {SMALLEST_SIDE} pixels each way")
    path = save(loaded.content, loaded.suffix)
    return replace(picture, id=digest_bytes(loaded.content), path=path, width=width, height=height)
