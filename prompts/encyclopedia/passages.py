"""This module writes fields as a passage, with a sentence for each, so that each can be cited alone."""

from collections.abc import Iterator, Mapping, Sequence

from hopweave.graphs.encyclopedia.entry import FactGroup
from hopweave.graphs.encyclopedia.names import bare
from hopweave.graphs.lexicon import UNKNOWN_TYPE
from hopweave.graphs.words import indefinite, listed, plural
from hopweave.prompts.corpus.phrases import WORKS, with_the
from hopweave.records import Node


def passage(subject: Node, told: Sequence[FactGroup]) -> str:
    opening = [] if subject.type == UNKNOWN_TYPE else [f"{bare(subject.name)} is {indefinite(subject.type)}."]
    return " ".join([*opening, *(one.sentence for one in told)]) or f"{subject.name}."


def tell(
    subject: Node, relations: Mapping[str, list[Node]], attributes: Mapping[str, list[str]]
) -> Iterator[FactGroup]:
    """A sentence for each predicate. A work of art is "it", since the passage begins with its name."""
    name = "It" if subject.type in WORKS else bare(subject.name)
    for predicate, nodes in relations.items():
        names_kind = len(nodes) > 1 and predicate.endswith(f" the {nodes[0].type}")
        opening = f"{name} {plural(predicate) if names_kind else predicate}"
        yield FactGroup(predicate, nodes, _sentence(opening, [_in_prose(node) for node in nodes]))
    for attribute, values in attributes.items():
        yield FactGroup(attribute, values, _sentence(f"{attribute.capitalize()}:", values))


def _in_prose(node: Node) -> str:
    if node.type in ("material", "medium") and node.name[1:].islower():
        return node.name.lower()
    return with_the(node)


def _sentence(opening: str, names: Sequence[str]) -> str:
    return f"{opening} {listed(list(dict.fromkeys(names)))}".removesuffix(".") + "."
