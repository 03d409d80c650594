"""This module finds descriptions that fit one picture of a graph, and that its text doesn't give away."""

from collections.abc import Iterator
from itertools import combinations, islice, permutations

from hopweave.domains import Feature
from hopweave.graphs import geometry, lexicon
from hopweave.graphs.descriptions import DEPICTS, DescriptionIndex, could_mean, gives_away
from hopweave.graphs.encyclopedia.emblems import FIGURES, Emblems
from hopweave.graphs.encyclopedia.subjects import SLIGHT, implies
from hopweave.graphs.graph import Graph, Picture
from hopweave.graphs.photos.pointers import SCENERY, UNSURE, Album, landmark_phrase, suggests
from hopweave.graphs.photos.rivals import RivalIndex
from hopweave.graphs.routes.sights import PHOTOGRAPH
from hopweave.graphs.view import View, box_of
from hopweave.graphs.words import term
from hopweave.hashing import seeded
from hopweave.records import Node, Sight

Description = tuple[Sight, ...]
PLAIN_KINDS = ("color", "material", "pattern")
"""The attributes of a thing that any two readers would give alike."""
_LEAST_AREA, _LEAST_AREA_IF_PARTIAL = 0.02, 0.08
"""The share of its photo that a thing must fill if the photo is to be found by it, and if it is far off or cut off."""
_LEAST_AREA_OF_SUBJECT = 0.25
"""A thing that the frame cuts off is what its photo is of only if it fills so much."""
_MOST_SIGHTS = 9


def describe(graph: Graph, picture: Picture, seed: int, most: int = 3) -> list[Description]:
    """A few descriptions, of the best sort that the picture has."""
    return next(filter(None, (list(islice(looks, most)) for looks in descriptions_by_rank(graph, picture, seed))), [])


def descriptions_by_rank(
    graph: Graph, picture: Picture, seed: int, rivals: RivalIndex | None = None
) -> Iterator[Iterator[Description]]:
    """Two sights are better than one, since it is less likely that a rival's labels miss both."""
    index, is_corpus = graph.index(DescriptionIndex), Feature.CORPUS in graph.features
    told = index.told(picture)
    sights = [sight for sight in dict.fromkeys(_sights(graph, picture)) if index.bearer(picture, sight)]
    if is_corpus and not picture.is_whole:
        landmarks = [thing.name for thing in picture.things if term(thing.name) in told]
        sights = [sight for sight in sights if not any(suggests(name, str(sight.name)) for name in landmarks)]
    sights = [sight for sight in sights if sight.attribute is None or not gives_away(told, str(sight.value))]
    seeded(seed, picture.image.id).shuffle(sights)
    named = {sight for sight in sights if sight.name and _is_told(told, sight.name)}
    areas = {thing.name: picture.view.area(thing) for thing in picture.things}
    # The larger a thing, the less likely its label is to be wrong.
    sights.sort(key=lambda sight: -areas.get(str(sight.name), 0))
    # Many pictures could bear a figure's tag, and a reader may not know a named person by sight.
    sights.sort(key=lambda s: (s in named, s.attribute is None, s.value in FIGURES or str(s.value).istitle()))
    untold = [sight for sight in sights if sight not in named]
    # Within one world, a name that the text uses may stand in a look, though it seldom leaves the look needed.
    last = [] if is_corpus else sights
    # Odd labels are the likeliest to be unique and to be wrong, so a look must also name what the photo is of.
    subjects = {None, *(thing.name for thing in picture.things if not is_corpus or _is_subject(picture.view, thing))}
    for pool, by_names in ((untold, False), (untold, True), (last, False)):
        for size in (2, 3) if by_names and is_corpus else (2, 3, 1):
            looks = (look for look in combinations(pool[:_MOST_SIGHTS], size) if not _repeats(look))
            looks = (look for look in looks if by_names or any(sight.attribute for sight in look))
            looks = (look for look in looks if not subjects.isdisjoint(sight.name for sight in look))
            looks = (look for look in looks if _is_unique(graph, look))
            if is_corpus and not picture.is_whole:
                sure = [look for look in looks if (rivals or graph.index(RivalIndex)).is_alone(picture, look)]
                yield iter([look for look in sure if not _names_suffice(index, look)])
                yield iter([look for look in sure if _names_suffice(index, look)])
            else:
                yield looks


