"""This module finds the one thing that a description points at, among all that a reader might take it for."""

from collections.abc import Sequence
from typing import NamedTuple

from hopweave.errors import ItemError
from hopweave.graphs.routes.sights import Fit, Sights
from hopweave.records import Description, Fact, Node, Sight

Candidate = tuple[Sights, Node, Sequence[Node]]
"""A thing with its photo, and the things in that photo that the same noun could mean."""


class Pointed(NamedTuple):
    """What a description points at, and the facts by which it does."""

    thing: Node
    facts: tuple[Fact, ...]
    candidates: list[Node]
    """All that its noun could mean, where its look has to choose."""
    without: list[tuple[Sight, list[Node]]]
    """Each part, with the things that are left if it is forgotten."""


def point(description: Description, photos: Sequence[Sights]) -> Pointed:
    """Raises ItemError unless one thing is known to fit, and every other is known not to."""
    candidates: list[Candidate] = []
    for sights in photos:
        if description.image in (None, sights.photo.image):
            peers = sights.meant_by(description.noun)
            if not peers and description.image is None and not sights.lacks(description.noun):
                raise ItemError("description not unique", f"a photo might show an unmarked {description.noun}")
            candidates += [(sights, thing, peers) for thing in peers]
    if not description.look and description.image is not None and len(candidates) == 1:
        ((sights, thing, _),) = candidates
        if sights.sole(description.noun) is thing:
            return Pointed(thing, (sights.showing(thing),), [], [])
    return point_among(candidates, description.look)


def point_among(candidates: Sequence[Candidate], look: Sequence[Sight]) -> Pointed:
    if not look:
        raise ItemError("broken program", "a description needs a look")
    rows = [(thing, [sights.verdict(thing, sight, peers) for sight in look]) for sights, thing, peers in candidates]
    possible = [(thing, verdicts) for thing, verdicts in rows if () not in verdicts]
    if len(possible) != 1:
        raise ItemError("description not unique", f"it might fit {len(possible)} things")
    ((thing, verdicts),) = possible
    if None in verdicts:
        raise ItemError("doubtful look", f"the {thing.name} is not known to fit its description")
    without = [(sight, [one for one, row in rows if _might_fit(row, part)]) for part, sight in enumerate(look)]
    facts = tuple(fact for verdict in verdicts for fact in verdict or ())
    return Pointed(thing, facts, [one for one, _ in rows], without)


def _might_fit(verdicts: list[Fit], forgotten: int) -> bool:
    return all(verdict != () for part, verdict in enumerate(verdicts) if part != forgotten)
