"""This module lists what one page draws, placed from the top left corner of the part of it that is shown."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import pypdfium2

from hopweave.sources.papers.pdf.geometry import RULE_THICKNESS, Box, Glyph, mend
from hopweave.sources.papers.pdf.glyphs import is_bold
from hopweave.sources.papers.pdf.rendering import Rendering
from hopweave.sources.papers.pdf.visibility import check_against

_DESCENT = 0.2
_MAX_MARK = 16


@dataclass(frozen=True)
class PageContents:
    """This lists what a page draws. `strokes` might strike text out, and `marks` are drawings of a glyph's size."""

    box: Box
    glyphs: list[Glyph]
    shapes: list[tuple[Box, bool]]
    pictures: list[Box]
    strokes: list[Box]
    marks: list[Box]
    text: str


def read_sheet(parsed: Any, drawn: pypdfium2.PdfPage) -> PageContents:
    x, y = _origin(parsed, drawn)

    def place(thing: dict[str, Any]) -> Box:
        return Box(thing["x0"] - x, thing["top"] - y, thing["x1"] - x, thing["bottom"] - y)

    strings = [number for number, (_, same) in enumerate(groupby(_states(parsed.layout))) for _ in same]
    glyphs = [_glyph(char, place(char), string) for char, string in zip(parsed.chars, strings, strict=True)]
    shapes = [(place(shape), _is_tinted(shape)) for shape in (*parsed.lines, *parsed.rects, *parsed.curves)]
    pictures = [place(image) for image in parsed.images]

    rendering = Rendering(drawn)
    glyphs = check_against(rendering, glyphs)
    boxes = [box for box, _ in shapes]
    flat = mend(filter(_is_flat, (*boxes, *pictures)))
    slanting = [box for box in map(place, parsed.lines) if RULE_THICKNESS < min(box.width, box.height) < _MAX_MARK]
    others = [box for box in boxes if _is_small(box) and not _is_flat(box)]
    # A picture may have a blank margin.
    inks = (rendering.ink_in(box) for box in pictures if _is_small(box) and box.height > RULE_THICKNESS)
    sheet = PageContents(
        box=Box(0, 0, *drawn.get_size()),
        glyphs=[glyph for glyph in glyphs if glyph.size > 0],
        shapes=shapes,
        pictures=pictures,
        strokes=[*filter(rendering.ink_in, (*flat, *slanting)), *rendering.strike_outs()],
        marks=[*filter(rendering.ink_in, (*filter(_is_small, flat), *others)), *filter(None, inks)],
        text=str(drawn.get_textpage().get_text_range()),
    )
    parsed.close()
    drawn.close()
    return sheet


def _origin(parsed: Any, drawn: pypdfium2.PdfPage) -> tuple[float, float]:
    """Returns where pdfplumber has the top left corner of the crop box, once the page is turned as it asks to be."""
    left, bottom, right, top = drawn.get_bbox()
    x0, y0, x1, y1 = parsed.page_obj.mediabox
    margins = (left - x0, y1 - top, x1 - right, bottom - y0)
    turns = parsed.rotation // 90
    return parsed.bbox[0] + margins[-turns], parsed.bbox[1] + margins[1 - turns]


def _states(item: Any) -> Iterator[int]:
    """Tells which graphics state each character has. The parser makes one for each text-showing operator."""
    if isinstance(item, Iterable):
        for child in item:
            yield from _states(child)
    elif hasattr(item, "fontname"):
        yield id(item.graphicstate)


def _glyph(char: dict[str, Any], box: Box, string: int) -> Glyph:
    across, up, shear, scale, _, origin = char["matrix"]
    angle = math.degrees(math.atan2(up, across))
    # Italics are often an upright font, sheared. That widens a letter's box until it covers the space after it.
    lean = min(abs(shear / scale) * box.height, box.width) if scale and not up else 0
    descent = origin - char["y0"]
    # The matrix leaves out how far a superscript is raised.
    baseline = box.bottom - (descent if descent > -0.01 else _DESCENT * box.height)
    # A maths font states the descent of its largest bracket, which puts all of its boxes under their line.
    bottom = baseline + _DESCENT * box.height if descent > 0.8 * box.height and not up else box.bottom
    return Glyph(
        box.left + _DESCENT * lean,
        bottom - box.height,
        box.right - (1 - _DESCENT) * lean,
        bottom,
        char["text"],
        box.height,
        is_bold(font := str(char["fontname"])),
        font=font,
        baseline=baseline,
        string=string,
        angle=angle if char["upright"] or abs(angle) > 45 else 180,
    )


def _is_tinted(shape: dict[str, Any]) -> bool:
    is_white = shape.get("non_stroking_color") in (1, (1,), (1, 1, 1), (0, 0, 0, 0))
    return shape["object_type"] == "rect" and bool(shape["fill"]) and not is_white


def _is_flat(box: Box) -> bool:
    return box.height <= RULE_THICKNESS and box.height < box.width


def _is_small(box: Box) -> bool:
    return max(box.width, box.height) < _MAX_MARK
