"""This module decides whether a reply goes on to doubt or take back an answer that it has given."""

import re

from hopweave.replies.marks import AnswerMark
from hopweave.replies.markup import without_markup, without_tokens
from hopweave.replies.wording import GUESSING, UNASSERTED, without_explanation

_NEW_SENTENCE = r"(?:[.!?\u2014] |\u2014|\n|, (?=(?:no,? )?wait))[*_ (]{0,4}(?:(?:but|oh|hmm+|sorry|no),? )?"
_SECOND_THOUGHT = re.compile(
    rf"""
    (?-x:{_NEW_SENTENCE})
    (?: (?: wait(?=[ ]?[-,.!:\u2014\u2026]|[ ](?-i:no|a[ ][a-z]+|that|but|let|actually|I|the|it)\b)
          | hmm+(?=,?[ ](?:but|maybe|[^.\n]{{0,30}}(?:not|n['\u2019]t))\b)
          | scratch[ ]that | on[ ]second[ ]thought | oops | my[ ]mistake
          | I[ ](?:made[ ]an?[ ](?:mistake|error) | was[ ]wrong | take[ ](?:that|it)[ ]back | meant | misread) )\b
      | correction:
      | (?P<nearby> actually\b | (?P<no> no(?:,|[.!]\s+(?!\d)) )
          | (?:that|this)(?:[ ]is|['\u2019]s)[ ](?:wrong|incorrect|not[ ](?:right|correct)) ) )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_MUSING = re.compile(
    rf"{_NEW_SENTENCE}(?:hmm|wait,|actually\b|let(?: me|'s) (?:\w+[ -])?"
    r"(?:check|verify|confirm|make sure|think|look|see|examine|count|try|re(?!cap|state)))",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!?]\s|\n")
_CONFIRMATION = re.compile(r"(?:\W*\b(?:yes|that|it|is|s|correct|right|confirmed)\b)+[.!]", re.IGNORECASE)
_GUESS_BEFORE = re.compile(r"\b(?:or|alternatively|maybe|perhaps|possibly|(?:could|might|may) be)[ ,*_$\\(]*\Z", re.I)
_DOUBT_AFTER = re.compile(
    rf"""
      [ ,.*_$\\()]* (?: or | alternatively | is[ ](?:wrong|incorrect|not) )\b
    | [\s,.*_$\\()]* (?: or | alternatively | alternative[ ]answer:\** ),?
      (?: (?:[ ][^\s.]+){{1,4}} \.?[ ]* $ | [^.\n]* \b(?-x:{GUESSING})\b )
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)


def is_a_guess(said: str, mark: AnswerMark) -> bool:
    """Whether the words on either side make the answer one of several."""
    before = said[max(0, mark.start - 40) : mark.start]
    return bool(_GUESS_BEFORE.search(before) or _DOUBT_AFTER.match(said, mark.end))


def is_taken_back(said: str, mark: AnswerMark) -> bool:
    """Whether second thoughts follow, and do not come back to the answer.

    They are also the only sign of thinking whose opening mark was in the prompt.
    """
    written = mark.written.strip(" *_")
    rest = (written + without_tokens(said[mark.end :])).rstrip()
    if (rest[-1:].isalnum() or rest.endswith(",")) and _MUSING.search(rest):
        return True
    is_no = written.lower().startswith(("no", "false"))
    # Further on, "Actually" and "No," are about the explanation, and not about the answer.
    next_sentence = len(rest) - len(rest[len(written) :].lstrip(" \r\n.!*_$\\)]"))
    doubts = [
        found
        for found in _SECOND_THOUGHT.finditer(rest)
        if not (found["no"] and is_no) and not (found["nearby"] and found.start() > next_sentence)
    ]
    return bool(doubts) and not _confirms(rest[doubts[-1].end() :], written)


def _confirms(thoughts: str, written: str) -> bool:
    """Whether second thoughts end on the same answer, or with a word of agreement."""
    last = without_markup(_SENTENCE_END.split(thoughts)[-1])
    if not last.endswith((".", "!")) or UNASSERTED.search(last):
        return False
    answer = without_explanation(without_markup(written)).rstrip(".").lower()
    if last.rstrip(".!").lower().endswith(f" {answer}"):
        return True
    return answer not in ("no", "false") and _CONFIRMATION.fullmatch(last) is not None
