"""This module turns what a reader found into plain text.

Readers note five things in their text with Unicode noncharacters, which no paper holds: what is raised, what is
certainly a footnote mark, where a number begins that was not on the line, where a line is broken, and what could not be
rendered. What those mean is decided once, here and in `marks`.
"""

import re
import unicodedata

LOST = "\ufdd0"
DISPLAY = f" {LOST}{LOST} "
"""A formula or listing on lines of its own. It may end a sentence with no full stop to show for it."""
RAISED = re.compile("\ufdd1([^\ufdd1\ufdd2]*)\ufdd2")
MARK = re.compile("\ufdd3([^\ufdd3\ufdd4]*)\ufdd4")
SEAM = "\ufdd5"
"""Where digits on both sides belong to two numbers."""
BREAK = " \ufdd6 "
"""A line break. It is a space, except after a hyphen or a dash that ends a word or a number."""
SYMBOLS = "*†‡§¶‖#"

_SUPERSCRIPTS = dict(zip("0123456789+-\u2212\u2013=()niT", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿⁱᵀ", strict=True))
_SUPERSCRIPTS |= dict(zip("abcdefghjklmoprstuvwxyz", "ᵃᵇᶜᵈᵉᶠᵍʰʲᵏˡᵐᵒᵖʳˢᵗᵘᵛʷˣʸᶻ", strict=True))
_SUBSCRIPTS = dict(zip("0123456789+-\u2212=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True))
# These read the same on the line: ordinals, signs that are raised by nature, and citations.
_LEVEL = re.compile(rf"st|nd|rd|th|[{SYMBOLS}®™©°\u2032\u2033', ]*|\[.*\]")
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\xad\u200b-\u200d\u2060-\u2064\ufeff\ufdd1-\ufdd6]")
_BREAK = re.compile(r"(?<=\w[-\u2010\u2013/\xad])\s+\ufdd6\s+(?!and\b|or\b)")
_SEAM = re.compile(rf"(?<=\d){SEAM}+(?=\d)")
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\bal\.)(?<!\b[A-Z]\.)(?<!e\.g\.)(?<!i\.e\.)(?<!\bvs\.)(?<!\bFig\.)(?<!\bEq\.)"
    rf"\s+(?=[A-ZÀ-Ý(\[“{LOST}])|(?<={LOST}{LOST})\s+(?=[A-Z][a-z ])"
)


def raised(text: str) -> str:
    if MARK.search(text):
        return "".join(marked(mark) for mark in MARK.findall(text))
    return f"\ufdd1{_flatten(text).replace(SEAM, '').strip()}\ufdd2" + " " * text.endswith(" ")


def marked(text: str) -> str:
    """Writes a footnote mark so that later steps can tell it from the text."""
    return f"\ufdd3{_INVISIBLE.sub('', text).strip()}\ufdd4"


def lowered(text: str) -> str:
    """Renders a subscript in Unicode. A word stays on the line, where it can still be read and searched for."""
    return _translate(text.strip(), _SUBSCRIPTS) or set_apart(text)


def set_apart(text: str) -> str:
    """Moves text onto the line. If it starts with a digit, it must not join a number before it."""
    return SEAM + text if text[:1].isdigit() else text


def plain(text: str) -> str:
    """Returns one line of plain text. It still holds LOST where something could not be rendered."""
    text = _INVISIBLE.sub("", _SEAM.sub(" ", _BREAK.sub("", _flatten(MARK.sub("", text)))))
    return unicodedata.normalize("NFC", " ".join(text.split()))


def prose(text: str) -> str:
    """Returns plain text, less each sentence that has a hole in it, or a formula that would read as markup."""
    sentences = _SENTENCE_END.split(plain(text))
    kept = " ".join(sentence for sentence in sentences if LOST not in sentence and "^(" not in sentence)
    return re.sub(r" (?=[.,;](?: |$))| ?\(\s*\)", "", kept)


def name(text: str) -> str:
    """Returns a title or heading, which is better kept with a gap than dropped."""
    return plain(text.replace(LOST, ""))


def _flatten(text: str) -> str:
    return RAISED.sub(_superscript, text)


def _superscript(match: re.Match[str]) -> str:
    """Renders a superscript. What Unicode cannot raise goes in brackets, after a caret unless it follows a name."""
    text = match[1]
    if _LEVEL.fullmatch(text):
        return text
    follows_name = re.search(r"[A-Za-z]{3}\w*$", match.string[max(0, match.start() - 20) : match.start()])
    return _translate(text, _SUPERSCRIPTS) or (f"({text})" if follows_name else f"^({text})")


def _translate(text: str, forms: dict[str, str]) -> str | None:
    if re.search("[a-z]{3}", text) or not set(text) <= {*forms, " "}:
        return None
    return "".join(forms.get(character, "") for character in text)
