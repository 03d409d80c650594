"""This module computes the exact match, token F1 and item counts of one answer."""

import re
import string
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple, Self

from msgspec import Struct

from hopweave.grading import accepts, essence, items_of
from hopweave.layouts import lettered
from hopweave.records import Question

Normalisation = Literal["hopweave", "crit"]

_CHOICE_LABEL = re.compile(r"(?:^[ \t]*([A-Z])[.:]|(?<!\S)\(?([A-Z])\))[ \t]+", re.MULTILINE)
_FIRST_LINE = "\nA) "
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_ARTICLE = re.compile(r"\b(?:a|an|the)\b")


class Key(Struct, frozen=True):
    """What an answer is graded against. `items` are a set's, and `choices` are the texts of options A, B, C ..."""

    answer: str
    aliases: Sequence[str] = ()
    type: str = "text"
    items: Sequence[str] = ()
    choices: Sequence[str] = ()

    @classmethod
    def of(cls, question: Question) -> Self:
        choices = choices_in(question.question)
        return cls(question.answer, question.aliases, question.answer_type, question.answer_items, choices)

    @property
    def set_items(self) -> Sequence[str]:
        return (self.items or [self.answer]) if self.type == "set" else ()


class ItemCounts(NamedTuple):
    """The counts of one answer's items, which micro-F1 adds up over all answers."""

    true_positives: int
    false_positives: int
    false_negatives: int


def is_right(answer: str | None, key: Key, normalisation: Normalisation = "hopweave") -> bool:
    """Exact match: the whole answer must be the key's, however it is spelt. No answer is a wrong answer."""
    if answer is None:
        return False
    if normalisation == "crit":
        return _crit_tokens(answer) == _crit_key(key)
    return accepts(answer, (key.answer, *key.aliases), key.set_items, key.choices)


def token_f1(answer: str | None, key: Key, normalisation: Normalisation = "hopweave") -> float:
    """The overlap of words with the nearest form of the key."""
    if answer is None:
        return 0.0
    if normalisation == "crit":
        return _overlap(_crit_tokens(answer), _crit_key(key))
    if is_right(answer, key):
        return 1.0
    return max(_overlap(essence(answer), essence(form)) for form in (key.answer, *key.aliases))


def item_counts(answer: str | None, key: Key, normalisation: Normalisation = "hopweave") -> ItemCounts:
    """Counts an answer's right, extra and missing items. An answer that is not a set is one item."""
    wanted = items_of("; ".join(key.set_items))
    if is_right(answer, key, normalisation):
        return ItemCounts(len(wanted) or 1, 0, 0)
    if not wanted:
        return ItemCounts(0, int(bool(answer)), 1)
    given = items_of(answer or "")
    return ItemCounts(len(given & wanted), len(given - wanted), len(wanted - given))


def f1(true_positives: int, false_positives: int, false_negatives: int) -> float:
    return 2 * true_positives / (2 * true_positives + false_positives + false_negatives) if true_positives else 0.0


def choices_in(question: str) -> list[str]:
    """The options that a question lists as "A) ...", "(A) ..." or, one to a line, "A. ..."."""
    # Options that end the question, each on its line, may hold anything, even what looks like another's letter.
    lines = f"A) {question.rpartition(_FIRST_LINE)[2]}".split("\n") if _FIRST_LINE in question else []
    if len(lines) > 1 and [line[:3] for line in lines] == [f"{letter}) " for letter in lettered(lines)]:
        return [line[3:].strip(" ,;\r") for line in lines]
    labels: list[re.Match[str]] = []
    for label in _CHOICE_LABEL.finditer(question):
        letter = label[1] or label[2]
        if letter == "A":
            labels = [label]
        elif ord(letter) - ord("A") == len(labels):
            labels.append(label)
    if len(labels) < 2:
        return []
    ends = [*(label.start() for label in labels[1:]), len(question)]
    return [question[label.end() : end].split("\n")[0].strip(" ,;\r") for label, end in zip(labels, ends, strict=True)]


def _overlap(given: Sequence[str], wanted: Sequence[str]) -> float:
    shared = (Counter(given) & Counter(wanted)).total()
    return f1(shared, len(given) - shared, len(wanted) - shared)


def _crit_tokens(text: str) -> list[str]:
    return _ARTICLE.sub(" ", unicodedata.normalize("NFD", text).lower().translate(_NO_PUNCTUATION)).split()


def _crit_key(key: Key) -> list[str]:
    """Gives the words of the key as CRIT grades it: with no aliases, and cut short at a bracket."""
    return _crit_tokens(key.answer.partition("(")[0] if ")" in key.answer else key.answer)
