"""This module loads the grammar's word lists, and keeps a part of each for the test split."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from typing import Any, TypeVar

from hopweave.graphs.words import entries_in
from hopweave.records import Node, Split

T = TypeVar("T")


def load(name: str, package: str = "hopweave.prompts.grammar") -> dict[str, Any]:
    """One of a package's TOML files."""
    return tomllib.loads(files(package).joinpath(f"{name}.toml").read_text(encoding="utf-8"))


def pools(options: Sequence[T]) -> dict[Split, list[T]]:
    """The options that each split may use. Those of the test split appear in no other."""
    shared = [option for index, option in enumerate(options) if index % 4 != 3]
    return {"train": shared, "validation": shared, "test": list(options[3::4])}


@dataclass(frozen=True, slots=True)
class Relation:
    """A relation that can be invented. Its wordings are verb phrases, with `{}` for the other end."""

    predicate: str
    family: str
    subjects: frozenset[str]
    objects: frozenset[str]
    of_subject: tuple[str, ...]
    of_object: tuple[str, ...]


def _types(text: str) -> frozenset[str]:
    groups = _DATA["groups"]
    return frozenset().union(*(_types(groups[word]) if word in groups else {word} for word in text.split()))


def _wordings(text: str) -> tuple[str, ...]:
    return tuple(wording if "{}" in wording else f"{wording} {{}}" for wording in text.split("|"))


_DATA = load("relations")
RELATIONS = {
    predicate: Relation(predicate, family, _types(subjects), _types(objects), _wordings(active), _wordings(passive))
    for predicate, (family, subjects, objects, active, passive) in _DATA["relations"].items()
}
RELEASED = {
    predicate: Relation(predicate, predicate, frozenset(), frozenset(), _wordings(active), _wordings(passive))
    for predicate, (active, passive) in load("released").items()
}
"""The relations of the first release, as its stored datasets word them."""
_SUBTYPES: dict[str, str] = {
    name: subtype for subtype, names in _DATA["subtypes"].items() for name in entries_in(names)
}
_PICTURED = _types("pictured photo")


def relation_of(predicate: str) -> Relation:
    """How to word a predicate. One that a model invented can only be said as it stands, subject first."""
    known = RELATIONS.get(predicate) or RELEASED.get(predicate)
    return known or Relation(predicate, predicate, frozenset(), frozenset(), (predicate + " {}",), ())


def with_passive(relation: Relation) -> Relation:
    """Gives a model's regular verb its passive, so that a question need not nest one clause inside another."""
    if relation.of_object or not re.fullmatch(r"[a-z]{2,}ed", relation.predicate):
        return relation
    return replace(relation, of_object=(f"was {relation.predicate} by {{}}",))


def type_as_object(thing: Node) -> str:
    """Gives the type by which relations.toml says what can be done to a pictured thing."""
    if subtype := _SUBTYPES.get(thing.name):
        return subtype
    return "figure" if thing.type == "person" else thing.type if thing.type in _PICTURED else "thing"
