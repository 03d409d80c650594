"""This module finds the line that holds the answer in a reply that marks none."""

import re

from hopweave.replies.markup import without_markup
from hopweave.replies.wording import is_short, stressed_in, without_explanation

_COURTESY = re.compile(
    r"\n[*_ ]*(?:(?:please )?let me know|(?:I )?hope (?:this|that)|would you like|feel free).*\Z", re.I
)
_OTHER_LABEL = re.compile(
    r"[-#*_ ]*(?:conclusion|result|final|assistant)[*_]*:(?:\*\*(?= ))? *(?=\S)|#### (?=-?\d\S*$)", re.I
)
_NO_ANSWER = r"(?!#|[-*•] |\d+[.)] |\W*(?i:sure|ok|okay|certainly|let|step|reasoning|solution|analysis|explanation)\b)"
_FEW_WORDS = rf"{_NO_ANSWER}\S+(?: \S+){{0,2}}(?<!:)(?<!:\*\*)"
_FIRST_LINE = re.compile(rf"({_FEW_WORDS})\r?\n\s*\n|((?:\*\*)?(?:Yes|No)(?:\*\*)?[,.].*)\n")
_LAST_PARAGRAPH = re.compile(rf"(?<=[.!])\r?\n\r?\n({_FEW_WORDS})(?<![.!?,])\Z")
_BOLD_LINE = re.compile(r"\*\*[^*:]+\*\*\.?")
_INFERENCE = re.compile(r"(?:So|Thus|Therefore|Hence),? (.+)\.")


def unmarked_in(said: str) -> tuple[str, str]:
    """The reasoning, and the words that hold the answer, which may be none."""
    said = _COURTESY.sub("", said).rstrip()
    before, _, last = said.rpartition("\n")
    if label := _OTHER_LABEL.match(last):
        return before, last[label.end() :]
    if not before:
        return (said, "") if last.rstrip(" *_").endswith(":") else ("", last)
    if _BOLD_LINE.fullmatch(last):
        return before, last
    if stressed_in(last):
        return said, last
    if first := _FIRST_LINE.match(said):
        return said[first.end() :], first[1] or first[2]
    if _LAST_PARAGRAPH.search(said):
        return before, last
    if inference := _INFERENCE.fullmatch(without_markup(last)):
        answer = without_explanation(inference[1])
        if is_short(answer) and not inference[1].startswith(answer):
            return said, inference[1]
    return said, ""
