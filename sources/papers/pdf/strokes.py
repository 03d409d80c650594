"""This module reads what is drawn in a line of text: a stroke through words, or a sign that is not a glyph."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hopweave.sources.papers.pdf.geometry import Box, Glyph, TextRun, around
from hopweave.sources.papers.text import LOST

_MAX_RISE = 16
"""How far above a baseline, in points, a drawing is looked for."""
# Distances are in ems.
_MIDWAY = (0.12, 0.55)
_THIN = 0.22
_TOUCHING = 0.35
_CELL_GAP = 0.62
_MINUS = "\u2212"
_BY_BARS_AND_STEMS = {(1, 0): _MINUS, (2, 0): "=", (1, 1): "+", (2, 1): "±"}


class Baselines:
    """This finds the inked glyphs near a height."""

    def __init__(self, glyphs: Sequence[Glyph]) -> None:
        self._glyphs = sorted((glyph for glyph in glyphs if glyph.text.strip()), key=lambda glyph: glyph.baseline)

    def beside(self, box: Box, low: float, high: float) -> list[Glyph]:
        """Returns the glyphs above whose baseline the box's middle lies by `low` to `high` ems."""
        start, end = (
            bisect_left(self._glyphs, box.middle + edge * _MAX_RISE, key=lambda glyph: glyph.baseline)
            for edge in (min(low, 0), 1)
        )
        return [glyph for glyph in self._glyphs[start:end] if low <= _rise(box, glyph) <= high]


def strike_out(glyphs: Sequence[Glyph], strokes: Sequence[Box]) -> tuple[list[Glyph], set[Box]]:
    """Hides the glyphs that are struck out, and returns them all with those strokes. A rule runs past the text."""
    baselines = Baselines([glyph for glyph in glyphs if not glyph.is_hidden])
    deleted: set[int] = set()
    used = set()
    for stroke in strokes:
        crossed = [glyph for glyph in baselines.beside(stroke, *_MIDWAY) if stroke.left < glyph.centre < stroke.right]
        if crossed and stroke.width - around(crossed).width < crossed[0].size and stroke.height < 1.4 * crossed[0].size:
            used.add(stroke)
            # Superscripts go with their words.
            near = baselines.beside(stroke, -0.3, 0.8)
            deleted.update(id(glyph) for glyph in near if stroke.left < glyph.centre < stroke.right)
    return [replace(glyph, is_hidden=True) if id(glyph) in deleted else glyph for glyph in glyphs], used


def with_drawn_signs(glyphs: Sequence[Glyph], marks: Sequence[Box]) -> tuple[list[Glyph], list[TextRun]]:
    """Puts the drawn signs among the glyphs, and also returns the drawings that stand apart on a line of text."""
    baselines = Baselines([glyph for glyph in glyphs if not glyph.is_hidden])
    before: dict[int, list[Glyph]] = defaultdict(list)
    after: dict[int, list[Glyph]] = defaultdict(list)
    symbols: list[TextRun] = []
    for parts in _drawings(marks, baselines):
        box = around(parts)
        line = baselines.beside(box, -0.15, 0.8)
        if not line:
            continue
        last = max((glyph for glyph in line if glyph.centre < box.centre), key=lambda g: g.right, default=None)
        first = min((glyph for glyph in line if glyph.centre >= box.centre), key=lambda g: g.left, default=None)
        nearest = min(line, key=box.gap_to)
        host = first if first and box.gap_to(first) < _CELL_GAP * first.size else nearest
        if not (text := _sign(parts, host)):
            continue
        follows, leads = (g is not None and box.gap_to(g) < _TOUCHING * g.size for g in (last, first))
        sign = replace(host, left=box.left, right=box.right, text=text)
        if box.gap_to(host) >= _CELL_GAP * host.size:
            symbols += [sign] if text not in ".·" else []
        elif host is first and (text not in (LOST, ".", "·") or (leads and first.text in "0123456789.")):
            # A sign's ink is narrower than its glyph would be.
            is_tight = text in ".·_" or not (last and box.gap_to(last) < _CELL_GAP * host.size)
            left = last.right if last and follows and text in ".·_" else box.left
            before[id(host)].append(replace(sign, left=left, right=host.left if is_tight else box.right))
        elif text not in (LOST, ".", "·"):
            after[id(host)].append(sign)
    return [each for glyph in glyphs for each in (*before[id(glyph)], glyph, *after[id(glyph)])], symbols


def _drawings(marks: Sequence[Box], baselines: Baselines) -> Iterator[list[Box]]:
    """Finds the marks that stand in a line of text where it has no glyph, grouped by the sign that they make."""
    lines: dict[int, list[Box]] = defaultdict(list)
    ems: dict[int, float] = {}
    for mark in marks:
        host = min(baselines.beside(mark, -0.15, 0.8), key=mark.gap_to, default=None)
        # An underline, an accent and a fraction's bar have a glyph right over or under them.
        if host and not any(_is_on(mark, glyph) for glyph in baselines.beside(mark, -0.55, 0.95)):
            lines[round(host.baseline)].append(mark)
            ems[round(host.baseline)] = host.size
    for level, line in lines.items():
        groups: list[list[Box]] = []
        reach = 0.0
        for mark in sorted(set(line), key=lambda mark: mark.left):
            # The dashes or dots of a broken line make one group, which is too wide to be a sign.
            if not groups or mark.left > reach + (0.5 * ems[level] if _is_like(mark, groups[-1][-1]) else 0.3):
                groups.append([])
            groups[-1].append(mark)
            reach = max(reach, mark.right)
        yield from groups


def _sign(parts: Sequence[Box], host: Glyph) -> str:
    """Reads a drawing. It is LOST if it is an unknown symbol, and nothing if it is part of a ruling."""
    box, em = around(parts), host.size
    thin, rise = _THIN * em, _rise(box, host)
    if box.width <= thin:
        return "" if box.height > thin else "." if rise < 0.2 else "·" if rise < _MIDWAY[1] else ""
    if box.height <= thin:
        # TeX draws its underscore as a rule on the baseline.
        if abs(rise) < 0.1 and box.width < 0.6 * em and box.gap_to(host) < 0.15 * em:
            return "_"
        return _MINUS if box.width < 1.2 * em and _MIDWAY[0] <= rise <= _MIDWAY[1] else ""
    if box.height > 1.1 * em:
        return ""
    bars, stems = (
        sum(part.height <= thin < part.width for part in parts),
        sum(part.width <= thin < part.height for part in parts),
    )
    is_plain = bars + stems == len(parts) and all(abs(part.centre - box.centre) < thin / 2 for part in parts)
    return _BY_BARS_AND_STEMS.get((bars, stems), LOST) if is_plain else LOST


def _rise(box: Box, glyph: Glyph) -> float:
    return (glyph.baseline - box.middle) / glyph.size


def _is_on(mark: Box, glyph: Glyph) -> bool:
    return glyph.left < mark.centre < glyph.right or mark.left < glyph.centre < mark.right


def _is_like(mark: Box, other: Box) -> bool:
    return abs(mark.width - other.width) < 0.2 and abs(mark.middle - other.middle) < 0.2
