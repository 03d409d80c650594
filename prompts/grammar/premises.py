"""This module loads the premises: the reasons for which a world's pictures were brought together."""

from collections.abc import Set
from dataclasses import dataclass
from random import Random

from hopweave.prompts.grammar.vocabulary import load, pools
from hopweave.records import Split

_DATA = load("premises")


@dataclass(frozen=True, slots=True, eq=False)
class Premise:
    """An exhibition, say, with the relations that it explains and what a passage may call it."""

    relations: frozenset[str]
    occasions: dict[Split, list[str]]


PREMISES = [Premise(frozenset(one["relations"]), pools(one["occasions"])) for one in _DATA["premises"].values()]
LEADS: dict[str, list[str]] = _DATA["leads"]
"""The sentences that may introduce the facts of each predicate."""


def premise_of(predicates: Set[str], rng: Random) -> Premise:
    """Picks one of the premises that explain the most of a world's predicates."""
    return max(rng.sample(PREMISES, len(PREMISES)), key=lambda premise: len(premise.relations & predicates))
