"""This module finds descriptions that fit one picture of a graph, and that its text doesn't give away."""

from collections.abc import Iterator
from itertools import combinations, islice, permutations

from hopweave.graphs.descriptions import DEPICTS, POSITION, DescriptionIndex, could_mean, gives_away
from hopweave.graphs.encyclopedia.subjects import implies
from hopweave.graphs.graph import Graph, Picture
from hopweave.graphs.view import box_of
from hopweave.hashing import seeded
from hopweave.records import Node, Sight

Description = tuple[Sight, ...]
PLAIN_KINDS = ("color", "material", "pattern", "shape", "pose")
"""The attributes of a thing that any two readers would give alike."""
_FAINT = ("man", "woman", "child")
"""Tags that so many pictures could bear that they are used last."""
_MOST_SIGHTS = 7
_MOST_LOOKS = 3


def describe(graph: Graph, picture: Picture, seed: int) -> list[Description]:
    """A few descriptions. Two sights are better than one, since it is less likely that a rival's labels miss both."""
    index = graph.index(DescriptionIndex)
    told = index.told(picture)
    sights = [sight for sight in dict.fromkeys(_sights(graph, picture)) if index.bearer(picture, sight)]
    sights = [s for s in sights if s.attribute in (None, POSITION) or not gives_away(told, str(s.value))]
    seeded(seed, picture.image.id).shuffle(sights)
    # A name that the text uses may stand in a look, but seldom leaves the look needed.
    named = {sight for sight in sights if sight.name and gives_away(told, sight.name)}
    sights.sort(key=lambda s: (s in named, s.attribute is None, s.attribute == POSITION, s.value in _FAINT))
    untold = [sight for sight in sights if sight not in named]
    for pool, by_names in ((untold, False), (untold, True), (sights, False)):
        for size in (2, 3) if by_names else (2, 3, 1):
            looks = (look for look in combinations(pool[:_MOST_SIGHTS], size) if not _repeats(look))
            looks = (look for look in looks if by_names or any(sight.attribute for sight in look))
            if unique := list(islice((look for look in looks if len(index.possible(look)) == 1), _MOST_LOOKS)):
                return unique
    return []


def _sights(graph: Graph, picture: Picture) -> Iterator[Sight]:
    for thing in picture.things:
        facts = [fact for fact in graph.seen.get(thing.id, ()) if not fact.negated]
        if picture.is_whole:
            yield from (Sight(attribute=fact.predicate, value=fact.value) for fact in facts)
        elif picture.view.is_plain(thing):
            yield Sight(name=thing.name)
            for fact in facts:
                sided = fact.predicate == POSITION and fact.value != "middle"
                plain = fact.predicate in PLAIN_KINDS and picture.view.worth_asking(
                    thing, fact.predicate, str(fact.value)
                )
                if sided or (plain and not (fact.predicate == "pose" and _is_cut_off(picture, thing))):
                    yield Sight(name=thing.name, attribute=fact.predicate, value=fact.value)


def _is_cut_off(picture: Picture, thing: Node) -> bool:
    """A head and shoulders may be standing or sitting."""
    _, top, _, height = box_of(thing)
    return top + height > 0.98 * picture.image.height


def _repeats(look: Description) -> bool:
    """Whether it speaks of one thing twice, as "a woman and a maid" may."""
    names = [name for sight in look if (name := sight.value if sight.attribute == DEPICTS else sight.name)]
    return any(could_mean(a, b) or implies(a, b) for a, b in permutations(names, 2))
