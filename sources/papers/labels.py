"""This module finds the labels of tables and figures in text, such as "Table 2", "Table 2-1" and "Fig. S1"."""

import re
from collections.abc import Container, Iterator

_KIND = r"(?P<kind>Tab(?:les?|elas?|las?|leaux?|ellen?|s?\.)|Quadros?|Fig(?:ur[ae]s?|s?\.?)|Abb(?:ildung|\.))"
_DASH = r"[\u2010-\u2013\u2212-]"
_POINT = rf"(?:\.|{_DASH})"
_ROMAN = r"(?-i:[IVX]+\b)"
# The 5 of "Table 1-5-year survival" and the 2019 of "Table 1-2019 results" belong to the caption.
_NUMBER = (
    rf"(?:(?:(?:[A-Z]|(?-i:[A-Z]{{2}})){_POINT}?)?\d+|{_ROMAN})"
    rf"(?:{_POINT}\d{{1,3}}(?!\d|%|{_DASH}[a-z]{{2}})){{0,3}}(?:(?<=\d)[a-z]\b)?"
)
LABEL = re.compile(rf"{_KIND}\s*(?P<number>{_NUMBER})", re.IGNORECASE)
_THROUGH = rf"\s*(?:{_DASH}|\bto\b|\bthrough\b)\s*"
_SPAN = re.compile(rf"(?<![^\W\d])(?:{_NUMBER})(?:{_THROUGH}(?:{_NUMBER}))?", re.IGNORECASE)
_MENTION = re.compile(
    rf"(?<!supplementary )(?<!supplemental )\b{_KIND}\s*"
    rf"(?P<numbers>(?:{_NUMBER})(?:(?:\s*(?:,? and|,|&| e| y)\s*|{_THROUGH})(?:{_NUMBER})\b)*)",
    re.IGNORECASE,
)
_RANGE = re.compile(r"(?P<stem>(?:.*?\D)??)(?P<first>\d\d?)[A-Z]?-(?P=stem)?(?P<last>\d\d?)[A-Z]?")
# A dash between a space and a digit is a minus sign.
_SEPARATOR = re.compile(r"^(?:[ .:|\u2014]|(?<! )[\u2013-]|[\u2013-](?!\d))+")

Key = tuple[bool, str]
"""Whether it is a table, and its number."""


def key_of(label: str) -> Key | None:
    match = LABEL.fullmatch(label)
    return (is_table(match["kind"]), _spelled(match["number"])) if match else None


def split_label(caption: str) -> tuple[str | None, str]:
    """Returns the label that a caption starts with, if any, and the rest."""
    match = LABEL.match(caption)
    if not match or not re.match(r"$|\s*[.:|\u2013\u2014-]| [^a-z]", caption[match.end() :]):
        return None, caption
    return match[0], _SEPARATOR.sub("", caption[match.end() :])


def is_table(kind: str) -> bool:
    return kind[0] in "TtQq"


def mentions(text: str, known: Container[Key | None] = ()) -> list[Key]:
    """Finds the tables and figures that a text names. The `known` labels tell Table 2-4 from Tables 2 to 4."""
    return [
        key
        for match in _MENTION.finditer(text)
        for span in _SPAN.findall(match["numbers"])
        for key in _keys(match["kind"], _spelled(span), known)
    ]


def _spelled(number: str) -> str:
    return re.sub(_THROUGH, "-", number, flags=re.IGNORECASE).upper()


def _keys(kind: str, span: str, known: Container[Key | None]) -> Iterator[Key]:
    table = is_table(kind)
    # A letter after the number names a panel, unless the paper has an exhibit with that letter.
    whole = span if (table, span) in known else re.sub(r"(?<=\d)[A-Z]\b", "", span)
    ends = whole.split("-")
    if (table, whole) in known or not (kind.rstrip(".").lower().endswith("s") or (table, ends[0]) in known):
        yield table, whole
    elif (run := _RANGE.fullmatch(whole)) and int(run["first"]) < int(run["last"]):
        yield from ((table, f"{run['stem']}{number}") for number in range(int(run["first"]), int(run["last"]) + 1))
    else:
        yield from ((table, number) for number in ([whole] if ends[-1].isdigit() else ends))
