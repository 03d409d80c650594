"""This module tells a cell's footnote marks from its exponents."""

import re

from hopweave.sources.papers.text import MARK, RAISED, SYMBOLS, plain

_SIGNS = re.compile(rf"[{SYMBOLS}, ]+")
_LETTERS = re.compile(r"[a-zA-Z](, ?[a-zA-Z])*")
_GROUP_LETTERS = re.compile(r"(?!st|nd|rd|th)([a-z]{2,4}|[A-Z]{2,4}|n\.s\.)")
_DIGITS = re.compile(r"\d\d?(, ?\d\d?)*")
_TRAILING_SIGNS = re.compile(rf"(?<=[^\s{SYMBOLS}]) ?([*†‡§¶]+)(?=$| ?[(\[±])")
_WORD = re.compile(r"(?<![/\w])(?!met(er|re)|inch|mile|pixel)[^\W\d]{4,}$")
_ENDS_IN_NUMBER = re.compile(r"\d[%)\]]? ?$")
# What takes an exponent: ten, a variable, or a short unit such as cm, mL or mol.
_TAKES_EXPONENT = re.compile(r"((?<![\d.,])(10|2)|(?<![^\W\d])([^\W\d]|[kcdmnµμ][mLlgs]|ft|in|mol|min|[Cc]hi))$")


def split_marks(text: str, legend: str) -> tuple[str, list[str]]:
    """Returns a cell's plain text and its marks. `legend` is the caption and notes, which explain the marks."""
    marks = [part for mark in MARK.findall(text) for part in _parts(mark)]
    explained = {*RAISED.findall(legend), *MARK.findall(legend), *re.findall(r"^(\w)[\s.):]", legend, re.MULTILINE)}
    text = MARK.sub("", text)

    def lift(match: re.Match[str]) -> str:
        if not _is_mark(match[1], plain(text[: match.start()]), explained):
            return match[0]
        marks.extend(_parts(match[1]))
        return ""

    shown = plain(RAISED.sub(lift, text))
    # Signs are often typed on the line. After a word they may belong to a name, as in the A* search.
    signs = _TRAILING_SIGNS.search(shown)
    if signs and (_ENDS_IN_NUMBER.search(shown[: signs.start()]) or signs[1] in legend):
        marks.append(signs[1])
        shown = shown[: signs.start()] + shown[signs.end() :]
    return shown, marks


def _is_mark(sign: str, before: str, explained: set[str]) -> bool:
    if _SIGNS.fullmatch(sign):
        return bool(before) or sign in explained
    is_explained = explained.issuperset(_parts(sign))
    if _DIGITS.fullmatch(sign):
        return bool(_WORD.search(before) or (is_explained and before)) and not _TAKES_EXPONENT.search(before)
    after_number = bool(_ENDS_IN_NUMBER.search(before.rstrip(SYMBOLS)))
    if _LETTERS.fullmatch(sign):
        return is_explained or (not _TAKES_EXPONENT.search(before) and (after_number or before[-1:].isalpha()))
    return after_number and bool(_GROUP_LETTERS.fullmatch(sign) or re.fullmatch(r"\(\w\w?\)", sign))


def _parts(mark: str) -> list[str]:
    return mark.replace(",", " ").split()
