"""This module is the interpreter: it runs a program on a graph, and keeps what each operation gave."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from msgspec import Struct

from hopweave.errors import ItemError
from hopweave.graphs.graph import Graph, Link, Picture
from hopweave.graphs.programs.operator import Operator, Result, operator_of
from hopweave.graphs.programs.probes import Confirmation
from hopweave.records import Fact, Node, Operation

Program = Sequence[Operation]
NAME = Operation(op="read", attribute="name")
COUNT = Operation(op="count")


class Branch(Struct, frozen=True):
    """A `start` or a `find`, and the `follow`s after it. `first` and `last` are their places in the program."""

    first: int
    last: int
    head: Operation
    hops: tuple[Operation, ...]
    picture: Picture | None


class _Shape(NamedTuple):
    """What depends on the order of a program's operations alone. `Trace` says what each field holds."""

    operators: tuple[Operator, ...]
    inputs: tuple[tuple[int, ...], ...]
    run_ends: tuple[int, ...]
    takers: tuple[str | None, ...]
    ending: int
    is_tallied: bool


class Trace:
    """A program's run: `results[i]` is what `program[i]` gave.

    Making one raises ItemError unless the program has exactly one answer, and every operation has a part in it.
    """

    def __init__(self, graph: Graph, program: Program) -> None:
        self.graph, self.program = graph, tuple(program)
        shape = _shape(tuple([(operation.op, operation.inputs) for operation in program]))
        self.operators, self.inputs = shape.operators, shape.inputs
        self.run_ends = shape.run_ends
        """For each operation, the place of the last of the `follow`s straight after it, or else its own."""
        self.takers = shape.takers
        """For each operation, the name of the one that takes its result."""
        self.ending = shape.ending
        """The place of the first operation after the last branch."""
        self.is_tallied = shape.is_tallied
        self.guessed: list[dict[tuple[str, ...], int] | list[tuple[str, ...]]] = []
        """For each doubt that has been raised, the items of the answers that its reader could give, and how often."""
        self.results: list[Result] = []
        for index in range(len(program)):
            self.results.append(self._apply(index, self.results))
        self.items = self.results[-1].items
        self.answer = self.results[-1].value

    def places(self, *ops: str) -> list[int]:
        """Where the program has any of these operations."""
        return [index for index, operation in enumerate(self.program) if operation.op in ops]

    def given(self, index: int) -> list[Node]:
        """The nodes that an operation was given."""
        return [node for place in self.inputs[index] for node in self.results[place].nodes]

    def is_set(self, index: int) -> bool:
        """Whether the operation that takes a result works on its nodes as a whole."""
        return (taker := self.takers[index]) is not None and operator_of(taker).takes_set

    def facts_of(self, *ops: str) -> list[Fact]:
        """The facts that these operations used."""
        return [fact for index in self.places(*ops) for fact in self.results[index].facts]

    @cached_property
    def branches(self) -> list[Branch]:
        program, ends = self.program, self.run_ends
        return [
            Branch(
                first, ends[first], program[first], program[first + 1 : ends[first] + 1], self.results[first].picture
            )
            for first, inputs in enumerate(self.inputs)
            if not inputs
        ]

    def ends(self, branch: Branch) -> tuple[Node, ...]:
        """Where a branch leads. Of branches that meet, only what they have in common matters."""
        return self.results[
            self.places("intersect")[0] if self.takers[branch.last] == "intersect" else branch.last
        ].nodes

    def path(self, index: int, node: Node) -> list[Link]:
        """The links by which the `follow`s up to a place came to one of its nodes."""
        path: list[Link] = []
        while link := self.results[index].links.get(node.id):
            path.append(link)
            index, node = index - 1, link.source
        return path[::-1]

    @cached_property
    def links(self) -> list[Link]:
        """The links that the answer rests on, path by path."""
        links = [link for one in self.branches for end in self.ends(one) for link in self.path(one.last, end)]
        return links + [link for result in self.results[self.ending :] for link in result.links.values()]

    @cached_property
    def pictures(self) -> list[Picture]:
        """The image of each look that a reader has to take, in order."""
        return [picture for index, operator in enumerate(self.operators) for picture in operator.pictures(self, index)]

    @property
    def confirmations(self) -> list[Confirmation]:
        """Everything that the program takes from photos, in the order in which it does."""
        return [one for index, operator in enumerate(self.operators) for one in operator.confirmations(self, index)]

    def answer_with(self, swaps: Mapping[int, Result]) -> str | None:
        """The answer if some operations had given other results, or None if the rest could then not run."""
        results, changed = list(self.results), set(swaps)
        try:
            for index in range(min(swaps), len(results)):
                if index in swaps:
                    results[index] = swaps[index]
                elif not changed.isdisjoint(self.inputs[index]):
                    results[index] = self._apply(index, results)
                    changed.add(index)
        except ItemError:
            return None
        return results[-1].value

    def _apply(self, index: int, results: Sequence[Result]) -> Result:
        return self.operators[index].run(self, index, *map(results.__getitem__, self.inputs[index]))


@lru_cache(maxsize=1 << 10)
def _shape(steps: tuple[tuple[str, tuple[int, ...]], ...]) -> _Shape:
    ops = [op for op, _ in steps]
    operators = tuple(map(operator_of, ops))
    inputs = tuple(
        given or (() if operator.arity == 0 else (index - 1,))
        for index, ((_, given), operator) in enumerate(zip(steps, operators, strict=True))
    )
    taken = sorted((place, index) for index, places in enumerate(inputs) for place in places)
    if not steps or [place for place, index in taken if place < index] != list(range(len(steps) - 1)):
        raise ItemError("broken program", "each result but the last must be taken by one later operation")
    for index, (op, operator, places) in enumerate(zip(ops, operators, inputs, strict=True)):
        if len(places) < 2 if operator.arity is None else len(places) != operator.arity:
            raise ItemError(
                "broken program", f"{op} takes {'several' if operator.arity is None else operator.arity} inputs"
            )
        if len(places) == 1 and places != (index - 1,):
            raise ItemError("broken program", f"{op} takes the result just before it")
    if not operators[-1].gives_value:
        raise ItemError("broken program", "it must end on a value")
    takers = (*(ops[index] for _, index in taken), None)
    run_ends = tuple(_run_ends(ops))
    ending = max(end for end, places in zip(run_ends, inputs, strict=True) if not places) + 1
    return _Shape(operators, inputs, run_ends, takers, ending, all(one.is_tallied for one in operators))


def _run_ends(ops: Sequence[str]) -> Iterator[int]:
    for index in range(len(ops)):
        yield next(place for place in range(index, len(ops)) if ops[place + 1 : place + 2] != ["follow"])
