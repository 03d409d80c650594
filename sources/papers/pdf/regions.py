"""This module finds the part of a page that a caption belongs to."""

from collections.abc import Container, Sequence

from hopweave.sources.papers.pdf.blocks import is_prose, label_of
from hopweave.sources.papers.pdf.geometry import Box, Page, TextRun, around

OVERLAP = 3.5
"""How far a table's top rule may reach into its caption. LaTeX sets it right on the baseline."""
_MAX_GAP = 40
_SAME_EDGE = 4
_MIN_RULE = 60
_MIN_FIGURE = 40


def table_region(page: Page, caption: Box, taken: Container[Box]) -> Box | None:
    """A table lies between rules of one length, below its caption or above it: whichever is nearer."""
    rules = [rule for rule in page.rules if rule.width > _MIN_RULE and rule.shares_x(caption)]
    below = _ruled(page, [rule for rule in rules if rule.middle > caption.bottom - OVERLAP])
    above = _ruled(page, [rule for rule in reversed(rules) if rule.middle < caption.top + 2])
    gaps = {
        region: max(region.top - caption.bottom, caption.top - region.bottom)
        for region in (below, above)
        if region and region not in taken
    }
    return min((region for region in gaps if gaps[region] < _MAX_GAP), key=gaps.__getitem__, default=None)


def region_from(page: Page, line: Box) -> Box | None:
    """Returns the ruled region that starts with this line."""
    rules = [rule for rule in page.rules if rule.width > _MIN_RULE and rule.shares_x(line)]
    region = _ruled(page, [rule for rule in rules if rule.middle > line.top - line.height])
    return region if region and region.holds(line) else None


def figure_region(page: Page, caption: Box, barriers: Sequence[Box]) -> Box | None:
    """Returns all that is drawn between the caption and the nearest text above it, or failing that, below it."""
    near = [box for box in barriers if box.shares_x(caption)]
    ceiling = max((box.bottom for box in near if box.bottom <= caption.top), default=page.box.top)
    floor = min((box.top for box in near if box.top >= caption.bottom), default=page.box.bottom)
    for top, bottom in ((ceiling, caption.top), (caption.bottom, floor)):
        drawn = [box for box in page.graphics if top - 2 <= box.top and box.bottom <= bottom + 2]
        seeds = [box for box in drawn if box.shares_x(caption) and box.bottom - box.top > 3]
        if not seeds:
            continue
        region = around(seeds)
        beside = [box for box in barriers if box.shares_y(region) and not box.shares_x(caption)]
        # With no column of text beside it, a figure may be much wider than its caption.
        region = around([region, *(box for box in drawn if box.shares_y(region) and not beside)])
        lettering = [line for line in page.lines if top <= line.top and line.bottom <= bottom]
        for _ in ("ticks", "axis titles"):
            reach = region.grown(12)
            region = around([region, *(line for line in lettering if line.shares_x(reach) and line.shares_y(reach))])
        if min(region.width, region.bottom - region.top) >= _MIN_FIGURE:
            padded = region.grown(3)
            return Box(padded.left, max(padded.top, top), padded.right, min(padded.bottom, bottom))
    return None


def _ruled(page: Page, rules: Sequence[Box]) -> Box | None:
    """Returns the bands from the first rule on, until one holds something other than cells."""
    if not rules:
        return None
    frame = max((rule for rule in rules if abs(rule.middle - rules[0].middle) < 6), key=lambda rule: rule.width)
    edges = [rule for rule in rules if abs(rule.left - frame.left) + abs(rule.right - frame.right) < 2 * _SAME_EDGE]
    region, last = None, frame
    for edge in edges[1:]:
        band = around([last, edge])
        lines = [
            line
            for line in (*page.lines, *page.furniture)
            if band.top < line.middle < band.bottom and line.shares_x(band)
        ]
        if _ends_table(lines, band):
            break
        # Notes may have a rule under them too, so the table ends with the last band that has cells side by side.
        if _has_columns(lines):
            region = around([frame, edge])
        last = edge
    return region


def _ends_table(lines: Sequence[TextRun], band: Box) -> bool:
    if not lines:
        return band.bottom - band.top > _MAX_GAP
    if any(label_of(line) or line.left < band.left - 12 or line.right > band.right + 12 for line in lines):
        return True
    prose = [line for line in lines if is_prose(line) and line.left < band.left + 20 and line.width > 0.45 * band.width]
    return sum(not _has_gaps(line) and all(is_prose(o) for o in lines if o.shares_y(line)) for line in prose) > 2


def _has_columns(lines: Sequence[TextRun]) -> bool:
    return any(
        _has_gaps(line) or any(line.shares_y(other) and line.right < other.left for other in lines) for line in lines
    )


def _has_gaps(line: TextRun) -> bool:
    return any(after.left - before.right > line.size for before, after in zip(line.words, line.words[1:], strict=False))
