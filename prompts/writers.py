"""A writer supplies the inventing and the wording. The stages decide everything else, whichever writer it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Protocol

from hopweave.errors import ItemError
from hopweave.graphs.programs.trace import Trace
from hopweave.graphs.weaving.weave import Weave
from hopweave.prompts.grammar.invent import invent
from hopweave.prompts.grammar.passages import write_passages
from hopweave.records import Step, World
from hopweave.settings import BUILTIN


@dataclass(frozen=True, slots=True)
class Wording:
    """A program in words, with who wrote it and its world."""

    question: str
    steps: list[Step]
    writer: str


Drafts = Sequence[tuple[Trace, Wording]]
"""The chains of one world, each in the grammar's words."""


class Writer(Protocol):
    """Each method takes a shard's work at once, to keep a model busy, and gives one result for each item."""

    def invent(self, weaves: Sequence[tuple[Weave, Random]]) -> Sequence[World | ItemError]:
        """Each weave as a world with entities and text facts."""

    def write(self, worlds: Sequence[tuple[World, str, Random]]) -> Sequence[World | ItemError]:
        """Each world with passages in the given style."""

    def reword(self, worlds: Sequence[Drafts]) -> Sequence[Sequence[Wording | ItemError]]:
        """The final wording of each chain of each world."""


class BuiltinWriter:
    """The grammar. It can word whatever it has invented."""

    def invent(self, weaves: Sequence[tuple[Weave, Random]]) -> list[World | ItemError]:
        results: list[World | ItemError] = []
        for weave, rng in weaves:
            try:
                results.append(invent(weave, rng))
            except ItemError as error:
                results.append(error)
        return results

    def write(self, worlds: Sequence[tuple[World, str, Random]]) -> list[World]:
        return [write_passages(*item) for item in worlds]

    def reword(self, worlds: Sequence[Drafts]) -> list[list[Wording]]:
        return [[wording for _, wording in drafts] for drafts in worlds]


def credit(earlier: str, writer: str) -> str:
    """The `writer` column once another has had a hand in a row: one name, or "<model>+builtin"."""
    if earlier == writer or earlier.endswith(f"+{BUILTIN}"):
        return earlier
    return f"{writer if earlier == BUILTIN else earlier}+{BUILTIN}"
