"""This module cuts a table's text into lines of pieces, and holds the rules that divide it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from hopweave.errors import ItemError
from hopweave.sources.papers.pdf.geometry import Box, Page, TextRun, join, levels_of
from hopweave.sources.papers.pdf.glyphs import shift_of
from hopweave.sources.papers.pdf.visibility import COVERED
from hopweave.sources.papers.text import LOST, RAISED, plain, raised
from hopweave.sources.papers.wording import is_number

Line = list[TextRun]

_CELL_GAP = 0.62
_SIGN = re.compile(r"[-+±\u2212\u2013—✓✗\xd7]+")
_SPLIT_DECIMAL = re.compile(r"(?<![\d.,])\d+(?: ?\. ?| , ?)\d+(?![.,]?\d)")
MAX_WRAP_LEADING = 1.4


@dataclass(frozen=True)
class RuledText:
    box: Box
    lines: list[Line]
    rules: list[Box]
    """With the edges of shaded rows, which divide as rules do."""

    def rule_between(self, upper: Box, lower: Box) -> Box | None:
        """Returns the nearest rule under `upper` that parts it from `lower`."""
        between = (rule for rule in self.rules if upper.middle < rule.middle < lower.middle)
        return next((rule for rule in between if rule.left < upper.centre < rule.right), None)

    def is_full(self, rule: Box) -> bool:
        return rule.width > 0.95 * self.box.width


def ruling_of(page: Page, box: Box) -> RuledText:
    words = [word for line in (*page.lines, *page.furniture) for word in line.words if not _is_covered(word)]
    signs = [symbol for symbol in page.symbols if symbol.text != LOST]
    levels = levels_of(_join_touching([word for word in (*words, *signs) if box.holds(word)]))
    edges = [Box(shade.left, y, shade.right, y) for shade in page.shades for y in (shade.top, shade.bottom)]
    rules = sorted((rule for rule in (*page.rules, *edges) if box.grown(1).holds(rule)), key=lambda rule: rule.middle)
    return RuledText(box, [pieces_of(level, page.posts) for level in levels], rules)


def is_value(piece: TextRun) -> bool:
    """Says whether a text is a number or a sign. Unlike words, that is never the rest of the cell above it."""
    text = plain(RAISED.sub("", piece.text))
    return is_number(text) or bool(_SIGN.fullmatch(text))


def uncertain(detail: str) -> ItemError:
    return ItemError("uncertain table", detail)


def _is_covered(word: TextRun) -> bool:
    """A cell's word that is covered whole is not there, while a sentence would have a hole in its place."""
    return COVERED in word.text and not word.text.replace(COVERED, "").strip(".!?")


def _join_touching(words: Sequence[TextRun]) -> list[TextRun]:
    """A sign, a mark or an exponent may be drawn long before or after the word that it touches."""
    joined: list[TextRun] = []
    for word in sorted(words, key=lambda word: word.left):
        for index, base in enumerate(joined):
            touches = abs(word.left - base.right) < base.size / 4 and base.shares_y(word)
            if touches and shift_of(word, base) > 0:
                joined[index] = replace(base, right=word.right, text=base.text + raised(word.text))
                break
            if abs(base.gap_to(word)) < base.size / 10 and abs(base.middle - word.middle) < 0.3 * base.size:
                joined[index] = replace(base, right=word.right, text=base.text + word.text)
                break
        else:
            joined.append(word)
    return joined


def pieces_of(words: Sequence[TextRun], posts: Sequence[Box]) -> Line:
    pieces: list[list[TextRun]] = []
    for word in sorted(words, key=lambda word: word.left):
        last = pieces[-1][-1] if pieces else None
        if (
            last is None
            or word.left - last.right > _CELL_GAP * word.size
            or any(last.centre < post.centre < word.centre and post.top < word.middle < post.bottom for post in posts)
        ):
            pieces.append([])
        pieces[-1].append(word)
    return [piece_of(piece) for piece in pieces]


def piece_of(words: Sequence[TextRun]) -> TextRun:
    """Words as the text of one cell. A number that is aligned on its point may have a gap there."""
    piece = join(words)
    if not is_value(piece):
        return piece
    return replace(piece, text=_SPLIT_DECIMAL.sub(lambda number: number[0].replace(" ", ""), piece.text))
