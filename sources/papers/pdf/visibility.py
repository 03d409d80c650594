"""This module finds the glyphs that a person cannot see, by whether they change the rendered page.

That covers every way of hiding text at once: its colour, opacity or render mode, a shape on top of it, a clipping path,
the page's edge, and a layer that is switched off.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from hopweave.sources.papers.pdf.geometry import Box, Glyph, around
from hopweave.sources.papers.pdf.rendering import MIN_CONTRAST, Pixels, Rendering
from hopweave.sources.papers.text import LOST

COVERED = f"{LOST}\u2063"
"""Stands for a glyph that is covered or cut off while the rest of its string is in view."""
_MIN_SIZE = 2.1
_MAX_LAYERS = 8
_TRACE = 3
_SOFT_HYPHEN = "\xad"
_NO_INK = "\u200b\u200c\u200d\u2060\u2061\u2062\u2063\u2064\ufeff" + _SOFT_HYPHEN

_String = list[Glyph]


def check_against(rendering: Rendering, glyphs: Sequence[Glyph]) -> list[Glyph]:
    """Marks the hidden glyphs, and leaves the rendering with only the visible strings switched on."""
    strings = [list(string) for _, string in groupby(glyphs, key=lambda glyph: glyph.string)]
    # If the two libraries count a page's strings differently, its text can only be switched on as a whole.
    is_matched = len(strings) == rendering.string_count
    every = range(rendering.string_count)
    for layer in _layers(strings, rendering) if is_matched else [set(range(len(strings)))]:
        contrast = rendering.contrast_of(layer if is_matched else every)
        for number in layer:
            strings[number] = _checked(strings[number], contrast, rendering)
    rendering.show({number for number in every if not (is_matched and strings[number][0].is_hidden)})
    return [glyph for string in strings for glyph in string]


def blank_out(glyphs: Sequence[Glyph]) -> Iterator[Glyph]:
    """Hidden glyphs become spaces, which hold their line together. In mid-word, they leave the word unreadable."""
    groups = [list(group) for _, group in groupby(glyphs, key=lambda glyph: glyph.is_hidden)]
    for index, group in enumerate(groups):
        if not group[0].is_hidden:
            yield from group
            continue
        is_inside = 0 < index < len(groups) - 1 and _splits_word(groups[index - 1][-1], group, groups[index + 1][0])
        yield from (replace(glyph, text=LOST if is_inside else " ") for glyph in group)


def _splits_word(before: Glyph, hidden: Sequence[Glyph], after: Glyph) -> bool:
    em, box = before.size, around(hidden)
    touches = abs(box.left - before.right) < 0.1 * em and abs(after.left - box.right) < 0.1 * em
    is_word = (before.text + after.text).isalnum() and not any(glyph.text.isspace() for glyph in hidden)
    return touches and is_word and box.width > 0.15 * em


def _layers(strings: Sequence[_String], rendering: Rendering) -> list[set[int]]:
    """Strings that touch are drawn apart, or a hidden one would be credited with the ink of the other."""
    taken = np.zeros(rendering.shape, np.uint8)
    layers: list[set[int]] = [set() for _ in range(_MAX_LAYERS)]
    for number, string in enumerate(strings):
        area = taken[rendering.window(around(string))]
        used = int(np.bitwise_or.reduce(area, axis=None))
        free = next((layer for layer in range(_MAX_LAYERS) if not used >> layer & 1), _MAX_LAYERS - 1)
        area |= 1 << free
        layers[free].add(number)
    return [layer for layer in layers if layer]


def _checked(string: _String, contrast: Pixels, rendering: Rendering) -> _String:
    inks = [int(contrast[rendering.window(_core(glyph))].max(initial=0)) for glyph in string]
    if all(map(_is_tiny, string)) or max(inks) < MIN_CONTRAST:
        # A string of spaces still parts two words.
        return [replace(glyph, is_hidden=True) for glyph in string] if any(g.text.strip() for g in string) else string
    checked = []
    for glyph, ink, after in zip(string, inks, [*string[1:], None], strict=True):
        text = glyph.text
        if text == _SOFT_HYPHEN and ink >= MIN_CONTRAST and (glyph.width or _leads_number(glyph, after)):
            text = "-"
        elif (
            text.isspace() and (len(string) == 1 or _leads_number(glyph, after)) and _is_bar(glyph, contrast, rendering)
        ):
            text = LOST
        elif ink < _TRACE and text.strip().strip(_NO_INK):
            # A full stop is kept, so that a covered sentence does not take the next one with it.
            is_stop = text in ".!?" and (after is None or after.text.isspace() or after.left - glyph.right > 1)
            text = COVERED + text * is_stop
        checked.append(glyph if text == glyph.text else replace(glyph, text=text))
    return checked


def _is_tiny(glyph: Glyph) -> bool:
    return max(glyph.width, glyph.height) < _MIN_SIZE or 0 < glyph.width < 0.05 * glyph.height


def _leads_number(glyph: Glyph, after: Glyph | None) -> bool:
    return after is not None and after.text.isdigit() and after.left > glyph.right - 0.1


def _is_bar(space: Glyph, contrast: Pixels, rendering: Rendering) -> bool:
    """Says whether what claims to be a space is drawn as a sign, and so is inked from side to side."""
    pixels = contrast[rendering.window(_core(space))]
    return space.width > 0.2 * space.size and bool((pixels >= MIN_CONTRAST).all(axis=1).any() and pixels.size)


def _core(glyph: Glyph) -> Box:
    """Returns where a glyph has ink if it is visible, and its neighbours have little."""
    if glyph.angle:
        return glyph
    em = max(glyph.height, glyph.width)
    # An accent may have no width, and be drawn beside its place.
    inset = 0.25 * glyph.width if glyph.width else -em
    if glyph.text.isascii() and glyph.text.isalnum():
        return Box(glyph.left + inset, glyph.baseline - 0.62 * em, glyph.right - inset, glyph.baseline + 0.05 * em)
    # TeX's root sign hangs from its baseline.
    bottom = max(glyph.bottom, glyph.baseline + (0.9 if glyph.text == "√" else 0.25) * em)
    return Box(glyph.left + inset, min(glyph.top, glyph.baseline - 0.8 * em), glyph.right - inset, bottom)
