"""This module decides which split an item falls in, and which split wins when its copies disagree."""

from collections.abc import Iterable

from hopweave.hashing import fraction
from hopweave.records import Split
from hopweave.settings import SplitSettings

_STRICTEST_FIRST: tuple[Split | None, ...] = ("test", "validation", "train", None)


def split_of(id: str, splits: SplitSettings) -> Split:
    """Picks a split by the id alone, so that datasets with different seeds can be mixed without leaking tests."""
    draw = fraction("split", id)
    if draw < splits.test:
        return "test"
    return "validation" if draw < splits.test + splits.validation else "train"


def strictness(pin: Split | None) -> int:
    """Sorts the split that a source pins an item to: test comes first, and no pin last."""
    return _STRICTEST_FIRST.index(pin)


def strictest(pins: Iterable[Split | None]) -> Split | None:
    return min(pins, key=strictness, default=None)
