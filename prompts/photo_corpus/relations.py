"""This module chooses a ring's relations, of which those to a set must be ones that several can have to one thing."""

from collections.abc import Collection
from dataclasses import replace
from random import Random

from msgspec import structs

from hopweave.errors import ItemError
from hopweave.graphs.routes.sights import PHOTOGRAPH
from hopweave.graphs.weaving.weave import LayerLink, LinkPredicate, Weave
from hopweave.prompts.grammar.invent import plan
from hopweave.prompts.grammar.vocabulary import RELATIONS, Relation, type_as_object
from hopweave.prompts.photo_corpus.names import KINDS, WORDS
from hopweave.records import PHOTO, Node

_DRAWS = 20


def plan_ring(ring: Weave, taken: Collection[str], rng: Random) -> tuple[list[str], list[LinkPredicate]]:
    """A type for each layer, and a relation for each link, of no family that is `taken`."""
    links = [replace(link, things=[_as_object(thing) for thing in link.things]) for link in ring.links]
    sets, singles = [one for one in links if one.shared], replace(ring, links=[one for one in links if not one.shared])
    taken = {*taken, *WORDS["needs_premise"]}
    options = [[one for one in _suited_to(link) if one.family not in taken] for link in sets]
    for _ in range(_DRAWS if all(options) else 0):
        shared = [rng.choice(some) for some in options]
        families = {relation.family for relation in shared}
        kinds, ties = plan(singles, rng, {*taken, *families}, KINDS)
        if len(families) == len(shared) and all(kinds[0] in relation.subjects for relation in shared):
            return kinds, [LinkPredicate(shared.pop(0).predicate) if one.shared else ties.pop(0) for one in ring.links]
    raise ItemError("no relations", "the grammar has too few relations that suit these things")


def _as_object(thing: Node) -> Node:
    return structs.replace(thing, type=PHOTO) if thing.type == PHOTOGRAPH else thing


def _suited_to(link: LayerLink) -> list[Relation]:
    types = set(map(type_as_object, link.things))
    predicates = WORDS["shared"].get(link.things[0].type, WORDS["shared"]["object"])
    return [RELATIONS[predicate] for predicate in predicates if types <= RELATIONS[predicate].objects]
