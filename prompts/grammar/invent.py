"""This module fills the blanks of a weave with names, and with relations that suit their ends."""

from collections.abc import Collection
from functools import lru_cache
from random import Random

from hopweave.errors import ItemError
from hopweave.graphs.weaving.weave import LayerNames, LinkPredicate, Weave
from hopweave.prompts.grammar.names import ENTITY_NOUNS, Namer
from hopweave.prompts.grammar.vocabulary import RELATIONS, Relation
from hopweave.records import World

_AGENTS = ("person", "person", "organisation")
"""The types of a layer that is tied to pictured things: towns and years do nothing to a bench."""
_ANYTHING = frozenset(("figure", "food"))
"""A relation that fits both of these fits every thing."""
_KNOWN = frozenset().union(*(relation.objects for relation in RELATIONS.values()))
_DRAWS = 20
_SPECIFIC = 4
"""How much likelier a relation is when it fits only some things. It reads better than one that fits anything."""

Option = tuple[Relation, bool]


def invent(weave: Weave, rng: Random) -> World:
    """The woven world with its text entities and facts. It has no passages yet."""
    types, ties = plan(weave, rng)
    namer = Namer(weave.world.split, rng)
    casts = [
        LayerNames(kind, [namer.name(kind) for _ in layer]) for kind, layer in zip(types, weave.layers, strict=True)
    ]
    return weave.fill(casts, ties)


def plan(
    weave: Weave, rng: Random, taken: Collection[str] = (), kinds: Collection[str] = ENTITY_NOUNS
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
    types: list[str] = []
    ties: dict[int, LinkPredicate] = {}

    def free(options: list[Option]) -> list[Option]:
        return [option for option in options if option[0].family not in families]

    for layer in range(len(weave.layers)):
        links = {index: link for index, link in enumerate(weave.links) if link.layer == layer}
        candidates = list(_AGENTS if any(link.things for link in links.values()) else (*_AGENTS, *kinds))
        if layer:
            # The link to the layer before, and its crossing, need a family each. A change of type keeps a question
            # from running "the organisation that supplies the organisation that advises the organisation".
            possible = [t for t in candidates if len({r.family for r, _ in free(_between(t, types[-1]))}) >= 2]
            candidates = [t for t in possible if t != types[-1]] or possible
        if not candidates:
            return None
        types.append(rng.choice(candidates))
        for index, link in sorted(links.items(), key=lambda entry: bool(entry[1].things)):
            ends = frozenset(_end_type(thing.type) for thing in link.things)
            # Three people can sketch one bus, but hardly each own it.
            ends |= _ANYTHING if link.shared else frozenset()
            options = free(_towards(types[-1], ends) if ends else _between(types[-1], types[-2]))
            if not options:
                return None
            weights = [1 if relation.objects >= _ANYTHING else _SPECIFIC for relation, _ in options]
            [(relation, inverse)] = rng.choices(options, weights)
            families.add(relation.family)
            ties[index] = LinkPredicate(relation.predicate, inverse)
    return types, [ties[index] for index in range(len(weave.links))]


def _end_type(type_name: str) -> str:
    """What relations.toml calls a pictured node's type. One that it doesn't know is a "thing"."""
    return "figure" if type_name == "person" else type_name if type_name in _KNOWN else "thing"


@lru_cache(maxsize=4096)
def _towards(subject: str, objects: frozenset[str]) -> list[Option]:
    return [(r, False) for r in RELATIONS.values() if subject in r.subjects and objects <= r.objects]


@lru_cache
def _between(first: str, second: str) -> list[Option]:
    return _towards(first, frozenset([second])) + [(r, True) for r, _ in _towards(second, frozenset([first]))]
