"""This module handles plain English: it finds words and sentences, inflects nouns, and joins words into phrases."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pluralizer import Pluralizer

_WORD = re.compile(r"\w+")
# A full stop after an initial or a title ends no sentence.
_SENTENCE_END = re.compile(r"(?<!\b[A-Z]\.)(?<!\b(?:Dr|Mr|Ms|St)\.)(?<!\bMrs\.)(?<=[.!?])[\"”\u2019]?\s+|\n+")
# inflect would choose the article, but it takes seconds to import, in every worker.
_VOWEL = re.compile(r"[ai]|o(?!ne\b)|e(?![uw])|u(?!ni(?![dmn])|[bfrstv][aeiou]|k)|hour|heir|hon[eo][rsu]|SUV", re.I)
_MISSING_RULES = {"beanie": "beanies", "conga": "congas", "hoodie": "hoodies"}
"""The lexicons' nouns whose plurals the library cannot turn back."""


def words(text: str) -> str:
    """The text in a form in which `term(name) in words(text)` is a test for whole words."""
    return f" {' '.join(_WORD.findall(text.lower()))} "


term = lru_cache(maxsize=1 << 14)(words)


def sentences(text: str, gaps: re.Pattern[str] = _SENTENCE_END) -> Iterator[tuple[int, int]]:
    """The span of each sentence."""
    start = 0
    for gap in gaps.finditer(text):
        if gap.start() > start:
            yield start, gap.start()
        start = gap.end()
    if start < len(text):
        yield start, len(text)


def entries_in(word_list: str) -> list[str]:
    """A word list's entries, which spaces part. Within an entry, an underscore stands for a space."""
    return [entry.replace("_", " ") for entry in word_list.split()]


@lru_cache(maxsize=1 << 16)
def singular(noun: str) -> str:
    """Gives a noun phrase with its last word in the singular. One that is singular or uncountable stays as it is."""
    before, space, head = noun.rpartition(" ")
    return before + space + (singular(head) if space else _english().singular(head))


@lru_cache(maxsize=1 << 16)
def plural(noun: str) -> str:
    """Gives a noun phrase with its last word in the plural. One that is plural or uncountable stays as it is."""
    before, space, head = noun.rpartition(" ")
    return before + space + _english().plural(head)


def counted(count: int, noun: str) -> str:
    """Gives a number with its noun, as in "1 question" and "1,200 questions"."""
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def in_words(count: int) -> str:
    """Gives a small count as a word. No question counts more than eight things."""
    return ("none", "one", "two", "three", "four", "five", "six", "seven", "eight")[count]


def size_of(questions: int, visual_facts: int | None) -> str:
    """Gives the size of some data: its questions, and the distinct visual facts that they rest on, if known."""
    rows = counted(questions, "question")
    return f"{rows} on {counted(visual_facts, 'distinct visual fact')}" if visual_facts else rows


def indefinite(noun: str) -> str:
    """Puts "a" or "an" before a noun phrase."""
    return f"{'an' if _VOWEL.match(noun) else 'a'} {noun}"


def listed(items: Sequence[str], joint: str = "and") -> str:
    return f"{', '.join(items[:-1])} {joint} {items[-1]}" if len(items) > 1 else "".join(items)


@cache
def _english() -> "Pluralizer":
    """Loads the rules on first use, so that no command starts more slowly for them."""
    from pluralizer import Pluralizer

    english = Pluralizer()  # type: ignore[no-untyped-call]
    for one, many in _MISSING_RULES.items():
        english.add_irregular_rule(one, many)
    return english
