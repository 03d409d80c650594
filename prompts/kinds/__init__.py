"""These modules word the kinds of question. Each has the name of the module in `graphs/kinds/` that it speaks for."""

from functools import cache
from importlib import import_module
from random import Random
from typing import Protocol, cast

from hopweave.graphs.kinds.base import Kind
from hopweave.graphs.programs.trace import Trace
from hopweave.records import Split, Step, World


class Phrasing(Protocol):
    """The two functions that each of these modules has."""

    def word_question(self, trace: Trace, split: Split, rng: Random) -> str:
        """Says all that the program holds, and nothing that it finds. Raises ItemError if it cannot be put plainly."""

    def word_steps(self, trace: Trace, world: World) -> list[Step]:
        """Gives a step for each fact, which says where the fact is found. Images have their numbers in `world`."""


@cache
def phrasing_of(kind: Kind) -> Phrasing:
    return cast("Phrasing", import_module(f"{__name__}.{type(kind).__module__.rpartition('.')[2]}"))
