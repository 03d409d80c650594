"""This module draws a page with chosen parts of its text, so that what each part adds to the page can be measured."""

import math
from collections.abc import Container, Iterator

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from PIL import Image, ImageChops
from pypdfium2 import raw

from hopweave.sources.papers.pdf.geometry import Box, around

MIN_CONTRAST = 16
"""The least difference, out of 255, that counts as visible."""
_SCALE = 2
_MAX_PIXELS = 12_000_000
_MAX_FORM_DEPTH = 64

Pixels = NDArray[np.uint8]


class Rendering:
    """A rendering is a page as PDFium shows it. Its strings of text are numbered in the order of drawing."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._page = page
        self._strings = list(page.get_objects([raw.FPDF_PAGEOBJ_TEXT], _MAX_FORM_DEPTH))
        self._scale = min(_SCALE, math.sqrt(_MAX_PIXELS / max(1, page.get_width() * page.get_height())))
        self._bare = self._draw(())
        self._grey = np.asarray(self._bare.convert("L"))
        self.string_count = len(self._strings)
        self.shape = self._grey.shape

    def show(self, strings: Container[int]) -> None:
        """Switches these strings on, and all others off."""
        for number, string in enumerate(self._strings):
            raw.FPDFPageObj_SetIsActive(string, number in strings)

    def contrast_of(self, strings: Container[int]) -> Pixels:
        """Returns how much these strings change each pixel of the page without its text."""
        return np.asarray(ImageChops.difference(self._draw(strings), self._bare).convert("L"))

    def window(self, box: Box) -> tuple[slice, slice]:
        """Returns the rows and columns of the pixels under a box. There are none if it is off the page."""
        top, bottom, left, right = (edge * self._scale for edge in (box.top, box.bottom, box.left, box.right))
        return (
            slice(max(0, math.floor(top)), max(0, math.ceil(bottom))),
            slice(max(0, math.floor(left)), max(0, math.ceil(right))),
        )

    def ink_in(self, box: Box) -> Box | None:
        """Returns the part of a box in which something other than text stands out from its surroundings, if any."""
        rows, columns = self.window(box.grown(1))
        pixels = self._grey[rows, columns].astype(int)
        if not pixels.size:
            return None
        ys, xs = np.nonzero(abs(pixels - pixels[0, 0]) >= MIN_CONTRAST)
        if not ys.size:
            return None
        ys, xs = ys + rows.start, xs + columns.start
        return Box(*(float(edge) / self._scale for edge in (xs.min(), ys.min(), xs.max() + 1, ys.max() + 1)))

    def strike_outs(self) -> Iterator[Box]:
        """Yields the lines of the annotations that strike text out."""
        for index in range(raw.FPDFPage_GetAnnotCount(self._page)):
            note, quad = raw.FPDFPage_GetAnnot(self._page, index), raw.FS_QUADPOINTSF()
            is_shown = not raw.FPDFAnnot_GetFlags(note) & raw.FPDF_ANNOT_FLAG_HIDDEN
            if is_shown and raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_STRIKEOUT:
                for part in range(raw.FPDFAnnot_CountAttachmentPoints(note)):
                    raw.FPDFAnnot_GetAttachmentPoints(note, part, quad)
                    corners = (quad.x1, quad.y1), (quad.x2, quad.y2), (quad.x3, quad.y3), (quad.x4, quad.y4)
                    box = around(self._point(*corner) for corner in corners)
                    yield Box(box.left, box.middle, box.right, box.middle)
            raw.FPDFPage_CloseAnnot(note)

    def _point(self, x: float, y: float) -> Box:
        converter = pypdfium2.PdfPosConv(self._page, (0, 0, *self._bare.size, 0))
        left, top = (pixel / self._scale for pixel in converter.to_bitmap(x, y))
        return Box(left, top, left, top)

    def _draw(self, strings: Container[int]) -> Image.Image:
        self.show(strings)
        image: Image.Image = self._page.render(scale=self._scale).to_pil()
        return image
