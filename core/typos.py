"""This module names the slips that make a JSON or TOML file invalid, for which parsers give only a position."""

import re
import unicodedata

_SLIPS = {
    r"```": "a Markdown code fence",
    r"//|/\*|#": "a comment",
    r"-?(?:NaN|Infinity)": "NaN or Infinity in place of a number",
    r",\s*[\]}]": "a comma before a closing bracket",
}


def slip_at(text: str, position: int) -> str | None:
    """What stands where a parser stopped, if it is a usual slip."""
    before = text[:position].rstrip()
    rest = "," * (before.endswith(",") and text.startswith(("]", "}"), position)) + text[position : position + 200]
    if rest and not rest[0].isascii() and not rest[0].isalnum():
        return f"the character {unicodedata.name(rest[0], ascii(rest[0]))}"
    return next((name for pattern, name in _SLIPS.items() if re.match(pattern, rest)), None)
