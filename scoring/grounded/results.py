"""This module decides whether a sentence arrives at an answer, and does not merely hold its words."""

from hopweave.scoring.grounded.marks import Sentence
from hopweave.scoring.grounded.words import DATA, Phrase, is_number, listed, phrases

_NAMING, _MEASURING = listed("naming"), listed("measuring")
_YIELDING = frozenset(phrases(DATA["yielding"]))


def gives(sentence: Sentence, answer: Phrase) -> bool:
    """Tells whether a sentence gives the answer. The 1 of "image 1" or "2 and 1 differ by 3" is not the answer 1."""
    words, size = sentence.words, len(answer)
    places = [at for at in range(sentence.start, sentence.end) if tuple(words[at : at + size]) == answer]
    if not (places and answer and is_number(answer[0])):
        return bool(places)
    taken = {*sentence.pointers}
    taken.update(at for one in sentence.mentions if one.end - one.start > size for at in range(one.start, one.end))
    numbers = [at for at in range(sentence.start, sentence.end) if at not in taken and _is_amount(words, at)]
    results = [at for at in numbers if _is_result(words, at)]
    return not set(places).isdisjoint(results or numbers)


def _is_amount(words: list[str], at: int) -> bool:
    """Whether a word is a number other than a row's, or the whole in "1 of the 2"."""
    is_whole = words[at - 2 : at] in (["of", "the"], ["out", "of"], ["of", "these"])
    return is_number(words[at]) and words[at - 1] not in _NAMING and not is_whole


def _is_result(words: list[str], at: int) -> bool:
    return (words[at - 1],) in _YIELDING or (words[at - 2], words[at - 1]) in _YIELDING or words[at + 1] in _MEASURING
