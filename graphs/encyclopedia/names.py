"""This module normalises names, so that two spellings of one name compare equal."""

import re
import unicodedata
from functools import lru_cache

_WORD = re.compile(r"[^\W_]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_GLOSS = re.compile(r"\s*\([^()]*\)$")
_COURTESIES = ("the ", "sir ", "dame ")


@lru_cache(maxsize=1 << 16)
def key(name: str) -> str:
    """The name without its case, accents, punctuation or a leading "The" or "Sir"."""
    plain = " ".join(_WORD.findall(_ACCENT.sub("", unicodedata.normalize("NFKD", name.casefold()))))
    for courtesy in _COURTESIES:
        plain = plain.removeprefix(courtesy)
    return plain or name


def bare(name: str) -> str:
    """The name without a gloss in brackets at its end."""
    return _GLOSS.sub("", name) or name


def tidy(text: str) -> str:
    """Collapses spaces, and restores the commas that some exports write at full width inside a name."""
    return " ".join(text.replace("\uff0c", ",").split())
