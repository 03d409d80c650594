"""This module says what the engine asks of an operation. Each is answered by one file in `graphs/operations/`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from importlib import import_module
from types import MappingProxyType
from typing import TYPE_CHECKING, ClassVar, get_args

from msgspec import Struct

from hopweave.errors import ItemError
from hopweave.graphs.graph import Link, Picture
from hopweave.graphs.programs.probes import Confirmation
from hopweave.records import Fact, Node, Operation, Sight

if TYPE_CHECKING:
    from hopweave.graphs.programs.trace import Trace


class Result(Struct, frozen=True):
    """What an operation gives: some nodes, or else the `items` of a value. `facts` are those that it used."""

    nodes: tuple[Node, ...] = ()
    items: tuple[str, ...] = ()
    facts: tuple[Fact, ...] = ()
    links: Mapping[str, Link] = MappingProxyType({})
    """How a `follow` came to each node, by its id."""
    picture: Picture | None = None
    """The image that a `find` found."""

    @property
    def node(self) -> Node:
        """The only node. Raises ItemError if there are more, or none."""
        if len(self.nodes) != 1:
            raise ItemError("not unique", f"{len(self.nodes)} nodes fit where one is meant")
        return self.nodes[0]

    @property
    def value(self) -> str:
        return joined(self.items)


def joined(items: tuple[str, ...]) -> str:
    """Writes the items of a value as one answer."""
    if len(items) == 1:
        return items[0]
    return ("; " if any("," in item for item in items) else ", ").join(items)


Swaps = dict[int, Result]
"""Other results for some operations of a program, by their places in it."""


Likely = Callable[[Node | None, str], Mapping[str, float]]
"""Gives the chance of each value of an attribute, for a thing of that name, or for any thing."""


class Doubt(Struct, frozen=True):
    """The answer's `share` of what a reader could guess who has `forgotten` something. `reason` names the check."""

    reason: str
    forgotten: str
    share: float
    is_rated: bool = True
    """Whether it counts towards the question's guess rate, besides having to pass."""


class Operator(ABC):
    """An operation's behaviour. Each method is given a trace, and the operation's place in its program.

    `fields` and `run` make it work, and `doubts` makes the proof demand it. The other methods are what the checks, the
    second look and the cheats ask of it.
    """

    fields: ClassVar[tuple[str, ...]] = ()
    """The fields of `Operation` that it uses, besides `op` and `inputs`. The proof refuses one that sets another."""
    arity: ClassVar[int | None] = 1
    """How many results it takes. None is two or more."""
    gives_value: ClassVar[bool] = False
    """Whether a program can end on it."""
    is_binary: ClassVar[bool] = False
    """Whether its value is yes or no. Each is asked as often, so a guess is as good as a coin while both are open."""
    is_tallied: ClassVar[bool] = False
    """Whether `Guesses` can count all the ways through it at once. If not, each guess is run on its own."""
    takes_set: ClassVar[bool] = False
    """Whether it works on several nodes as a whole. A reader forgets such a set with the node that holds it."""
    counts: ClassVar[bool] = False
    """Whether a chain of thought may state a number of things because of it."""
    describes: ClassVar[bool] = False
    """Whether it finds an image by the description in its `look`."""

    @abstractmethod
    def run(self, trace: "Trace", index: int, *inputs: Result) -> Result:
        """Raises ItemError unless there is exactly one result."""

    def doubts(self, trace: "Trace", index: int) -> Iterable[Doubt]:
        """What a reader who lacks its result, or one of its facts, could still reach."""
        return ()

    def decoys(self, trace: "Trace", index: int, seed: int) -> Iterable[Swaps]:
        """Other results to take distractors from. Only an operation whose doubts name no answers needs any."""
        return ()

    def check(self, trace: "Trace", index: int) -> None:
        """Raises ItemError unless a stranger who saw the pixels would get the same result."""
        return

    def pictures(self, trace: "Trace", index: int) -> Iterable[Picture]:
        """The images that a reader looks at for it."""
        return ()

    def confirmations(self, trace: "Trace", index: int) -> Iterable[Confirmation]:
        """What a second look at the photos must confirm."""
        return ()

    def relates(self, trace: "Trace", index: int) -> bool:
        """Whether it relates one seen thing to another."""
        return False

    def rests_on_labels(self, trace: "Trace", index: int) -> bool:
        """Whether a rival is ruled out only by a tag that it lacks."""
        return False

    def clues(self, trace: "Trace", index: int) -> Iterable[tuple[str, ...]]:
        """What a cheat could file the answer under, if it comes from this result. The most telling comes first."""
        return ()

    def nearest(self, trace: "Trace", index: int, distances: Mapping[str, int]) -> list[Swaps] | None:
        """The guesses of a cheat who feeds it the nearest nodes that will do. None if there is no such cheat."""
        return None

    def expected(self, trace: "Trace", index: int, likely: Likely) -> Mapping[str, float] | None:
        """The chance of each value that it could give, to a cheat who sees no attribute. None if it reads none."""
        return None

    def look(self, trace: "Trace", index: int) -> tuple[Sight, ...]:
        """The parts of the description that it goes by, if it has one."""
        return trace.program[index].look

    def candidates(self, trace: "Trace", index: int) -> list[Node] | None:
        """All the things of its description's class, the right one included. None if it picks by no description.

        A cheat may have swapped earlier results, so it goes by `trace.results` up to its own, and by no later one.
        """
        return None

    def possible_values(self, trace: "Trace", index: int) -> list[str] | None:
        """Every value that it could read in its context, with repeats. None if it reads nothing."""
        return None


@cache
def operator_of(op: str) -> Operator:
    """The `OPERATOR` of the module that bears the operation's name."""
    if op not in get_args(Operation.__annotations__["op"]):
        raise ItemError("broken program", f"there is no operation '{op}'")
    operator: Operator = import_module(f"hopweave.graphs.operations.{op}").OPERATOR
    return operator
