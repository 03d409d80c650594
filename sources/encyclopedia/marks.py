"""This module defines marked text, which is plain text with marks for links, list items and unreadable parts."""

import re

from hopweave.sources.encyclopedia.text import tidy

# Noncharacters, which Unicode keeps for a program's own use.
OPEN, ANCHOR, CLOSE, LOST, _LOST_END = "\ufdd0", "\ufdd1", "\ufdd2", "\ufdd4", "\ufdd5"
HEADING = "\ufdd3"
"""Starts a block that is a section's heading."""
ITEM = "\ufdd6"
"""Parts the items of a list, which are values in a field, and have commas between them in a sentence."""
_SEAM = "\ufdd7"
"""Becomes a space after a digit, so that 3 and 1/2 do not read as 31/2."""

ANY_MARK = re.compile("[\ufdd0-\ufdd7]")
LINK = re.compile(f"{OPEN}([^{ANCHOR}]*){ANCHOR}([^{CLOSE}]*){CLOSE}")
GAP = re.compile(f"{LOST}([^{LOST}{_LOST_END}]*){_LOST_END}")
"""What `lost` leaves in a text."""

# What is left of brackets whose pronunciation or footnote was taken out.
_HOLLOW = re.compile(r" ?\([ ,;:]*\)|(?<=\()[ ,;:]+|(?<![ ,;])[ ,;]+(?=\))| (?=[,.;](?: |$))")
_ON_THE_LINE = "0123456789+-\u2212\u2013"
_RAISED, _LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋"
_LEVEL = re.compile(r"st|nd|rd|th|e|er|re|ème|me|lle|[\W_]*")
"""These read the same on the line: ordinals, and signs such as ™."""
_SET_FRACTION = re.compile(f"(?<![{_RAISED}])([{_RAISED}]+)[/\u2044]([{_LOWERED}]+)")
_LEVELLED = str.maketrans(_RAISED + _LOWERED, "0123456789+---" * 2)


def lost(what: str) -> str:
    """Returns the mark for something visible that cannot be put in words. `what` names it in a reject."""
    return f"{LOST}{' '.join(re.findall(r'[-#$.+^/%&0-9A-Za-zÀ-ɏ]+', what))[:60]}{_LOST_END}"


PRONUNCIATION, FORMULA = lost("a pronunciation"), lost("a formula")


def mark_link(target: str, anchor: str) -> str:
    if gap := GAP.search(anchor + target):
        return gap[0]
    shown = unmarked(anchor)
    if not (target and shown):
        return anchor
    before, after = " " * anchor[:1].isspace(), " " * anchor[-1:].isspace()
    return f"{before}{OPEN}{ANY_MARK.sub('', target)}{ANCHOR}{shown}{CLOSE}{after}"


def raised(marked: str) -> str:
    """Renders a superscript. A power stays raised, or 10⁶ would read as 106. A footnote's sign is dropped."""
    text = unmarked(marked)
    if LOST in marked or _LEVEL.fullmatch(text):
        return marked
    return "" if re.fullmatch(r"\[.*\]", text) else _shifted(text, _RAISED, "^")


def lowered(marked: str) -> str:
    """Renders a subscript. A word stays on the line, where it can still be read and searched for."""
    text = unmarked(marked)
    return marked if LOST in marked or not re.search(r"\d", text) else _shifted(text, _LOWERED, "_")


def fraction(whole: str, numerator: str, denominator: str) -> str:
    parts = (part if re.fullmatch(r"[-\u2212]?[\w.,]+", part) else f"({part})" for part in (numerator, denominator))
    return f"{_SEAM}{whole}{' ' * bool(whole)}{'/'.join(parts)}"


def unmarked(marked: str) -> str:
    return resolved(marked)[0]


def resolved(marked: str) -> tuple[str, list[tuple[str, tuple[int, int]]]]:
    """Returns the plain text, and each link's target and span. The caller has dealt with what is lost."""
    marked = ", ".join(item.strip() for item in marked.split(ITEM) if item.strip())
    marked = _SET_FRACTION.sub(lambda set: fraction("", *(part.translate(_LEVELLED) for part in set.groups())), marked)
    marked = re.sub(rf"(?<=\d){_SEAM}", " ", marked).replace(_SEAM, "")
    before, *rest = LINK.split(tidy(_HOLLOW.sub("", tidy(marked))))
    text, links = ANY_MARK.sub("", before), []
    for target, anchor, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        links.append((ANY_MARK.sub("", target), (len(text), len(text) + len(anchor))))
        text += anchor + ANY_MARK.sub("", after)
    return text, links


def _shifted(text: str, digits: str, sign: str) -> str:
    if not text.strip(_ON_THE_LINE):
        return text.translate(str.maketrans(_ON_THE_LINE, digits))
    return f"{sign}{text}" if text.isalnum() else f"{sign}({text})"
