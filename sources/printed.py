"""This module gives the words of a text as they are printed."""

import re
import unicodedata

_UNPRINTED = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f]")
"""A terminal's colour codes, and control characters."""
_JOINERS = "\u200c\u200d"
"""They have no width, but change the shapes of the letters around them."""
_MEANT = ("<super>", "<sub>", "<fraction>", "<square>")
"""Forms whose plain spelling is another value: 10⁶ is not 106, nor is 1½ eleven halves."""


def printed(text: str) -> str:
    """Returns words with single spaces, less soft hyphens, marks of direction and all else that takes no room."""
    if not text.isascii():
        seen = (each for each in text if each in _JOINERS or unicodedata.category(each) != "Cf")
        text = unicodedata.normalize("NFC", "".join(map(_plain, seen)))
    return " ".join(_UNPRINTED.sub(" ", text).split())


def _plain(character: str) -> str:
    is_meant = unicodedata.decomposition(character).startswith(_MEANT)
    return character if is_meant else unicodedata.normalize("NFKC", character)
