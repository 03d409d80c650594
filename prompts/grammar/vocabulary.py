"""This module loads the grammar's word lists, and keeps a part of each for the test split."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, TypeVar

from hopweave.records import Split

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


def _read_relations() -> dict[str, Relation]:
    data = load("relations")

    def types(text: str) -> frozenset[str]:
        groups = (types(data["groups"][word]) if word in data["groups"] else {word} for word in text.split())
        return frozenset().union(*groups)

    def wordings(text: str) -> tuple[str, ...]:
        return tuple(wording if "{}" in wording else f"{wording} {{}}" for wording in text.split("|"))

    return {
        predicate: Relation(predicate, family, types(subjects), types(objects), wordings(active), wordings(passive))
        for predicate, (family, subjects, objects, active, passive) in data["relations"].items()
    }


RELATIONS = _read_relations()


def relation_of(predicate: str) -> Relation:
    """How to word a predicate. One that a model invented can only be said as it stands, subject first."""
    return RELATIONS.get(predicate) or Relation(
        predicate, predicate, frozenset(), frozenset(), (predicate + " {}",), ()
    )
