"""This module decides whether an answer is right.

The proof, the judges, the review and the metrics all compare answers with these functions, so that none takes for a
decoy what another would accept. Exported tasks carry this file, so it needs only the standard library and
the files that they carry with it.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from hopweave.numerals import NUMBER, as_typed, decimal_of, in_digits, number_in
from hopweave.replies.markup import without_latex
from hopweave.replies.parser import parse_reply
from hopweave.replies.wording import amounts_in, is_evasive, is_short

Essence = tuple[str, ...]

_ACCENT = re.compile("[\u0300-\u036f]")
_KEYBOARD = str.maketrans({"·": ".", "≤": "<=", "≥": ">="})
_TOKEN = re.compile(
    rf"""
      {NUMBER}
    | per[ ]cent\b | (?:[^\W\d_]|[\u0900-\u0eff\u3099\u309a])+                         # some scripts' vowels are marks
    | [<>]=? | [+%$€£°]                                                                # <0.01 is not 0.01
    """,
    re.VERBOSE,
)
_BETWEEN_ITEMS = re.compile(r"(?<!\d),|,(?!\d)|[;&]|\band\b", re.IGNORECASE)
_LABEL = re.compile(r"(?:(?:option|choice)\s+)?[(\[]?([a-z])(?:[)\].:]+\s*(.*))?", re.IGNORECASE)
_LETTER_AND_WORDS = (
    re.compile(r"(?:(?i:option|choice) )?(?P<letter>[A-Z])(?:,| [-\u2013\u2014](?= )| (?=\())\s*(?P<words>.+)"),
    re.compile(r"(?P<words>.+) \((?:(?i:option|choice) )?(?P<letter>[A-Z])\)"),
)
_VERDICT_ENDS = re.compile(r"[,.;:!]")

_ARTICLES = ("a", "an", "the")
_UNITS = {
    spelling + plural: unit
    for unit, *spellings in (
        ("%", "percent", "per cent"),
        ("$", "dollar", "usd"),
        ("€", "euro", "eur"),
        ("£", "gbp"),
        ("°", "degree"),
        *((f"{short}m", f"{long}metre", f"{long}meter") for short, long in (("", ""), ("k", "kilo"), ("c", "centi"))),
        ("mm", "millimetre", "millimeter"),
        *((f"{short}g", f"{long}gram") for short, long in (("", ""), ("k", "kilo"), ("m", "milli"))),
        ("l", "litre", "liter"),
        ("ml", "millilitre", "milliliter"),
        ("ms", "millisecond"),
        ("sec", "second"),
        ("min", "minute"),
        ("h", "hour", "hr"),
        ("day",),
        ("week",),
        ("month",),
        ("year", "yr"),
    )
    for spelling in (unit, *spellings)
    for plural in ("", "s")
    if spelling + plural == unit or not plural or len(spelling) > 1
}
_TRUTHS = {"yes": True, "true": True, "no": False, "false": False}
_VERDICTS = _TRUTHS | {"correct": True, "incorrect": False}


def answer_in(
    reply: str, key: Mapping[str, Any] | None = None, *, pattern: str | None = None, cut_off: bool = False
) -> str:
    """The answer as `hopweave score` reads it, or an empty text."""
    parsed = parse_reply(reply, bare=True, pattern=pattern, cut_off=cut_off)
    return answer_to_grade(parsed.answer, parsed.verbatim, *_accepted(key) if key else ()) or ""


def is_right(reply: str, key: Mapping[str, Any], *, pattern: str | None = None, cut_off: bool = False) -> bool:
    return accepts(answer_in(reply, key, pattern=pattern, cut_off=cut_off), *_accepted(key))


def _accepted(key: Mapping[str, Any]) -> tuple[Sequence[str], Sequence[str], Sequence[str]]:
    items = key["answer_items"] if key["answer_type"] == "set" else ()
    return (key["answer"], *key["aliases"]), items, key.get("choices", ())


def answer_to_grade(
    answer: str | None,
    verbatim: str | None,
    forms: Sequence[str] = (),
    items: Sequence[str] = (),
    choices: Sequence[str] = (),
) -> str | None:
    """Gives the answer to be graded, or None if it is a hedge or a negation.

    What looks like one, or like an explanation, may be the reference's own wording, as in "Not to Be Reproduced". So
    the whole of what was written is taken if it is right, or if the reference is a sentence.
    """
    if answer and forms and (amount := _amount_for(answer, forms[0])) and not accepts(answer, forms, items, choices):
        return amount
    if verbatim is None and not (answer and is_evasive(answer)):
        return answer
    given = [text for text in (verbatim, answer) if text]
    if right := [text for text in given if accepts(text, forms, items, choices)]:
        return right[0]
    if given and forms and not is_short(forms[0]):
        return given[0]
    return None if answer is None or is_evasive(answer) else answer


def _amount_for(answer: str, form: str) -> str | None:
    """Takes the 3 from "3 dogs" if the reference is that number alone, and the answer has no second number."""
    wanted = essence(form)
    if len(wanted) != 1 or not _is_number(wanted[0]) or not (amounts := amounts_in(answer)):
        return None
    after = essence(answer.partition("(")[0])
    if sum(map(_is_number, after)) == 1 and wanted[0] in after and all(_same(amount, form) for amount in amounts):
        return amounts[0]
    return None


def accepts(given: str, forms: Sequence[str], items: Sequence[str] = (), choices: Sequence[str] = ()) -> bool:
    """Tells whether an answer is one of the `forms`, has all the `items` of a set, or picks the right choice."""
    if not given.strip():
        return False
    if items and items_of(given) == items_of("; ".join(items)):
        return True
    if (
        choices
        and (right := _choice(forms[0], choices)) is not None
        and (chosen := _choice(given, choices)) is not None
    ):
        return chosen == right
    return any(_same(given, form) for form in forms)


def items_of(text: str) -> set[Essence]:
    return {essence(item) for item in _BETWEEN_ITEMS.split(text) if item.strip(" .")}


@lru_cache(maxsize=1 << 14)
def essence(text: str) -> Essence:
    """Normalises a text to words with no case, accents, punctuation or articles, and one spelling per number."""
    plain = unicodedata.normalize("NFKD", _typed(text)).casefold().translate(_KEYBOARD)
    tokens: list[str] = []
    for found in _TOKEN.finditer(in_digits(_ACCENT.sub("", plain))):
        word = number_in(found) or found[0]
        tokens.append(_UNITS.get(word, word) if tokens and _is_number(tokens[-1]) else word)
    # The last word is never an article, as in "Group A", and a table's cell may be a tick.
    return (*(word for word in tokens[:-1] if word not in _ARTICLES), *tokens[-1:]) or tuple(plain.split())


def _typed(text: str) -> str:
    return as_typed(without_latex(text))


def _is_number(token: str) -> bool:
    return token[-1].isdigit()


def _same(given: str, form: str) -> bool:
    ours, theirs = essence(given), essence(form)
    if ours == theirs:
        return True
    if len(theirs) == 1 and theirs[0] in _TRUTHS:
        # "Yes, it is" is a yes. "Yes or no" and "no one" are neither.
        opening = essence(_VERDICT_ENDS.split(given, maxsplit=1)[0])
        said = {_VERDICTS[word] for word in ours if word in _VERDICTS}
        return len(opening) == 1 and opening[0] in _VERDICTS and said == {_TRUTHS[theirs[0]]}
    if (one := _quantity(ours)) and (other := _quantity(theirs)):
        return one[0] == other[0] and (one[1] == other[1] or not one[1] or not other[1])
    # A fraction may stand for a decimal, but not for another fraction: 12/24 in a table is a count.
    return any((decimal_of(_typed(text)),) == lone for text, lone in ((given, theirs), (form, ours)) if len(lone) == 1)


def _quantity(tokens: Essence) -> tuple[str, str] | None:
    """A lone number, and its unit if it has one."""
    if tokens and tokens[0] in ("$", "€", "£"):
        tokens = tokens[::-1]
    if len(tokens) == 1 or (len(tokens) == 2 and tokens[1] in _UNITS):
        return (tokens[0], "".join(tokens[1:])) if _is_number(tokens[0]) else None
    return None


def _choice(text: str, choices: Sequence[str]) -> int | None:
    """Which choice is meant by "B", "(B)", "B) a cat" or "a cat". A letter with another's words means none."""
    if label := _LABEL.fullmatch(text.strip(" *")):
        index = ord(label[1].lower()[0]) - ord("a")
        if index < len(choices) and (not label[2] or _same(label[2], choices[index])):
            return index
    for pattern in _LETTER_AND_WORDS:
        both = pattern.fullmatch(text.strip(" *."))
        if both and (index := ord(both["letter"]) - ord("A")) < len(choices) and _same(both["words"], choices[index]):
            return index
    named = [index for index, choice in enumerate(choices) if essence(text) == essence(choice)]
    named = named or [index for index, choice in enumerate(choices) if _same(text, choice)]
    return named[0] if len(named) == 1 else None
