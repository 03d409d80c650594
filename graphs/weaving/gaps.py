"""This module leaves a few invented facts out of a world, so that some chains lead nowhere."""

from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Sequence
from random import Random

from msgspec.structs import replace

from hopweave.records import World

MIN_LANES = 3
"""A relation with fewer subjects than this keeps them all, since a chain needs a decoy."""
RELATIONS_PER_GAP = 2

Triple = tuple[Hashable, str, Hashable]


def choose_gaps(triples: Sequence[Triple], pictured: Container[Hashable], rng: Random) -> set[int]:
    """Gives the places of the facts to leave out: one each of half of the relations that have no gap yet.

    No entity loses its last fact, and none loses two, so that the passages still introduce every one.
    """
    by_predicate: defaultdict[str, list[int]] = defaultdict(list)
    for place, (_, predicate, _) in enumerate(triples):
        by_predicate[predicate].append(place)
    facts = Counter(end for one, _, other in triples for end in (one, other))
    free = {end for end, count in facts.items() if count > 1 or end in pictured}
    subjects = {predicate: {triples[place][0] for place in places} for predicate, places in by_predicate.items()}

    def has_gap(own: set[Hashable]) -> bool:
        """Whether a lane lacks the relation already, whose entity has facts enough for a chain to come by."""
        return any(own < others and not free.isdisjoint(others - own) for others in subjects.values())

    wide = [by_predicate[name] for name, own in subjects.items() if len(own) >= MIN_LANES and not has_gap(own)]
    gaps: set[int] = set()
    for places in rng.sample(wide, -(-len(wide) // RELATIONS_PER_GAP)):
        if options := [place for place in places if triples[place][0] in free and triples[place][2] in free]:
            gaps.add(place := rng.choice(options))
            free -= {triples[place][0], triples[place][2]}
    return gaps


def with_gaps(world: World, rng: Random) -> World:
    """Takes some invented facts out of a world whose passages are yet to be written."""
    invented = [fact for fact in world.facts if (fact.seen_in, fact.origin) == ("text", "invented") and fact.object]
    pictured = {node.id for node in world.nodes if node.image is not None}
    gaps = choose_gaps([(fact.subject, fact.predicate, fact.object) for fact in invented], pictured, rng)
    dropped = {invented[place].id for place in gaps}
    return replace(world, facts=[fact for fact in world.facts if fact.id not in dropped])
