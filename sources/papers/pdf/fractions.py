"""This module writes each stacked fraction or root in a line as one glyph, which is whole or else a hole."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from hopweave.sources.papers import maths
from hopweave.sources.papers.pdf.geometry import Box, Glyph, around
from hopweave.sources.papers.pdf.strokes import Baselines
from hopweave.sources.papers.text import LOST

# Distances are in ems.
_MAX_WIDTH = 20
_SLACK = 0.35
"""How much wider than its terms a bar may be."""
_AXIS = (0.15, 0.42)
"""How far above the line's baseline a fraction's bar lies."""
_BESIDE = 0.7
_TOUCHING = 0.1
_WORD_GAP = 0.2


def with_fractions(glyphs: Sequence[Glyph], strokes: Sequence[Box]) -> tuple[list[Glyph], set[Box]]:
    """Returns the glyphs, and the strokes that are fraction bars. A bar's terms fill it and are drawn in turn."""
    inked = [glyph for glyph in glyphs if glyph.text.strip() and not glyph.is_hidden]
    order = {id(glyph): index for index, glyph in enumerate(inked)}
    baselines = Baselines(inked)
    wholes: dict[int, Glyph] = {}
    bars = set()
    # The wider bar comes later, so that a formula within a formula makes a hole of both.
    for bar in sorted(strokes, key=lambda stroke: stroke.width):
        near = [glyph for glyph in baselines.beside(bar, -1, 1.8) if bar.left < glyph.centre < bar.right]
        for run in _runs(sorted(order[id(glyph)] for glyph in near)):
            terms, before = inked[run], inked[max(run.start - 2, 0) : run.start]
            if bar.width > _MAX_WIDTH * terms[0].size:
                continue
            parts, whole = _root(bar, terms, before) or (terms, _fraction(bar, terms, baselines))
            if whole:
                box = around([*parts, bar])
                text = LOST if any(id(part) in wholes for part in parts) else whole.text
                wholes |= dict.fromkeys(map(id, parts), replace(whole, left=box.left, right=box.right, text=text))
                bars.add(bar)
    return _replaced(glyphs, wholes), bars


def _runs(places: Sequence[int]) -> Iterator[slice]:
    for _, pairs in groupby(enumerate(places), key=lambda pair: pair[1] - pair[0]):
        run = [place for _, place in pairs]
        yield slice(run[0], run[-1] + 1)


def _root(bar: Box, terms: Sequence[Glyph], before: Sequence[Glyph]) -> tuple[list[Glyph], Glyph] | None:
    """Returns a root's glyphs, and what they read as. The font of a tall sign does not say what it is."""
    sign = before[-1] if before else None
    if not sign or sign.text not in ("√", LOST) or abs(sign.right - bar.left) > _TOUCHING * sign.size:
        return None
    if any(term.baseline < bar.middle for term in terms) or not _fills(bar, terms):
        return None
    degree = [glyph for glyph in before[:-1] if sign.left < glyph.centre < sign.right]
    base = max(terms, key=lambda glyph: (round(glyph.size), glyph.baseline))
    text = LOST if degree or sign.text == LOST else maths.root(_term(terms))
    return [*degree, sign, *terms], replace(base, text=text)


def _fraction(bar: Box, run: Sequence[Glyph], baselines: Baselines) -> Glyph | None:
    """Makes a fraction's glyph, placed and sized as the text beside it. An underline or a rule has no such text."""
    above = [glyph for glyph in run if glyph.baseline < bar.middle]
    below = run[len(above) :]
    if not above or not below or run[: len(above)] != above or not _fills(bar, run):
        return None
    size = max(glyph.size for glyph in run)
    if abs(around(above).centre - around(below).centre) > _SLACK * size:
        return None
    hosts = [
        glyph
        for glyph in baselines.beside(bar, -0.1, 0.9)
        if glyph not in run and (0 < bar.gap_to(glyph) + 1 < _BESIDE * glyph.size or size < 0.85 * glyph.size)
    ]
    if not hosts:
        return None
    on_axis = [glyph for glyph in hosts if _AXIS[0] < (glyph.baseline - bar.middle) / glyph.size < _AXIS[1]]
    host = min(on_axis or hosts, key=lambda glyph: (-round(glyph.size), bar.gap_to(glyph)))
    return replace(host, text=maths.fraction(_term(above), _term(below)) if on_axis else LOST)


def _fills(bar: Box, run: Sequence[Glyph]) -> bool:
    box = around(run)
    return max(abs(bar.left - box.left), abs(bar.right - box.right)) < _SLACK * run[0].size


def _term(glyphs: Sequence[Glyph]) -> str:
    """A term that has an exponent or an index is not read."""
    text = glyphs[0].text
    for last, glyph in pairwise(glyphs):
        if abs(glyph.baseline - last.baseline) > 0.1 * last.size:
            return LOST
        text += " " * (glyph.left - last.right > _WORD_GAP * last.size) + glyph.text
    return text


def _replaced(glyphs: Sequence[Glyph], wholes: dict[int, Glyph]) -> list[Glyph]:
    kept: list[Glyph] = []
    for glyph in glyphs:
        whole = wholes.get(id(glyph), glyph)
        is_within = bool(kept) and not glyph.text.strip() and kept[-1].left < glyph.centre < kept[-1].right
        if not kept or not (whole is kept[-1] or (is_within and wholes)):
            kept.append(whole)
    return kept
