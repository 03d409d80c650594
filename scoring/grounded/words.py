"""This module cuts text into words, and loads the word lists that a model's steps are read with."""

import re
import tomllib
import unicodedata
from functools import lru_cache
from importlib.resources import files

Phrase = tuple[str, ...]

DATA = tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text(encoding="utf-8"))

_WORD = re.compile(
    r"""(?!\s)(
        [^\W\d_][^\W_]*(?:'t\b)? | (?<=\w)'s\b
      | (?:(?<![\w)%])-)? (?:\d+(?:,\d{3})*(?!\d)(?:\.\d+)? | (?<![\w.])\.\d+) [^\W_]*
      | \[\d+\] | [=<>+†‡§¶#] | \*+
    )""",
    re.VERBOSE,
)
_PLAIN = tuple(zip("\u2018\u2019“”\u2212\u2013", "''\"\"--", strict=True))
_BOLD = re.compile(r'\*\*(?=[^\s*"])([^*]+)\*\*')
_BULLET = re.compile(r"\s*(?:[Ss]tep\s*\d+\s*[:.)-]?|\d+[.)]\s|[*-]\s)")
_PLAIN_NAME = re.compile(r"[A-Za-z ]*|[0-9]+(?:\.[0-9]+)?")
_SUFFIX = re.compile(r"(?<=\w{3})(?:ings?|ions?|ed|ers?|ors?|es|e|(?<!s)s)$")


def split(text: str) -> tuple[list[str], list[str]]:
    """The words in lower case, and the spaces and punctuation before each."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
        for fancy, plain in _PLAIN:  # Several times as fast as str.translate.
            text = text.replace(fancy, plain)
    if "**" in text:
        text = _BOLD.sub(r"\1", text)
    if bullet := _BULLET.match(text):
        text = text[bullet.end() :]
    parts = _WORD.split(text.lower())
    words = parts[1::2]
    return [word.replace(",", "") for word in words] if "," in "".join(words) else words, parts[::2]


@lru_cache(maxsize=1 << 16)
def phrase(text: str) -> Phrase:
    """A name's words. The bracket keeps "1. Age" from being taken for a numbered step."""
    if _PLAIN_NAME.fullmatch(text):
        return tuple(text.lower().split())
    return tuple(split(f"({text}")[0])


def phrases(listed: str) -> list[Phrase]:
    """The entries of one of the vocabulary's lists."""
    return [tuple(entry.split("_")) for entry in listed.split()]


def listed(name: str) -> frozenset[str]:
    """The words of one of the vocabulary's lists."""
    return frozenset(DATA[name].split())


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """Gives the root that "advises", "adviser" and "advising" share, which need not be a word."""
    root = _SUFFIX.sub("", word).replace("iz", "is").replace("y", "i")
    return root[:-1] if len(root) > 3 and root[-1] == root[-2] else root


def is_number(word: str) -> bool:
    return word[-1].isdigit() and word[0] in "-.0123456789"


EMPTY = listed("empty")
