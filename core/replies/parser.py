"""This module is the one parser of replies, which `score`, `eval`, the rewards and exported tasks all use."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hopweave.replies.doubts import is_a_guess, is_taken_back
from hopweave.replies.marks import CONCLUSION, WORD, AnswerMark, marks_in
from hopweave.replies.markup import without_markup, without_tokens
from hopweave.replies.objects import OBJECT_START, object_in
from hopweave.replies.thinking import split_thoughts
from hopweave.replies.unmarked import unmarked_in
from hopweave.replies.wording import is_plainly_evasive, is_short, stressed_in, without_explanation

_CONNECTIVE = re.compile(r"[\W_]*(?:(?:and|or)[\W_]*)?")
_LOOKING_AGAIN = re.compile(r"\b(?:again|closer|however|reconsider\w*|correct answer)\b", re.IGNORECASE)
_END_OF_TEXT = re.compile(r"(?<=[^\s>])\s?<\|end_?of_?text\|>.*", re.DOTALL)


class ParsedReply(NamedTuple):
    """A reply, taken apart. `reasoning` is the text before the answer, or the JSON value that holds the steps."""

    reasoning: object
    answer: str | None = None
    verbatim: str | None = None
    """The words in the answer's place, if they were cut short or passed over. They may be the reference's own."""
    thoughts: str | None = None


def parse_reply(reply: str, *, bare: bool = False, pattern: str | None = None, cut_off: bool = False) -> ParsedReply:
    """The last answer that a reply gives outside its thoughts. No reply makes it raise.

    With `bare`, an answer needs no mark. A `pattern` takes the place of the usual marks. A reply that is known to be
    `cut_off` may be nothing but thoughts, so only a label or a box that begins a line counts in it.
    """
    thoughts, said = split_thoughts(_END_OF_TEXT.sub("", reply))
    if pattern is not None:
        parsed = _by_pattern(said, pattern)
    elif (found := object_in(said)) and not any(marks_in(said[found.end :])):
        parsed = _settled(found.steps, found.answer or "")
    elif marked := _by_marks(said, cut_off):
        parsed = marked
    elif (bare or (thoughts is not None and is_short(said))) and not (cut_off or OBJECT_START.search(said)):
        parsed = _settled(*unmarked_in(without_tokens(said).strip().strip("`\r\n")))
    else:
        parsed = ParsedReply(said)
    return parsed if thoughts is None else parsed._replace(thoughts=thoughts)


def _settled(reasoning: object, written: str, *, stop: str = "") -> ParsedReply:
    """Cleans the written answer of markup and explanation. `stop` is the punctuation to drop from its end."""
    if written.count("{") > written.count("}"):
        return ParsedReply(reasoning)  # It ends in the middle of a box.
    whole = without_markup(without_tokens(written)).removesuffix(stop).rstrip(" *_")
    answer = stressed_in(written) or without_explanation(whole)
    if not answer or is_plainly_evasive(answer):
        return ParsedReply(reasoning, None, whole or None)
    return ParsedReply(reasoning, answer, None if answer == whole else whole)


def _by_pattern(said: str, pattern: str) -> ParsedReply:
    compiled = re.compile(pattern, re.MULTILINE)
    group = compiled.groupindex.get("answer", min(compiled.groups, 1))
    matches = [found for found in compiled.finditer(said) if (found[group] or "").strip()]
    return _settled(said[: matches[-1].start()], matches[-1][group]) if matches else ParsedReply(said)


def _by_marks(said: str, cut_off: bool) -> ParsedReply | None:
    marks = (mark for mark in marks_in(said) if not cut_off or _opens_a_line(said, mark))
    if (last := next(marks, None)) is None:
        return None
    mark, earlier = _final(said, last, marks)
    if is_taken_back(said, mark):
        return ParsedReply(said)
    start = mark.start
    for other in earlier:
        if _are_rivals(said, other, mark):
            both = other.written, said[other.end : mark.start], mark.written
            return ParsedReply(said[: other.start], None, without_markup(" ".join(both)))
        if other.end <= start:
            break
        start = other.start  # It announces the same answer, as in "Answer: \boxed{green}".
    if is_a_guess(said, mark):
        return ParsedReply(said)
    # A box may end a sentence that is also a step, as in "So the bench is \boxed{green}".
    reasoning = said[:start]
    if start == mark.start and mark.kind == "box" and not _opens_a_line(said, mark):
        reasoning = reasoning.rstrip("$\\(*") + without_markup(mark.written)
    return _settled(reasoning, mark.written, stop=".")


def _final(said: str, last: AnswerMark, earlier: Iterator[AnswerMark]) -> tuple[AnswerMark, Iterator[AnswerMark]]:
    """Picks the mark that counts, and gives those before it. A remark on a short answer does not replace it."""
    others = list(earlier)
    is_repeating = len(others) > 1 and others[0].written == others[1].written
    if is_repeating and last.end == len(said) and others[0].written.startswith(last.written):
        return others[0], iter(others[1:])  # It said the same until it was cut off.
    if _is_remark(said, last):
        for at, other in enumerate(others):
            if not _is_remark(said, other):
                is_revised = _LOOKING_AGAIN.search(said, other.end, last.end - len(last.written)) and _is_brief(last)
                if other.end < last.start and _is_brief(other) and not (is_revised or is_taken_back(said, other)):
                    return other, iter(others[at + 1 :])
                break
    return last, iter(others)


def _is_remark(said: str, mark: AnswerMark) -> bool:
    """Whether a mark may only speak of the answer, as "The answer is easy to see" and "How I got the answer:" do."""
    announcing = said[mark.start : mark.end - len(mark.written)]
    if mark.kind == "box":
        return said.startswith("<conclusion>", mark.start) and not is_short(without_markup(mark.written), 4)
    if mark.kind == "label" and ("answer" not in announcing or _opens_a_line(said, mark)):
        return False
    is_stressed = announcing.endswith(" **")
    return not ((is_stressed or CONCLUSION.search(announcing)) and _is_brief(mark))


def _is_brief(mark: AnswerMark) -> bool:
    return is_short(stressed_in(mark.written) or without_explanation(without_markup(mark.written)), 4)


def _are_rivals(said: str, first: AnswerMark, second: AnswerMark) -> bool:
    """Whether two boxes stand side by side with different answers."""
    if not (first.kind == second.kind == "box" and first.end <= second.start):
        return False
    between = said[first.end : second.start]
    is_beside = _CONNECTIVE.fullmatch(between) or not ("\n" in between or CONCLUSION.search(between))
    return bool(is_beside) and without_markup(first.written).lower() != without_markup(second.written).lower()


def _opens_a_line(said: str, mark: AnswerMark) -> bool:
    return mark.kind != "phrase" and not WORD.search(said, said.rfind("\n", 0, mark.start) + 1, mark.start)
