"""This module puts titles, field names and plain text into the one form that every reader gives."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Sequence
from urllib.parse import unquote

from hopweave.articles import ArticleLink, ArticleParagraph

_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff"
    "\U000e0000-\U000e007f]"
)


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).split()))


def title_of(name: str) -> str:
    """Returns the title that a link, an address or a file's name stands for: "lion#Diet" and "Lion" are one."""
    title = tidy(unquote(name.partition("#")[0]).replace("_", " "))
    return title[:1].upper() + title[1:]


def normal_path(path: str) -> str:
    """Returns the path with forward slashes, and with no "./" in it."""
    return posixpath.normpath(path.replace("\\", "/"))


def field_of(name: str) -> str:
    return tidy(name.replace("_", " ")).strip(" :").lower()


def distinct(values: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, values)))


def link_to(target: str, paragraphs: Sequence[ArticleParagraph]) -> ArticleLink:
    """Makes a link that has no anchor of its own, placed where the text first names its target."""
    name = re.sub(r" \(.*\)$", "", target)
    pattern = re.compile(rf"(?<![\w-]){re.escape(name)}(?:e?s)?(?![\w-])", re.IGNORECASE)
    for index, paragraph in enumerate(paragraphs):
        if name and (found := pattern.search(paragraph.text)):
            return ArticleLink(target=target, paragraph=index, span=found.span())
    return ArticleLink(target=target)
