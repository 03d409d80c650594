"""This module finds where a reply offers an answer: after a label or a phrase, or in a box or in tags."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import takewhile
from typing import Literal, NamedTuple

from hopweave.replies.markup import without_markup, without_tokens
from hopweave.replies.objects import OBJECT_START

_MOST_MARKS = 16
"""Only so many are read, from the end, so that the time stays in proportion to a reply's length."""
_REACH = 80
_OPENING = re.compile(
    r"""
    (?=[aA\\<\[cC答]) (?i:
        (?P<brace> \\(?:boxed|fbox)[ ]?\{ )
      | (?P<tag> <(?:(?:final[_ -]?)?answer|conclusion|\|begin_of_box\|)> | \[answer\] )
      | (?<![^\W_]) (?<!</) (?<!\[/) (?: answers? | ans(?=\.?[*_]*:) \.? | correct[ ](?:option|choice) )
      | 答案 )
    """,
    re.VERBOSE,
)
_FOLLOWING = re.compile(
    r"""
      (?P<label> (?:[ ]\([^()\n]{1,30}\))? [*_ }]* (?: [-=]> | [:\uff1a=]\}? | [-\u2013\u2014→](?=[ ]) ) )
    | (?P<quote> ["'] [ ]?:[ ]? (?: "[^"\n]*" | '[^'\n]*' | -?[\d.]+(?=\s*[,}]) ) )   # A Python dict, or faulty JSON.
    | (?P<phrase>
        (?: [ ]to (?:[ ](?:the|this|your)[ ]question)? (?:[ ]["“][^"”\n]{1,400}["”])? | [ ]here )? [*_]* [ ]
        (?: is | are | (?:would|should|must|will)[ ]be )\b (?:,?[ ]
        (?:therefore|thus|then|simply|clearly|indeed|definitely|actually)\b,?)?
        (?![ ](?: based | derived | found | supported | determined | obtained | given | shown | in[ ](?:the|image)
                | from | correct | consistent[ ]with | confirmed | verified )\b)
        [*_ ]*:? )
    | (?P<heading> \*\* | [*_ .]*(?=\r?\n) )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CONCLUDING = r"so|therefore|thus|hence|actually|final|corrected|revised|updated"
_LEAD = re.compile(rf"(?<![^\W_])(?:(?:{_CONCLUDING}|the|my|our|this|short|correct|right|best)[,*_ ]+)*$", re.I)
_NOT_THE_ANSWER = r"wrong|incorrect|other|(?:reason|reasoning|explanation|evidence) (?:for|of|behind)"
_OTHER_HEADING = re.compile(rf"\b(?:{_NOT_THE_ANSWER}|alternative|(?<!best )possible)[ *_]*$", re.IGNORECASE)
_DISMISSAL = re.compile(
    rf"""
    (?: (?: \b(?: not | never | if | whether | unless | suppose | assuming | than | instead[ ]of | doubt | hope
                | possible | check | verify | (?-x:{_NOT_THE_ANSWER}) )
          | n['\u2019]t ) (?:[ ]be)?
      | (?: \b(?: no | not | cannot | never | if | whether | (?<!no[ ])doubt | unlikely | mistake | wrong | incorrect
                | false | (?:might|may)(?![ ]conclude) | assume | suppose | possible | check | verify ) | n['\u2019]t )
        (?:[ ](?!(?:doubt|so|and|but|means|we|I)\b)\w+){{0,3}}
        [ ](?:that|think|believe|sure|say|claim|conclude|assume) )
    [ *_$\\(]* $
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CLOSING_TAG = re.compile(r"</(?:(?:final[_ -]?)?answer|conclusion)>|<\|end_of_box\|>|\[/answer\]|\Z", re.IGNORECASE)
_BRACE = re.compile(r"\\.|[{}]")
_LINE = re.compile(r"[^\r\n]+")
_NO_CONTENT = re.compile(r"[\s*_`$]*|\s*(?:```\w+|---+|===+|\\[\[\]()])\s*")
_BULLET = re.compile(r"\s*(?:[-*•]|\d\d?[.)]|>(?! [\d.]))\s+(?=\S)")
_WORDS_IN_AN_ITEM = 4
WORD = re.compile(r"[^\W_]")
CONCLUSION = re.compile(rf"\b(?:{_CONCLUDING})\b", re.IGNORECASE)


class AnswerMark(NamedTuple):
    """An offered answer, as it is `written`. The span covers it and the words that announce it."""

    kind: Literal["label", "phrase", "box"]
    start: int
    end: int
    written: str


def marks_in(text: str) -> Iterator[AnswerMark]:
    """Yields the offered answers from last to first, without those that are empty, denied or only supposed."""
    for opening in reversed(deque(_OPENING.finditer(text), _MOST_MARKS)):
        before = text[max(0, opening.start() - _REACH) : opening.start()].rpartition("\n")[2]
        mark = _enclosed(text, opening) if opening.lastgroup else _announced(text, opening, before)
        if mark and without_markup(mark.written):
            outside = before[: len(before) - (opening.start() - mark.start)]
            is_heading = mark.kind == "label" and not before.endswith("the ")
            if not (_OTHER_HEADING if is_heading else _DISMISSAL).search(outside):
                yield mark


def _enclosed(text: str, opening: re.Match[str]) -> AnswerMark | None:
    """Reads an answer in a box or in tags. The closing tag may be missing, as it is often the stop sequence."""
    if opening["tag"] and (closing := _CLOSING_TAG.search(text, opening.end())):
        lines = [line[0] for line in _lines(text[opening.end() : closing.start()], 0)]
        is_list = all(len(line.split()) <= _WORDS_IN_AN_ITEM for line in lines)
        return AnswerMark("box", opening.start(), closing.end(), _joined(lines if is_list else lines[:1]))
    depth = 1
    for brace in _BRACE.finditer(text, opening.end()):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if not depth:
            return AnswerMark("box", opening.start(), brace.end(), text[opening.end() : brace.start()])
    return None


def _announced(text: str, opening: re.Match[str], before: str) -> AnswerMark | None:
    following, lead = _FOLLOWING.match(text, opening.end()), _LEAD.search(before)
    if following is None:
        return None
    words = lead[0] if lead else ""
    start = opening.start() - len(words)
    if following["quote"]:
        return AnswerMark("box", start, following.end(), following[0].partition(":")[2].strip().strip("\"'"))
    if _is_quoted(text, opening, following):
        return None
    if following.lastgroup == "heading" and any(map(str.isalpha, before.removesuffix(words))):
        return None
    lines = _lines(text, following.end())
    if (first := next(lines, None)) is None:
        return None
    kind: Literal["label", "phrase"] = "phrase" if following["phrase"] else "label"
    if first.start() == following.end() or not _BULLET.match(first[0]):
        return AnswerMark(kind, start, first.end(), without_tokens(first[0]).strip().partition("\n")[0])
    items = [first, *takewhile(lambda line: _BULLET.match(line[0]), lines)]
    return AnswerMark(kind, start, items[-1].end(), _joined([item[0] for item in items]))


def _is_quoted(text: str, opening: re.Match[str], following: re.Match[str]) -> bool:
    """Whether a label is only named, as in the instruction, or a phrase is in a string of JSON that does not end."""
    if not following["phrase"]:
        return text.endswith('"', 0, opening.start()) and text.startswith(('" ', ' " '), following.end())
    line = text.rfind("\n", 0, opening.start()) + 1
    return bool(text.count('"', line, opening.start()) % 2 and OBJECT_START.search(text, 0, opening.start()))


def _lines(text: str, start: int) -> Iterator[re.Match[str]]:
    return (line for line in _LINE.finditer(text, start) if not _NO_CONTENT.fullmatch(without_tokens(line[0])))


def _joined(items: list[str]) -> str:
    return "; ".join(
        without_tokens(item[bullet.end() :] if (bullet := _BULLET.match(item)) else item) for item in items
    )
