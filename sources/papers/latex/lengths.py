"""This module reads TeX's lengths."""

import re

_POINTS = {"pt": 1, "bp": 1, "px": 1, "sp": 2**-16, "mm": 2.845, "cm": 28.45, "in": 72.27, "pc": 12, "em": 10}
_POINTS |= {"ex": 4.3, "mu": 0.56}
_FACTOR = r"(?:\d{1,9}(?:\.\d{0,9})?|\.\d{1,9})"
_UNIT = "|".join(_POINTS)
_LENGTH = rf"[-+]?(?:{_FACTOR} ?(?:{_UNIT}|fil+)|{_FACTOR}?\\(?:wd\d|[a-z]*(?:width|sep|size|skip|fill))|{_FACTOR})"
GLUE = rf"{_LENGTH}(?: ?(?:plus|minus) ?{_LENGTH}){{0,2}}"
"""A length as it stands, in no braces, after a command such as \\hskip."""


def points(length: str) -> float | None:
    """Returns a length in points for a font of ten points, or a bare number, or None if it depends on the page."""
    match = re.fullmatch(rf"\s*([-+]?{_FACTOR})\s*({_UNIT})?\s*", length)
    return float(match[1]) * _POINTS.get(match[2], 1) if match else None
