"""The proof's parts, for a world or a graph that a test has made."""

from hopweave.graphs.graph import Graph
from hopweave.graphs.kinds.base import kind_of
from hopweave.graphs.programs.chain import Chain
from hopweave.graphs.programs.trace import Trace
from hopweave.graphs.proof import prove


def prove_in(world, question):
    return prove.prove(Graph(world), world, question)


def chain_of(world, question):
    return Chain.of(Trace(Graph(world), question.program))


def guess_rate(graph, program):
    """What the facts alone settle."""
    return prove.guess_rate(kind_of(graph.features, program), Trace(graph, program))


def prove_draft(graph, program):
    """The answer's items and the guess rate, after every check that needs no wording."""
    kind, trace = kind_of(graph.features, program), Trace(graph, program)
    prove.check_evidence(kind, trace)
    return trace.items, prove.guess_rate(kind, trace)
