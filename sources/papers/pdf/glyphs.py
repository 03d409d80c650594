"""This module puts a page's characters together as words and lines."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise, product

from hopweave.sources.papers.pdf.geometry import Glyph, TextRun, around, join
from hopweave.sources.papers.text import LOST, lowered, raised

# Distances are in ems.
_WORD_GAP = 0.13
_LINE_GAP = 2.0
_SCRIPT_SIZE = 0.85
_SCRIPT_RISE = 0.2
_OVERPRINT = 0.2
_SQUARE = 4
"""The side, in points, of the squares by which glyphs are looked up."""

_BOLD = re.compile(r"bold|black|demi|-medi|BX\d|\.B$", re.IGNORECASE)
_SYMBOL_FONT = re.compile(r"Adv|Pi\b|MathPi|MathematicalPi|Wingdings")
_UNMAPPED = re.compile(r"\(cid:\d+\)|[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd-\uffff]|^$")
# What the minus, plus, equals sign and the like of a symbol font claim to be, beside ASCII.
_STAND_INS = "ÀÁÂÃÆÞðþ¼½"
_MATH_ASTERISK = "\u2217"
_SPACING_ACCENTS = dict(
    zip("\xb4`\xa8\u02c6\u02dc\u02c7\xb8", "\u0301\u0300\u0308\u0302\u0303\u030c\u0327", strict=True)
)


def is_bold(font: str) -> bool:
    return bool(_BOLD.search(font))


def misleading_fonts(characters: Sequence[tuple[str, str]]) -> set[str]:
    """Finds the symbol fonts that claim that a minus is "2" and a degree "u". Such a font never spells a word."""
    fonts = {font for font, _ in characters if _SYMBOL_FONT.search(font)}
    spelling = {
        font for (font, a), (other, b) in pairwise(characters) if font == other and a != b and (a + b).isalnum()
    }
    return fonts - spelling


def read_glyph(text: str, *, is_misleading: bool) -> str:
    if _UNMAPPED.search(text) or (is_misleading and (text.isascii() or text in _STAND_INS) and not text.isspace()):
        return LOST
    if text == _MATH_ASTERISK:
        return "*"
    return unicodedata.normalize("NFKC", text) if "\ufb00" <= text <= "\ufb06" else text


def without_overprints(glyphs: Sequence[Glyph]) -> list[Glyph]:
    """Bold is often made by printing a text again, a little aside. Each such glyph is kept once, as bold."""
    kept: list[Glyph] = []
    squares: dict[tuple[str, int, int], list[int]] = defaultdict(list)
    offsets: set[float] = set()
    for glyph in glyphs:
        x, y = int(glyph.left // _SQUARE), int(glyph.baseline // _SQUARE)
        near = product([glyph.text], (x - 1, x, x + 1), (y - 1, y, y + 1))
        copied = (index for square in near for index in squares.get(square, ()) if _copies(glyph, kept[index], offsets))
        if glyph.is_hidden:
            kept.append(glyph)
        elif (index := next(copied, None)) is None:
            squares[glyph.text, x, y].append(len(kept))
            kept.append(glyph)
        elif offset := round(abs(glyph.left - kept[index].left), 1):
            offsets.add(offset)
            kept[index] = replace(kept[index], is_bold=True)
    return kept


def _copies(glyph: Glyph, other: Glyph, offsets: Container[float]) -> bool:
    """A narrow glyph may all but clear its copy. It is then known by an offset that wider glyphs have shown."""
    across, down = abs(glyph.left - other.left), abs(glyph.baseline - other.baseline)
    share = 0.9 if round(across, 1) in offsets else 0.6
    return max(across, down) <= _OVERPRINT * glyph.size and across <= share * glyph.width


def lines_of(glyphs: Iterable[Glyph]) -> Iterator[TextRun]:
    """Lines follow the order of drawing, which keeps neighbouring columns apart however narrow the gutter is."""
    line: list[Glyph] = []
    for glyph in glyphs:
        if line and not _continues(line[-1], glyph):
            yield from _line(line)
            line = []
        line.append(glyph)
    yield from _line(line)


def _continues(last: TextRun, glyph: TextRun) -> bool:
    em = max(last.size, glyph.size)
    return abs(last.middle - glyph.middle) < 0.65 * em and -em < glyph.left - last.right < _LINE_GAP * em


def _line(glyphs: Sequence[Glyph]) -> Iterator[TextRun]:
    inked = [glyph for glyph in glyphs if glyph.text.strip()]
    if not inked:
        return
    base = max(inked, key=lambda glyph: round(glyph.size) * glyph.text.isalnum())
    words, is_spaced = [[inked[0]]], False
    for glyph in glyphs[glyphs.index(inked[0]) + 1 :]:
        if not glyph.text.strip():
            is_spaced = True
            continue
        gap = (glyph.left - words[-1][-1].right) / base.size
        # Some programs draw a space and then step back over it, as after a ligature.
        if gap > _WORD_GAP or (is_spaced and gap > _WORD_GAP / 4):
            words.append([])
        words[-1].append(glyph)
        is_spaced = False
    yield join([_word(word, base) for word in words])


def _word(glyphs: Sequence[Glyph], base: Glyph) -> TextRun:
    # A label that is centred on two rows is drawn in one go with the first of them.
    letters = [glyph for glyph in glyphs if glyph.text.isalnum() and glyph.size > _SCRIPT_SIZE * base.size]
    if letters and all(abs(glyph.baseline - base.baseline) > 0.3 * base.size for glyph in letters):
        base = letters[0]
    text = ""
    for shift, run in groupby(glyphs, key=lambda glyph: shift_of(glyph, base)):
        piece = _spell(list(run))
        text += raised(piece) if shift > 0 else lowered(piece) if shift < 0 else piece
    box = around(glyphs)
    return TextRun(box.left, base.top, box.right, base.bottom, text, base.size, glyphs[0].is_bold, font=glyphs[0].font)


def shift_of(glyph: TextRun, base: TextRun) -> int:
    """Returns 1 for a superscript, -1 for a subscript, and else 0."""
    if glyph.size > _SCRIPT_SIZE * base.size:
        return 0
    rise = (base.bottom - glyph.bottom) / base.size
    return 1 if rise > _SCRIPT_RISE else -1 if rise < 0 else 0


def _spell(glyphs: list[TextRun]) -> str:
    """TeX draws an accent as a character of its own, over its letter."""
    texts = [glyph.text for glyph in glyphs]
    for index, (first, second) in enumerate(pairwise(glyphs)):
        if first.text in _SPACING_ACCENTS and second.left < first.centre < second.right:
            texts[index : index + 2] = [second.text, _SPACING_ACCENTS[first.text]]
        elif second.text in _SPACING_ACCENTS and first.left < second.centre < first.right:
            texts[index + 1] = _SPACING_ACCENTS[second.text]
    return "".join(texts)
