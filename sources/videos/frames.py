"""This module chooses the frame that stands for a cue."""

from collections.abc import Callable, Sequence
from itertools import combinations, pairwise

from hopweave.errors import ItemError
from hopweave.sources.videos.footage import Footage
from hopweave.sources.videos.stills import Still
from hopweave.videos import Cue

SAMPLES = 7
MOMENT = 0.5
"""A cue of fewer seconds marks a moment. It is taken to describe this long from its start."""
MARGIN = 0.1
"""The share of a cue that is left out at each end, since nobody times one to the frame."""
MIN_SHARPNESS = 10.0
SHARP_ENOUGH = 0.6
"""Of the cue's sharpest still."""

_CUT_CHANGE = 0.5
_OTHER_SCENE = 0.6
_INSTANT = 0.1
_DISSOLVE = 1.0
"""Seconds. The samples of a short cue are closer than this, and each may show only a step of a dissolve."""

Fit = Callable[[Sequence[Still]], Sequence[float]]
"""How well each still fits the cue."""


def choose_still(footage: Footage, cue: Cue, taken: Sequence[Still], fit: Fit | None = None) -> Still:
    """Picks the sharp still that fits best, or else the one nearest the cue's middle, or raises ItemError.

    Its time lies within the cue, even if the frame has been on screen since long before.
    """
    if cue.start >= footage.duration:
        raise ItemError("past the end", f"the video lasts {footage.duration:.1f} s")
    length = min(max(cue.end, cue.start + MOMENT), footage.duration) - cue.start
    off_centre: dict[Still, int] = {}
    for step in range(SAMPLES):
        moment = cue.start + length * (MARGIN + (1 - 2 * MARGIN) * step / (SAMPLES - 1))
        still = footage.still(moment)
        if still.time <= cue.start:
            still.time = round(moment, 3)
        if still.time <= cue.start + length:
            off_centre[still] = abs(step - SAMPLES // 2)
    if not off_centre:
        raise ItemError("blank frames", f"the picture only starts at {still.time:.1f} s")

    lit = [still for still in off_centre if not still.blank]
    if not lit:
        raise ItemError("blank frames", "all are black, or of one colour")
    close = (pair for pair in combinations(lit, 2) if pair[1].time - pair[0].time <= _DISSOLVE)
    dissolves = [(before, after) for before, after in close if before.recoloured(after) > _OTHER_SCENE]
    for before, after in [*pairwise(lit), *dissolves]:
        if _cut_between(footage, before, after):
            raise ItemError("crosses a cut", f"between {before.time:.1f} and {after.time:.1f} s")
    least = max(MIN_SHARPNESS, SHARP_ENOUGH * max(still.sharpness for still in lit))
    sharp = [still for still in lit if still.sharpness >= least]
    if not sharp:
        raise ItemError("blurred frames", "none is sharp")
    fresh = (still for still in sorted(sharp, key=off_centre.__getitem__) if not any(map(still.repeats, taken)))
    best = _fittest(list(fresh), fit) if fit else next(fresh, None)
    if best is None:
        raise ItemError("repeated frame", "another cue has the same picture")
    return best


def _fittest(stills: list[Still], fit: Fit) -> Still | None:
    stills.sort(key=lambda still: still.time)
    return max(zip(stills, fit(stills), strict=True), key=lambda scored: scored[1])[0] if stills else None


def _cut_between(footage: Footage, before: Still, after: Still) -> bool:
    """Closes in on the greatest change. Motion shrinks with the gap, and a cut does not."""
    # A dissolve shrinks too, but leaves other colours behind.
    if before.recoloured(after) > _OTHER_SCENE:
        return True
    start = before.time
    while before.rearranged(after) > _CUT_CHANGE:
        if after.time - start <= _INSTANT:
            return True
        moment = (start + after.time) / 2
        middle = footage.still(moment)
        if before.rearranged(middle) >= middle.rearranged(after):
            after = middle
        else:
            before, start = middle, moment
    return False
