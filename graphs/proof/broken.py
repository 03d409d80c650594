"""This module proves that a question is unanswerable: its chain comes to an entity, and the text leads no further.

Only invented text is a closed world, in which what is not said is not so. A picture may show what its annotation
lacks, and a source's own text may say what no rule has read, so a chain is never broken on either.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from hopweave.domains import Feature
from hopweave.errors import ItemError
from hopweave.graphs.graph import Graph, back, way_of
from hopweave.graphs.operations.follow import DeadEndError
from hopweave.graphs.programs.operator import Result
from hopweave.graphs.programs.probes import Confirmation
from hopweave.graphs.programs.trace import Program, Trace
from hopweave.graphs.words import entries_in, sentences, term, words
from hopweave.records import Fact, Node, Operation

_LIGHT = frozenset(entries_in("about after from gave gives have into made makes once over took were with wrote"))
_STEM = 5
_NEAR = (
    "rechecked checked verified proofread queried inspected audited examined reviewed",
    "transcribed retyped photocopied copied dictated",
    "bookmarked shortlisted indexed archived catalogued",
    "summarised charted presented",
    "owns bought purchased inherited ordered paid",
    "repaired mended fixed restored",
    "built manufactured constructed designed",
    "founded established started",
    "tutored mentored taught advises trained",
    "hired employs works chairs leads runs",
    "photographed filmed",
    "sketched drew painted",
    "visited toured",
    "sponsored funded invested",
    "organised hosted",
)
"""Verbs of which a fair reader might take one for another."""
_MEANINGS = {verb[:_STEM]: group.split()[0] for group in _NEAR for verb in group.split()}


class BrokenTrace(Trace):
    """The run of a broken program by a careless reader, who goes on from a `stand_in` where the text stops.

    It has all that a whole chain has, so it is checked and worded as any other is. Only the part before `broken_at`
    is true.
    """

    def __init__(self, graph: Graph, program: Program, broken_at: int, stand_in: Node) -> None:
        self.broken_at, self._stand_in = broken_at, stand_in
        super().__init__(graph, program)

    @property
    def stuck(self) -> Node:
        """The entity from which the text leads no further."""
        return self.results[self.broken_at - 1].node

    @property
    def true_facts(self) -> list[Fact]:
        """The facts that lead as far as the break."""
        return [fact for result in self.results[: self.broken_at] for fact in result.facts]

    @property
    def borrowed(self) -> tuple[Fact, ...]:
        """The stand-in's facts, which take the place of what is missing."""
        return self.results[self.broken_at].facts

    @property
    def confirmations(self) -> list[Confirmation]:
        before = enumerate(self.operators[: self.broken_at])
        return [one for index, operator in before for one in operator.confirmations(self, index)]

    def _apply(self, index: int, results: Sequence[Result]) -> Result:
        if index != self.broken_at:
            return super()._apply(index, results)
        result, stuck = self.operators[index].run(self, index, Result((self._stand_in,))), results[index - 1].node
        return replace(result, links={id: link._replace(source=stuck) for id, link in result.links.items()})


def broken_traces(graph: Graph, program: Program) -> Iterator[BrokenTrace]:
    """Yields a run for each entity that could stand in. Raises ItemError unless the program is provably broken."""
    try:
        answer = Trace(graph, program).answer
    except DeadEndError as end:
        index, stuck = end.index, end.node
    else:
        raise ItemError("not broken", f"the program gives '{answer}'")
    _check_closed(graph, stuck, program[index])
    _check_no_rescue(graph, stuck, program[index])
    for stand_in in (graph.nodes[id] for id in graph.edges[way_of(program[index])]):
        if stand_in.type == stuck.type:
            with suppress(ItemError):
                trace = BrokenTrace(graph, program, index, stand_in)
                if not any(fact in trace.borrowed for fact in trace.true_facts):
                    yield trace


def _check_closed(graph: Graph, stuck: Node, hop: Operation) -> None:
    if Feature.CORPUS in graph.features or stuck.image is not None or stuck.id not in graph.stated:
        raise ItemError("no closed world", f"{stuck.name} is no entity that a world's passages introduce")
    if graph.links(stuck.id, way_of(hop)) or hop.other:
        raise ItemError("not broken", f"'{hop.predicate}' does lead on from {stuck.name}")
    if way_of(hop) not in graph.edges:
        raise ItemError("no decoys", f"the text says '{hop.predicate}' of nothing else either")
    ways = (*graph.stated[stuck.id].values(), *graph.edges[way_of(hop)].values())
    if any((link.fact.seen_in, link.fact.origin) != ("text", "invented") for links in ways for link in links.values()):
        raise ItemError("no closed world", f"not all that is known of {stuck.name} or '{hop.predicate}' is invented")


def _check_no_rescue(graph: Graph, stuck: Node, hop: Operation) -> None:
    """Nothing else that is said of the entity may pass for the missing relation, not even its reverse."""
    missing = _meanings(str(hop.predicate))
    for way in graph.stated[stuck.id]:
        if way == back(way_of(hop)) or not missing.isdisjoint(_meanings(way[0])):
            raise ItemError("not broken", f"'{way[0]}' might be taken for '{hop.predicate}'")
    for sentence in graph.index(_unaccounted):
        if term(stuck.name) in words(sentence) and not missing.isdisjoint(_meanings(sentence)):
            raise ItemError("not broken", f"the text says “{sentence.strip()}”")


def _meanings(text: str) -> set[str]:
    stems = (word[:_STEM] for word in words(text).split() if len(word) > 3 and word not in _LIGHT)
    return {_MEANINGS.get(stem, stem) for stem in stems}


def _unaccounted(graph: Graph) -> list[str]:
    """The sentences of the passages that state no fact of the graph."""
    world = graph.world
    spans = [(fact.passage, *fact.span) for fact in world.facts if fact.span]
    return [
        passage.text[start:end]
        for number, passage in enumerate(world.passages)
        for start, end in sentences(passage.text)
        if not any(place == number and start < last and first < end for place, first, last in spans)
    ]