def _names_suffice(index: DescriptionIndex, look: Description) -> bool:
    """Whether a reader who had every photo's labels, and no pixels, could follow it."""
    return len(index.possible([Sight(name=sight.name) for sight in look])) == 1


def _is_told(told: str, name: str) -> bool:
    return gives_away(told, name) or (name in SCENERY and gives_away(told, SCENERY[name].removeprefix("a ")))


def _is_unique(graph: Graph, look: Description) -> bool:
    """Scenery has more rivals than the proof knows of, as a field is for grass."""
    names = [sight.name for sight in look if sight.name]
    if len(graph.index(DescriptionIndex).possible(look)) != 1:
        return False
    return SCENERY.keys().isdisjoint(names) or len(graph.index(_album).showing(names)) == 1


def _album(graph: Graph) -> Album:
    return Album(picture.view for picture in graph.pictures)


def _sights(graph: Graph, picture: Picture) -> Iterator[Sight]:
    view = picture.view
    for thing in picture.things:
        known = [(fact.predicate, str(fact.value)) for fact in graph.seen.get(thing.id, ()) if not fact.negated]
        if picture.is_whole:
            given = graph.index(Emblems).of(thing)
            yield from (
                Sight(attribute=kind, value=value)
                for kind, value in known
                if value not in SLIGHT and value not in given
            )
        elif thing.name in UNSURE and Feature.CORPUS in graph.features:
            continue
        elif thing.name in SCENERY:
            if view.visible(thing) and view.area(thing) >= _LEAST_AREA_IF_PARTIAL:
                yield Sight(name=thing.name)
        elif _is_easy_to_see(view, thing) if Feature.CORPUS in graph.features else view.is_plain(thing):
            # Everyone wears something, so clothes tell a photo only by how they look.
            yield from [] if thing.type in lexicon.WORN_TYPES else [Sight(name=thing.name)]
            yield from (
                Sight(name=thing.name, attribute=kind, value=value)
                for kind, value in known
                if kind in PLAIN_KINDS and view.worth_asking(thing, kind, value)
            )


def _is_easy_to_see(view: View, thing: Node) -> bool:
    """Annotators call shorts pants, and a toilet's bowl a bowl, so neither legwear nor a fixture's parts count."""
    box = box_of(thing)
    if thing.type in (PHOTOGRAPH, "legwear") or not view.is_plain(thing):
        return False
    fixtures = (other for other in view.things if other.type == "fixture" and other is not thing)
    if thing.type == "tableware" and any(geometry.inside(box, box_of(other)) > 0.9 for other in fixtures):
        return False
    is_partial = thing.type == "structure" or geometry.edges_touched(box, view.image) > 0
    return geometry.area_share(box, view.image) >= (_LEAST_AREA_IF_PARTIAL if is_partial else _LEAST_AREA)


def _is_subject(view: View, thing: Node) -> bool:
    box = box_of(thing)
    least = _LEAST_AREA_OF_SUBJECT if geometry.edges_touched(box, view.image) else _LEAST_AREA_IF_PARTIAL
    return thing.name not in SCENERY and geometry.area_share(box, view.image) >= least


def _repeats(look: Description) -> bool:
    """Whether it speaks of one thing twice, as "a woman and a maid" may."""
    names = [name for sight in look if (name := sight.value if sight.attribute == DEPICTS else sight.name)]
    if len({landmark_phrase(name) for name in names}) < len(names):
        return True
    return any(could_mean(a, b) or implies(a, b) for a, b in permutations(names, 2))
