"""This module fills the blanks of a weave with names, and with relations that suit their ends and one premise."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from hopweave.errors import ItemError
from hopweave.graphs.weaving.weave import LayerLink, LayerNames, LinkPredicate, Weave
from hopweave.prompts.grammar.names import Namer
from hopweave.prompts.grammar.premises import PREMISES, Premise
from hopweave.prompts.grammar.vocabulary import RELATIONS, Relation, type_as_object
from hopweave.records import World

AGENTS = ("person", "organisation")
"""The types of a layer that is tied to pictured things: a town does nothing to a bench."""
_PEOPLE_FIRST = 0.85
"""How often a layer that is tied to pictured things is of people, who can do more to them."""
_ANYTHING = frozenset(("thing",))
"""A relation that fits this fits every thing."""
_DRAWS = 20
_SPECIFIC, _OF_THE_PREMISE, _STRAY = range(3)


class _Option(NamedTuple):
    """A relation for a link. Of those that are free, one of the lowest `rank` is taken."""

    rank: int
    relation: Relation
    inverse: bool


def invent(weave: Weave, rng: Random) -> World:
    """The woven world with its text entities and facts. It has no passages yet."""
    types, ties = plan(weave, rng)
    namer = Namer(weave.world.split, rng)
    casts = [
        LayerNames(kind, [namer.name(kind) for _ in layer]) for kind, layer in zip(types, weave.layers, strict=True)
    ]
    return weave.fill(casts, ties)


def plan(
    weave: Weave, rng: Random, taken: Collection[str] = (), kinds: Collection[str] = AGENTS
) -> tuple[list[str], list[LinkPredicate]]:
    """A type for each layer, of those in `kinds`, and a relation for each link, of no family that is `taken`."""
    for _ in range(_DRAWS):
        if drawn := _draw(weave, rng, set(taken), kinds):
            return drawn
    raise ItemError("no relations", "the grammar has too few relations that suit these things")


def _draw(
    weave: Weave, rng: Random, families: set[str], kinds: Collection[str]
) -> tuple[list[str], list[LinkPredicate]] | None:
    """None in the rare case that earlier links have used up the families that a later one could have."""
    premise = rng.choice(PREMISES)
    types: list[str] = []
    ties: dict[int, LinkPredicate] = {}
    for layer in range(len(weave.layers)):
        links = {index: link for index, link in enumerate(weave.links) if link.layer == layer}
        before = types[-1] if types else None
        best: tuple[int, str, dict[int, _Option]] | None = None
        for kind in _candidates(links.values(), before, kinds, rng):
            options = {index: _options(kind, _ends(link), before, premise) for index, link in links.items()}
            if (chosen := _choose(options, set(families), rng)) is not None:
                strays = sum(option.rank == _STRAY for option in chosen.values())
                if best is None or strays < best[0]:
                    best = strays, kind, chosen
                if not strays:
                    break
        if best is None:
            return None
        types.append(best[1])
        for index, option in best[2].items():
            families.add(option.relation.family)
            ties[index] = LinkPredicate(option.relation.predicate, option.inverse)
    return types, [ties[index] for index in range(len(weave.links))]


def _candidates(links: Collection[LayerLink], before: str | None, kinds: Collection[str], rng: Random) -> Sequence[str]:
    """The types that a layer may have, in the order in which to try them."""
    if any(link.things for link in links):
        return AGENTS if rng.random() < _PEOPLE_FIRST else AGENTS[::-1]
    # A change of type keeps a question from running "the person who hired the person who trained the person".
    return sorted(rng.sample(list(kinds), len(kinds)), key=lambda kind: kind == before)


def _choose(options: dict[int, list[_Option]], families: set[str], rng: Random) -> dict[int, _Option] | None:
    """Picks a relation of a new family for each link. The link that has the fewest to choose from goes first."""
    chosen = {}
    for index in sorted(options, key=lambda index: len(options[index])):
        free = [option for option in options[index] if option.relation.family not in families]
        if not free:
            return None
        chosen[index] = rng.choice([option for option in free if option.rank == free[0].rank])
        families.add(chosen[index].relation.family)
    return chosen


def _ends(link: LayerLink) -> frozenset[str]:
    ends = frozenset(map(type_as_object, link.things))
    # Three people can sketch one bus, but hardly each own it.
    return ends | _ANYTHING if link.shared else ends


@lru_cache(maxsize=4096)
def _options(kind: str, ends: frozenset[str], before: str | None, premise: Premise) -> list[_Option]:
    """The relations from a type to pictured `ends`, or else between it and the type `before`, the best first."""
    if not ends:
        pairs = ((kind, before, False), (before, kind, True))
        return [
            _Option(_SPECIFIC, relation, inverse)
            for subject, target, inverse in pairs
            for relation in RELATIONS.values()
            if subject in relation.subjects and target in relation.objects
        ]
    fitting = (relation for relation in RELATIONS.values() if kind in relation.subjects and ends <= relation.objects)
    return sorted((_Option(_rank(relation, premise), relation, False) for relation in fitting), key=lambda o: o.rank)


def _rank(relation: Relation, premise: Premise) -> int:
    """A relation that suits only some things reads best. One that suits any thing or photo needs a reason."""
    if relation.objects.isdisjoint(("thing", "photo")):
        return _SPECIFIC
    return _OF_THE_PREMISE if relation.predicate in premise.relations else _STRAY
