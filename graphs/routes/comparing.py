"""This module compares two pictured things, where anyone who saw both would agree."""

from hopweave.graphs import lexicon
from hopweave.graphs.routes.sights import AREA, EXCLUSIVE, Sights, percent_of
from hopweave.records import Fact, Node

YES, NO = "yes", "no"
COMPARED = ("color", "material", AREA)
MIN_AREA_RATIO = 4
"""A box holds more than its thing, and much more if the thing is thin or lies aslant."""

Pictured = tuple[Sights, Node]


def reading(attribute: str, sights: Sights, thing: Node) -> Fact | None:
    """The fact by which a thing is compared."""
    if attribute == AREA:
        return sights.area(thing)
    return sights.value(thing, attribute) if attribute in EXCLUSIVE else None


def compared(attribute: str, first: Pictured, second: Pictured) -> tuple[str, tuple[Fact, Fact]] | None:
    """Whether two things have the same value, or whether the first has the larger area, with the facts that say so."""
    if not (one := reading(attribute, *first)) or not (other := reading(attribute, *second)):
        return None
    if attribute == AREA:
        a, b = percent_of(one), percent_of(other)
        answer = YES if a >= MIN_AREA_RATIO * b else NO if b >= MIN_AREA_RATIO * a else None
    else:
        answer = YES if one.value == other.value else None if lexicon.alike(str(one.value), str(other.value)) else NO
    return (answer, (one, other)) if answer else None
