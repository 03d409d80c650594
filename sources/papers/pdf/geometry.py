"""This module describes what lies on a page. Positions are in points, from its top left corner."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

RULE_THICKNESS = 2.5


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def shares_x(self, other: "Box") -> bool:
        return self.left < other.right and other.left < self.right

    def shares_y(self, other: "Box") -> bool:
        return self.top < other.bottom and other.top < self.bottom

    def gap_to(self, other: "Box") -> float:
        """Returns the room between the two from left to right, which is negative where they overlap."""
        return max(self.left - other.right, other.left - self.right)

    def holds(self, other: "Box") -> bool:
        """Says whether the other's centre is inside."""
        return self.left <= other.centre <= self.right and self.top <= other.middle <= self.bottom

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)


@dataclass(frozen=True)
class TextRun(Box):
    """A run is a word, or several with `words` as its parts."""

    text: str
    size: float
    is_bold: bool = False
    words: Sequence["TextRun"] = ()
    font: str = ""


@dataclass(frozen=True, kw_only=True)
class Glyph(TextRun):
    """A glyph is one character. `string` is the number of the text-showing operator that drew it."""

    baseline: float
    string: int
    angle: float = 0
    is_hidden: bool = False


@dataclass(frozen=True)
class Page:
    """A page holds what can be seen of it.

    `rules` are the horizontal lines, `posts` the vertical ones, and `shades` the filled rectangles. `symbols` are small
    drawings that stand alone on a line of text, and `turned` is the text that is set on its side. `furniture` holds the
    running heads and feet once they are taken from `lines`, and `text` is all of the text, in no certain order.
    """

    number: int
    box: Box
    lines: Sequence[TextRun]
    rules: Sequence[Box]
    posts: Sequence[Box]
    shades: Sequence[Box]
    graphics: Sequence[Box]
    symbols: Sequence[TextRun] = ()
    turned: Sequence[TextRun] = ()
    furniture: Sequence[TextRun] = ()
    text: str = ""


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*((box.left, box.top, box.right, box.bottom) for box in boxes), strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def join(words: Sequence[TextRun]) -> TextRun:
    box = around(words)
    size = sorted(word.size for word in words)[len(words) // 2]
    text = " ".join(word.text for word in words)
    is_bold = all(word.is_bold for word in words)
    return TextRun(box.left, box.top, box.right, box.bottom, text, size, is_bold, words, words[0].font)


def levels_of(runs: Iterable[TextRun]) -> list[list[TextRun]]:
    """Returns the runs that stand side by side, from the top down."""
    levels: list[list[TextRun]] = []
    for run in sorted(runs, key=lambda run: run.middle):
        if not levels or run.middle - levels[-1][0].middle > 0.3 * run.size:
            levels.append([])
        levels[-1].append(run)
    return levels


def mend(pieces: Iterable[Box]) -> Sequence[Box]:
    """Joins the pieces of horizontal lines. Word processors draw a rule cell by cell."""
    levels: list[list[Box]] = []
    for piece in sorted(pieces, key=lambda piece: piece.middle):
        if not levels or piece.middle - levels[-1][0].middle > 1:
            levels.append([])
        levels[-1].append(piece)
    rules: list[Box] = []
    for level in levels:
        first, *rest = sorted(level, key=lambda piece: piece.left)
        rules.append(first)
        for piece in rest:
            rules += [around([rules.pop(), piece])] if piece.left <= rules[-1].right + 1 else [piece]
    return rules
