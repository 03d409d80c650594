"""The words of a text as they are printed."""

import re
import unicodedata

_UNPRINTED = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f]")
"""A terminal's colour codes, and control characters."""
_JOINERS = "\u200c\u200d"
"""They have no width, but change the shapes of the letters around them."""


def printed(text: str) -> str:
    """Words with single spaces, and without soft hyphens, marks of direction or anything else that takes up no room."""
    if not text.isascii():
        seen = (each for each in text if each in _JOINERS or unicodedata.category(each) != "Cf")
        text = unicodedata.normalize("NFKC", "".join(seen))
    return " ".join(_UNPRINTED.sub(" ", text).split())
