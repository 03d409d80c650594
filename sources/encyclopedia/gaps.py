"""This module drops each sentence in which something could not be read, so that no broken one is left."""

import re
from collections.abc import Iterator, Sequence

from hopweave.sources.encyclopedia.marks import GAP, LINK, LOST, unmarked

_ABBREVIATION = re.compile(
    r"(?<![\w'\u2019])(?:[^\W\d]|approx|ca|cf|est|fl|vs|al|no|nos|vol|pp|fig|mr|mrs|ms|dr|prof|st|mt|ft|jr|sr|gen|col|lt"
    r"|capt|sgt|maj|adm|gov|sen|rep|rev|hon|co|inc|ltd|corp|bros|rs|op|jan|feb|aug|sept?|oct|nov|dec)\.$",
    re.IGNORECASE,
)
# What stands right after a full stop is a note, unless that stop may be a decimal point.
_END = re.compile(rf"(?:[.!?]|(?P<wide>[\u3002\uff01\uff1f]))[\"\u201d\u2019)]*(?P<notes>{LOST}*)(?(wide)|(?:\s+|$))")
_DECIMAL_POINT = re.compile(r"(?<!\d)\d{0,3}(?<![^\W\d]|[\"\u201d)\]%])\.$")
_BOXES = re.compile(rf"[\s{LOST}]*\n")
_BRACKETS = re.compile(r"(?<=\s)\(([^()]*)\)")


def whole_sentences(marked: str) -> tuple[str, list[str]]:
    """Returns the text that is left, and what cost it words. In brackets a gap costs only its own clause."""
    if LOST not in marked:
        return marked, []
    causes: list[str] = []
    kept = ""
    for sentence in _sentences(marked):
        sentence = _without_broken_asides(sentence, causes)
        if not (gap := GAP.search(sentence)):
            kept += sentence
        elif re.search(r"\w", GAP.sub("", sentence)):
            causes.append(gap[1])
    return kept, causes


def spread_gaps(blocks: Sequence[str]) -> Iterator[str]:
    """A formula or a template on lines of its own may stand within a sentence, whose two halves then get its gap."""
    alone = ["", *(_lone_gap(block) for block in blocks), ""]
    for block, before, after in zip(blocks, alone, alone[2:], strict=False):
        if before and unmarked(block)[:1].islower():
            block = f"{before} {block}"
        if after and not re.search(r"[.!?\u3002][\"\u201d\u2019)]*$", unmarked(GAP.sub("", block))):
            block = f"{block} {after}"
        yield block


def _lone_gap(block: str) -> str:
    gap = GAP.search(block)
    return gap[0] if gap and not re.search(r"[^\W\d]", GAP.sub("", block)) else ""


def _mask(marked: str) -> str:
    """Returns a text of the same length whose links and gaps have no punctuation, so that none is cut."""
    linkless = LINK.sub(lambda link: ("x" if link[2][:1].islower() else "X") * len(link[0]), marked)
    return GAP.sub(lambda gap: LOST * len(gap[0]), linkless)


def _sentences(marked: str) -> Iterator[str]:
    """Splits sentences only where an end is sure, as two sentences left out do less harm than half of one."""
    mask = _mask(marked)
    start = seen = brackets = quotes = 0
    for end in _END.finditer(mask):
        passed, seen = mask[seen : end.end()], end.end()
        brackets += sum(map(passed.count, "(\u201c")) - sum(map(passed.count, ")\u201d"))
        quotes += passed.count('"')
        word = mask[max(0, end.start() - 8) : end.start() + 1]
        goes_on = mask[seen : seen + 1].islower() or _ABBREVIATION.search(word)
        if not (brackets > 0 or quotes % 2 or goes_on or (end["notes"] and _DECIMAL_POINT.search(word))):
            yield _without_boxes(marked[start : end.start("notes")], mask[start:seen]) + marked[end.end("notes") : seen]
            start = seen
    yield _without_boxes(marked[start:], mask[start:])


def _without_boxes(sentence: str, mask: str) -> str:
    """Templates on lines of their own above a sentence, such as hatnotes and sidebars, are no part of it."""
    boxes = _BOXES.match(mask)
    return sentence[boxes.end() :] if boxes and not mask[boxes.end() :].lstrip()[:1].islower() else sentence


def _without_broken_asides(sentence: str, causes: list[str]) -> str:
    parts, start = [], 0
    for aside in _BRACKETS.finditer(_mask(sentence)):
        at, clauses = aside.start(1), []
        for masked in aside[1].split(";"):
            clause, at = sentence[at : at + len(masked)], at + len(masked) + 1
            if gap := GAP.search(clause):
                causes.append(gap[1])
            else:
                clauses.append(clause)
        parts += [sentence[start : aside.start(1)], ";".join(clauses)]
        start = aside.end(1)
    return "".join(parts) + sentence[start:]
