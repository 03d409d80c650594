"""This module finds descriptions that fit one picture of a graph, and that its text doesn't give away."""

from collections.abc import Iterator
from itertools import combinations, islice, permutations

from hopweave.domains import Feature
from hopweave.graphs import geometry
from hopweave.graphs.descriptions import DEPICTS, DescriptionIndex, could_mean, gives_away
from hopweave.graphs.encyclopedia.subjects import SLIGHT, hints_at, implies
from hopweave.graphs.graph import Graph, Picture
from hopweave.graphs.routes.sights import PHOTOGRAPH
from hopweave.graphs.view import box_of
from hopweave.hashing import seeded
from hopweave.records import Sight

Description = tuple[Sight, ...]
PLAIN_KINDS = ("color", "material", "pattern")
"""The attributes of a thing that any two readers would give alike."""
_FAINT = ("man", "woman", "child")
"""Tags that so many pictures could bear that they are used last, as are names, which a reader may not know by sight."""
_LEAST_AREA = 0.02
"""The share of its photo that a thing must fill if the photo is to be found by it."""
_MOST_SIGHTS = 7


def describe(graph: Graph, picture: Picture, seed: int, most: int = 3) -> list[Description]:
    """A few descriptions. Two sights are better than one, since it is less likely that a rival's labels miss both."""
    index = graph.index(DescriptionIndex)
    told = index.told(picture)
    sights = [sight for sight in dict.fromkeys(_sights(graph, picture)) if index.bearer(picture, sight)]
    sights = [sight for sight in sights if sight.attribute is None or not gives_away(told, str(sight.value))]
    seeded(seed, picture.image.id).shuffle(sights)
    named = {sight for sight in sights if sight.name and gives_away(told, sight.name)}
    sights.sort(key=lambda s: (s in named, s.attribute is None, s.value in _FAINT or str(s.value).istitle()))
    untold = [sight for sight in sights if sight not in named]
    # Within one world, a name that the text uses may stand in a look, though it seldom leaves the look needed.
    last = [] if Feature.CORPUS in graph.features else sights
    for pool, by_names in ((untold, False), (untold, True), (last, False)):
        for size in (2, 3) if by_names else (2, 3, 1):
            looks = (look for look in combinations(pool[:_MOST_SIGHTS], size) if not _repeats(look))
            looks = (look for look in looks if by_names or any(sight.attribute for sight in look))
            if unique := list(islice((look for look in looks if len(index.possible(look)) == 1), most)):
                return unique
    return []


def _sights(graph: Graph, picture: Picture) -> Iterator[Sight]:
    view = picture.view
    for thing in picture.things:
        known = [(fact.predicate, str(fact.value)) for fact in graph.seen.get(thing.id, ()) if not fact.negated]
        if picture.is_whole:
            yield from (
                Sight(attribute=kind, value=value)
                for kind, value in known
                if value not in SLIGHT and not hints_at(thing.name, value)
            )
        elif (
            thing.type != PHOTOGRAPH
            and view.is_plain(thing)
            and geometry.area_share(box_of(thing), picture.image) >= _LEAST_AREA
        ):
            yield Sight(name=thing.name)
            yield from (
                Sight(name=thing.name, attribute=kind, value=value)
                for kind, value in known
                if kind in PLAIN_KINDS and view.worth_asking(thing, kind, value)
            )


def _repeats(look: Description) -> bool:
    """Whether it speaks of one thing twice, as "a woman and a maid" may."""
    names = [name for sight in look if (name := sight.value if sight.attribute == DEPICTS else sight.name)]
    return any(could_mean(a, b) or implies(a, b) for a, b in permutations(names, 2))
