"""This module draws a table as a plain, ruled image, and says where each cell is."""

import io
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from itertools import accumulate

from PIL import Image, ImageDraw, ImageFont

from hopweave.errors import ItemError
from hopweave.papers import Cell
from hopweave.records import Box

MAX_SIDE = 2400
"""Most vision models shrink a larger image until its type can no longer be read."""
MAX_CELLS = 4000

_SIZE, _MARK_SIZE, _LEADING = 18, 13, 23
_PAD_X, _PAD_Y, _MARGIN = 10, 5, 8
_WRAP_WIDTHS = (380, 240, 150)
_PAPER, _SHADE, _RULE, _INK = 255, 232, 150, 0


@dataclass(frozen=True)
class TableImage:
    """A table drawn as a PNG. `boxes` has each cell under the row and column of its top left place."""

    content: bytes
    width: int
    height: int
    boxes: dict[tuple[int, int], Box]


@dataclass(frozen=True)
class _Block:
    """A cell's text, broken into lines."""

    cell: Cell
    is_header: bool
    lines: list[str]

    @property
    def marks(self) -> str:
        return _printable(",".join(self.cell.marks))

    @property
    def width(self) -> int:
        text = max(map(_font(self.is_header).getlength, self.lines))
        return round(text + _font(False, _MARK_SIZE).getlength(self.marks)) + 2 * _PAD_X

    @property
    def height(self) -> int:
        return len(self.lines) * _LEADING + 2 * _PAD_Y


def draw_table(cells: Sequence[Cell], header_rows: int) -> TableImage:
    """Draws the cells as an image, and raises ItemError if the table would not be legible."""
    for wrap in _WRAP_WIDTHS if len(cells) <= MAX_CELLS else ():
        blocks = [_block(cell, cell.row < header_rows, wrap) for cell in cells]
        lefts = _edges((block.cell.column, block.cell.columns, block.width) for block in blocks)
        tops = _edges((block.cell.row, block.cell.rows, block.height) for block in blocks)
        if max(lefts[-1], tops[-1]) + _MARGIN <= MAX_SIDE:
            return _draw(blocks, lefts, tops)
    raise ItemError("table too large", f"it does not fit in {MAX_SIDE} by {MAX_SIDE} pixels")


def _block(cell: Cell, is_header: bool, wrap: int) -> _Block:
    lines = [""]
    for word in _printable(cell.text).split():
        longer = f"{lines[-1]} {word}".lstrip()
        if lines[-1] and _font(is_header).getlength(longer) > wrap * cell.columns:
            lines.append(word)
        else:
            lines[-1] = longer
    return _Block(cell, is_header, lines)


def _edges(needs: Iterable[tuple[int, int, int]]) -> list[int]:
    """Where the rules go, given each cell's first track, span and size. A span widens its tracks alike."""
    narrow_first = sorted(needs, key=lambda need: need[1])
    sizes = [0] * max(first + span for first, span, _ in narrow_first)
    for first, span, size in narrow_first:
        lack = max(0, size - sum(sizes[first : first + span]))
        for track in range(first, first + span):
            sizes[track] += -(-lack // span)
    return list(accumulate(sizes, initial=_MARGIN))


def _draw(blocks: Sequence[_Block], lefts: Sequence[int], tops: Sequence[int]) -> TableImage:
    image = Image.new("L", (lefts[-1] + _MARGIN, tops[-1] + _MARGIN), _PAPER)
    pen, boxes = ImageDraw.Draw(image), {}
    for block in blocks:
        cell, font = block.cell, _font(block.is_header)
        left, right = lefts[cell.column], lefts[cell.column + cell.columns]
        top, bottom = tops[cell.row], tops[cell.row + cell.rows]
        boxes[cell.row, cell.column] = left, top, right - left, bottom - top
        pen.rectangle((left, top, right, bottom), _SHADE if block.is_header else _PAPER, _RULE)
        x = (left + right - block.width) // 2 + _PAD_X if cell.column and cell.columns > 1 else left + _PAD_X
        y = (top + bottom - block.height) // 2 + _PAD_Y
        for number, line in enumerate(block.lines):
            pen.text((x, y + number * _LEADING), line, _INK, font)
        end = x + font.getlength(block.lines[-1]) + 1, y + (len(block.lines) - 1) * _LEADING - 2
        pen.text(end, block.marks, _INK, _font(False, _MARK_SIZE))
    content = io.BytesIO()
    image.save(content, "PNG")
    return TableImage(content.getvalue(), *image.size, boxes)


def _printable(text: str) -> str:
    return text if text.isascii() else "".join(map(_glyphs, text))


@cache
def _glyphs(character: str) -> str:
    """Gives a character, or its plain form if the font lacks it. Raises rather than draw an empty box."""
    missing = bytes(_font(False).getmask("\U0010ffff"))
    for form in (character, unicodedata.normalize("NFKC", character)):
        if all(bytes(_font(False).getmask(glyph)) != missing for glyph in form):
            return form
    raise ItemError("missing glyph", f"the font has no {character!r}")


@cache
def _font(bold: bool, size: int = _SIZE) -> ImageFont.FreeTypeFont:
    """Loads matplotlib's DejaVu Sans with Pillow's basic layout engine, so that every machine draws alike."""
    file = distribution("matplotlib").locate_file(f"matplotlib/mpl-data/fonts/ttf/DejaVuSans{'-Bold' * bold}.ttf")
    return ImageFont.truetype(str(file), size, layout_engine=ImageFont.Layout.BASIC)
