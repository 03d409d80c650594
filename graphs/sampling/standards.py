"""This module says which sound programs are worth asking. The proof does not, so stored questions keep passing it."""

from itertools import groupby, pairwise

from hopweave.graphs.graph import Graph, back, way_of
from hopweave.graphs.programs.trace import Program
from hopweave.records import Operation

MOST_CLAUSES = 2
"""So many relations fit in a sentence that needs one reading."""
_SEEN = frozenset(("genre", "material", "medium"))
"""What a picture's text says of these, the picture shows or a reader can guess."""
_BROAD = _SEEN | {"continent", "country", "culture", "department", "kingdom", "nationality", "phylum", "year"}
"""So many things share one of these that nobody would find one thing from another by it."""


def is_natural(graph: Graph, program: Program) -> bool:
    """Whether it keeps clear of broad categories. One may still be where the path ends, or pick a set.

    A year picks none, since a work of "about 1660" may or may not be of 1660.
    """
    start = graph.nodes[program[0].node].type if program[0].node else None
    if start == "year" or (start in _BROAD and program[-2].op != "filter"):
        return False
    return not any(
        hop.op == "follow" and hop.type in (_BROAD if after.op == "follow" else _SEEN)
        for hop, after in pairwise(program)
    )


def clauses_in(program: Program) -> int:
    """How many relations its question spells out. "The same museum as" is one, though it takes two hops."""
    return sum(hop.op == "follow" and not goes_back(before, hop) for before, hop in pairwise(program))


def goes_back(before: Operation, hop: Operation) -> bool:
    """Whether a hop reverses the one before, to what shares its result."""
    return before.op == hop.op == "follow" and way_of(hop) == back(way_of(before))


def is_long(program: Program) -> bool:
    """Whether its question would take several readings."""
    longest = max(len(list(run)) for op, run in groupby(step.op for step in program) if op == "follow")
    return clauses_in(program) > MOST_CLAUSES or longest > MOST_CLAUSES + 1


def may_be_remembered(program: Program) -> bool:
    """Whether, if its facts are real, whoever recognises the picture or the name could answer with no document."""
    return sum(step.op in ("follow", "filter") for step in program) < 2
