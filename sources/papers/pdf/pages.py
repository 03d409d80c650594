"""This module opens a PDF: pdfplumber tells what lies where, and PDFium draws."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from io import BytesIO
from itertools import groupby

import pdfplumber
import pypdfium2
from pdfplumber.utils.exceptions import MalformedPDFException, PdfminerException

from hopweave.errors import ItemError
from hopweave.sources.papers.pdf.fractions import with_fractions
from hopweave.sources.papers.pdf.geometry import RULE_THICKNESS, Box, Glyph, Page, TextRun, around, mend
from hopweave.sources.papers.pdf.glyphs import lines_of, misleading_fonts, read_glyph, without_overprints
from hopweave.sources.papers.pdf.sheets import PageContents, read_sheet
from hopweave.sources.papers.pdf.strokes import strike_out, with_drawn_signs
from hopweave.sources.papers.pdf.visibility import blank_out
from hopweave.sources.papers.pictures import MAX_SIDE, encode

MAX_PAGES = 200
_MIN_CHARACTERS_A_PAGE = 100
_TAIL_BYTES = 2048
_ZOOM = 2.5
_MAX_TILT = 5

# It warns of every oddity in a file, and all that matters to a user ends among the rejects.
logging.getLogger("pdfminer").setLevel(logging.ERROR)
# A damaged page fails with whatever Python makes of it, since pdfplumber does not check its entries.
_FAULTS = (PdfminerException, MalformedPDFException, pypdfium2.PdfiumError, TypeError, ValueError, LookupError)


def read_pages(content: bytes) -> list[Page]:
    count = _count_pages(content)
    try:
        with pdfplumber.open(BytesIO(content)) as parsed, pypdfium2.PdfDocument(content) as drawn:
            if not count or len(parsed.pages) != count:
                raise ItemError("broken paper", f"only {len(parsed.pages)} of the PDF's {count} pages can be parsed")
            sheets = [read_sheet(page, drawn[number]) for number, page in enumerate(parsed.pages)]
    except _FAULTS as error:
        raise ItemError("broken paper", f"the PDF cannot be parsed: {error}") from error
    if sum(map(_is_scan, sheets)) * 2 > len(sheets):
        raise ItemError("scanned paper", "most pages are pictures, or have no text")
    misleading = misleading_fonts([(glyph.font, glyph.text) for sheet in sheets for glyph in sheet.glyphs])
    return [_page(number, sheet, misleading) for number, sheet in enumerate(sheets)]


def crop(content: bytes, number: int, box: Box) -> bytes:
    try:
        with pypdfium2.PdfDocument(content) as document:
            page = document[number]
            margins = (box.left, page.get_height() - box.bottom, page.get_width() - box.right, box.top)
            scale = min(_ZOOM, MAX_SIDE / max(box.width, box.height))
            return encode(page.render(scale=scale, crop=[max(0, margin) for margin in margins]).to_pil(), "PNG")
    except (pypdfium2.PdfiumError, ValueError) as error:
        raise ItemError("corrupt picture", f"page {number + 1} cannot be drawn: {error}") from error


def _count_pages(content: bytes) -> int:
    # Both parsers try to mend a file that is cut off, and would give a part of the paper as if it were all.
    if b"%%EOF" not in content.rstrip(b"\0")[-_TAIL_BYTES:]:
        raise ItemError("broken paper", "the file does not end as a PDF does: it is cut off, or is no PDF")
    try:
        with pypdfium2.PdfDocument(content) as document:
            count = len(document)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise ItemError("encrypted paper", "the PDF needs a password") from error
        raise ItemError("broken paper", f"the PDF is damaged or cut off: {error}") from error
    if count > MAX_PAGES:
        raise ItemError("paper too large", f"it has {count:,} pages, and the limit is {MAX_PAGES}")
    return count


def _is_scan(sheet: PageContents) -> bool:
    """A page that is one picture is a scan even if it has text, since that text was recognised and may be wrong."""
    page = sheet.box
    covered = any(box.width > 0.9 * page.width and box.height > 0.9 * page.height for box in sheet.pictures)
    readable = sum(not glyph.is_hidden and abs(glyph.angle) < _MAX_TILT for glyph in sheet.glyphs)
    return covered or readable < _MIN_CHARACTERS_A_PAGE


def _page(number: int, sheet: PageContents, misleading: set[str]) -> Page:
    glyphs = [
        glyph if text == glyph.text else replace(glyph, text=text)
        for glyph in sheet.glyphs
        if (text := read_glyph(glyph.text, is_misleading=glyph.font in misleading))
    ]
    shown = [glyph for glyph in glyphs if not glyph.is_hidden]
    level = without_overprints([glyph for glyph in glyphs if abs(glyph.angle) < _MAX_TILT])
    level, struck = strike_out(level, sheet.strokes)
    level, bars = with_fractions(level, [stroke for stroke in sheet.strokes if stroke not in struck])
    read = struck | bars
    level, symbols = with_drawn_signs(level, [mark for mark in sheet.marks if mark not in read])
    shapes = [box for box, _ in sheet.shapes]
    flat = [box for box in shapes if box.height <= RULE_THICKNESS < box.width]
    return Page(
        number=number,
        box=sheet.box,
        lines=list(lines_of(blank_out(level))),
        rules=[rule for rule in mend(flat) if rule not in read],
        posts=[box for box in shapes if box.width <= RULE_THICKNESS < box.height],
        shades=[box for box, is_tinted in sheet.shapes if is_tinted and box.height > RULE_THICKNESS],
        graphics=[box for box in (*shapes, *sheet.pictures) if box.width < sheet.box.width],
        symbols=symbols,
        # Text at any other angle is a watermark.
        turned=_turned([glyph for glyph in shown if abs(abs(glyph.angle) - 90) < _MAX_TILT]),
        text=sheet.text,
    )


def _turned(glyphs: Sequence[Glyph]) -> list[TextRun]:
    """Returns the lines of text on its side, without their spaces."""
    lines = []
    for _, group in groupby(glyphs, key=lambda glyph: round(glyph.centre)):
        box = around(line := list(group))
        text = "".join(glyph.text.strip() for glyph in line)
        lines.append(TextRun(box.left, box.top, box.right, box.bottom, text, box.width))
    return [line for line in lines if line.text]
