"""The one parser of replies, which `score`, `eval`, the rewards and the exported tasks all use."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hopweave.replies.marks import CONCLUSION, WORD, Mark, marks_in
from hopweave.replies.markup import without_markup, without_tokens
from hopweave.replies.objects import OBJECT_START, object_in
from hopweave.replies.thinking import split_thoughts
from hopweave.replies.wording import is_plainly_evasive, is_short, stressed_in, without_explanation

_SECOND_THOUGHT = r"(?:[.!?,\u2014] |\n)[*_ ]{0,4}(?:but |oh,? )?"
_RETRACTION = re.compile(
    rf"{_SECOND_THOUGHT}(?:(?:wait|hmm+|actually|scratch that|on second thought)\b|correction:|(?P<no>no[,.]))", re.I
)
_MUSING = re.compile(rf"{_SECOND_THOUGHT}let(?: me|'s) (?!know)", re.IGNORECASE)
_GUESS_BEFORE = re.compile(r"\b(?:or|alternatively|maybe|perhaps|possibly|(?:could|might|may) be)[ ,*_$\\(]*\Z", re.I)
_DOUBT_AFTER = re.compile(r"[\s,.*_$\\()]*(?:or|alternatively|is (?:wrong|incorrect|not))\b", re.IGNORECASE)
_CONNECTIVE = re.compile(r"[\W_]*(?:(?:and|or)[\W_]*)?")
_FIRST_PARAGRAPH = re.compile(r"(?!#|(?i:sure|ok|okay|certainly|let)\b)(\S+(?: \S+){0,2})(?<![:*])\r?\n\s*\n")
_BOLD_LINE = re.compile(r"\*\*[^*:]+\*\*\.?")


class Parsed(NamedTuple):
    """A reply, taken apart. `reasoning` is the text before the answer, or the JSON value that holds the steps."""

    reasoning: object
    answer: str | None = None
    verbatim: str | None = None
    """The words in the answer's place, if they were cut short or passed over. They may be the reference's own."""
    thoughts: str | None = None


def parse_reply(reply: str, *, bare: bool = False, pattern: str | None = None, cut_off: bool = False) -> Parsed:
    """The last answer that a reply gives outside its thoughts. No reply makes it raise.

    With `bare`, an answer needs no mark. A `pattern` takes the place of the usual marks. A reply that is known to be
    `cut_off` may be nothing but thoughts, so only a label or a box that begins a line counts in it.
    """
    thoughts, said = split_thoughts(reply)
    if pattern is not None:
        parsed = _by_pattern(said, pattern)
    elif (found := object_in(said)) and not any(marks_in(said[found.end :])):
        parsed = _settled(found.steps, found.answer or "")
    elif marked := _by_marks(said, cut_off):
        parsed = marked
    elif (bare or (thoughts is not None and is_short(said))) and not (cut_off or OBJECT_START.search(said)):
        parsed = _unmarked(without_tokens(said).strip().strip("`\r\n"))
    else:
        parsed = Parsed(said)
    return parsed if thoughts is None else parsed._replace(thoughts=thoughts)


def _settled(reasoning: object, written: str, *, stop: str = "") -> Parsed:
    """`stop` is the punctuation to drop from the end."""
    if written.count("{") > written.count("}"):
        return Parsed(reasoning)  # It ends in the middle of a box.
    whole = without_markup(without_tokens(written)).removesuffix(stop).rstrip(" *_")
    answer = stressed_in(written) or without_explanation(whole)
    if not answer or is_plainly_evasive(answer):
        return Parsed(reasoning, None, whole or None)
    return Parsed(reasoning, answer, None if answer == whole else whole)


def _by_pattern(said: str, pattern: str) -> Parsed:
    compiled = re.compile(pattern, re.MULTILINE)
    group = compiled.groupindex.get("answer", min(compiled.groups, 1))
    matches = [found for found in compiled.finditer(said) if (found[group] or "").strip()]
    return _settled(said[: matches[-1].start()], matches[-1][group]) if matches else Parsed(said)


def _by_marks(said: str, cut_off: bool) -> Parsed | None:
    marks = (mark for mark in marks_in(said) if not cut_off or _opens_a_line(said, mark))
    if (last := next(marks, None)) is None:
        return None
    mark, earlier = _final(said, last, marks)
    if _is_taken_back(said, mark):
        return Parsed(said)
    start = mark.start
    for other in earlier:
        if _are_rivals(said, other, mark):
            both = other.written, said[other.end : mark.start], mark.written
            return Parsed(said[: other.start], None, without_markup(" ".join(both)))
        if other.end <= start:
            break
        start = other.start  # It announces the same answer, as in "Answer: \boxed{green}".
    if _GUESS_BEFORE.search(_line_before(said, mark.start)[-40:]) or _DOUBT_AFTER.match(said, mark.end):
        return Parsed(said)
    # A box may end a sentence that is also a step, as in "So the bench is \boxed{green}".
    reasoning = said[:start]
    if start == mark.start and mark.kind == "box" and not _opens_a_line(said, mark):
        reasoning = reasoning.rstrip("$\\(*") + without_markup(mark.written)
    return _settled(reasoning, mark.written, stop=".")


def _final(said: str, last: Mark, earlier: Iterator[Mark]) -> tuple[Mark, Iterator[Mark]]:
    """The mark that counts, and those before it. A plain "the answer is" after a short answer only explains it."""
    if last.kind != "phrase" or CONCLUSION.search(said, last.start, last.end - len(last.written)):
        return last, earlier
    others = list(earlier)
    for at, other in enumerate(others):
        if other.kind != "phrase":
            is_brief = len(without_explanation(without_markup(other.written)).split()) < 5
            if other.end < last.start and is_brief and not _is_taken_back(said, other):
                return other, iter(others[at + 1 :])
            break
    return last, iter(others)


def _is_taken_back(said: str, mark: Mark) -> bool:
    """Whether second thoughts follow. They are also the only sign of thinking whose opening mark was in the prompt."""
    answer = mark.written.strip(" *_")
    rest = answer + said[mark.end :]
    is_no = answer.lower().startswith(("no", "false"))
    if any(not (found["no"] and is_no) for found in _RETRACTION.finditer(rest)):
        return True
    return rest.rstrip()[-1:].isalnum() and _MUSING.search(rest) is not None


def _are_rivals(said: str, first: Mark, second: Mark) -> bool:
    """Whether two boxes stand side by side with different answers."""
    if not (first.kind == second.kind == "box" and first.end <= second.start):
        return False
    between = said[first.end : second.start]
    is_beside = _CONNECTIVE.fullmatch(between) or not ("\n" in between or CONCLUSION.search(between))
    return bool(is_beside) and without_markup(first.written).lower() != without_markup(second.written).lower()


def _opens_a_line(said: str, mark: Mark) -> bool:
    return mark.kind != "phrase" and not WORD.search(_line_before(said, mark.start))


def _line_before(text: str, at: int) -> str:
    return text[text.rfind("\n", 0, at) + 1 : at]


def _unmarked(said: str) -> Parsed:
    """The only line, a last line that has the answer in bold, or a first paragraph of a few words."""
    before, _, last = said.rpartition("\n")
    if not before:
        return Parsed(said) if last.rstrip(" *_").endswith(":") else _settled("", last)
    if _BOLD_LINE.fullmatch(last):
        return _settled(before, last)
    if stressed_in(last):
        return _settled(said, last)
    first = _FIRST_PARAGRAPH.match(said)
    return _settled(said[first.end() :], first[1]) if first else Parsed(said)
