"""This module writes fields as a passage. A relation's sentence names its subject, so that it can be cited alone."""

from collections.abc import Iterator, Mapping, Sequence

from hopweave.graphs.encyclopedia.entry import FactGroup
from hopweave.graphs.encyclopedia.names import bare
from hopweave.graphs.lexicon import UNKNOWN_TYPE
from hopweave.graphs.words import indefinite, listed
from hopweave.records import Node


def passage(subject: Node, told: Sequence[FactGroup]) -> str:
    opening = [] if subject.type == UNKNOWN_TYPE else [f"{bare(subject.name)} is {indefinite(subject.type)}."]
    return " ".join([*opening, *(one.sentence for one in told)]) or f"{subject.name}."


def tell(
    subject: Node, relations: Mapping[str, list[Node]], attributes: Mapping[str, list[str]]
) -> Iterator[FactGroup]:
    """A sentence for each predicate."""
    name = bare(subject.name)
    for predicate, nodes in relations.items():
        yield FactGroup(predicate, nodes, _sentence(f"{name} {predicate}", [node.name for node in nodes]))
    for attribute, values in attributes.items():
        yield FactGroup(attribute, values, _sentence(f"{attribute.capitalize()}:", values))


def _sentence(opening: str, names: Sequence[str]) -> str:
    return f"{opening} {listed(list(dict.fromkeys(names)))}".removesuffix(".") + "."
