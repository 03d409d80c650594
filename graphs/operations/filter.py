"""`filter` keeps those of several pictured nodes that are seen to have a value. It must be known of each."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from random import Random

from hopweave.errors import ItemError
from hopweave.graphs.descriptions import DEPICTS, DescriptionIndex, affirms
from hopweave.graphs.graph import Picture, back, way_of
from hopweave.graphs.operations.read import check_takes_a_look
from hopweave.graphs.programs.guesses import Guesses, each_of, rerun
from hopweave.graphs.programs.operator import Doubt, Operator, Result, Swaps
from hopweave.graphs.programs.probes import Confirmation, has_value
from hopweave.graphs.programs.trace import Trace
from hopweave.records import Node

MAX_SET = 8
"""How many images a reader may be asked to go through."""


class Filter(Operator):
    fields = ("look",)
    is_tallied = True
    counts = True
    takes_set = True

    def run(self, trace: Trace, index: int, *inputs: Result) -> Result:
        members, look = inputs[0].nodes, trace.program[index].look
        if len(look) != 1:
            raise ItemError("broken program", "a filter looks for one value")
        if len(members) < 2:
            raise ItemError("no set", "a set needs a second member")
        (sight,), descriptions = look, trace.graph.index(DescriptionIndex)
        facts = []
        for member in members:
            if not (fact := descriptions.verdict(member, sight)):
                raise ItemError("unknown for a member", f"'{sight.value}' is not settled for {member.name}")
            facts.append(fact)
        kept = tuple(member for member, fact in zip(members, facts, strict=True) if affirms(fact, sight))
        return Result(kept, (), tuple(facts))

    def doubts(self, trace: Trace, index: int) -> Iterator[Doubt]:
        if trace.takers[index] != "follow":
            yield Doubt("look not needed", "the images", _blind_share(trace, index))
            return
        # The text goes on from one member. Without the images it might be any, and without the set, any that fits.
        graph, (sight,) = trace.graph, trace.program[index].look
        guesses, descriptions = graph.index(Guesses), graph.index(DescriptionIndex)
        yield Doubt("look not needed", "the images", guesses.share(trace, index, trace.given(index)))
        # A reader who counts on there being one answer passes over the members from which the text forks.
        yield Doubt("look not needed", "the images", rerun(trace, each_of(trace.given(index), index)))
        held = descriptions.settled(sight) & graph.edges[back(way_of(trace.program[index - 1]))].keys()
        fitting = (graph.nodes[id] for id in held if descriptions.fits(graph.nodes[id], sight))
        yield Doubt("hop can be skipped", "the set", guesses.share(trace, index, fitting))

    def decoys(self, trace: Trace, index: int, seed: int) -> Iterator[Swaps]:
        """Other parts of the same set, since the text alone rules out the members of any other."""
        if trace.takers[index] != "follow":
            members = trace.given(index)[:MAX_SET]
            parts = [part for size in range(1, _most_kept(trace, index) + 1) for part in combinations(members, size)]
            yield from ({index: Result(part)} for part in Random(seed).sample(parts, len(parts)))

    def check(self, trace: Trace, index: int) -> None:
        graph, facts, (sight,) = trace.graph, trace.results[index].facts, trace.program[index].look
        if len(facts) > MAX_SET:
            raise ItemError("no set", f"a set has 2 to {MAX_SET} members, and this has {len(facts)}")
        for fact in facts:
            graph.index(DescriptionIndex).check_untold(graph.picture_of[fact.subject], str(sight.value))
            check_takes_a_look(graph, fact)

    def pictures(self, trace: Trace, index: int) -> list[Picture]:
        return [trace.graph.picture_of[member.id] for member in trace.given(index)]

    def confirmations(self, trace: Trace, index: int) -> list[Confirmation]:
        facts = trace.results[index].facts
        return [has_value(trace.graph.nodes[fact.subject], fact) for fact in facts if not fact.negated]

    def candidates(self, trace: Trace, index: int) -> list[Node] | None:
        """A filter picks a thing by description only if the text goes on from that one."""
        return trace.given(index) if trace.takers[index] == "follow" else None

    def clues(self, trace: Trace, index: int) -> Iterable[tuple[str, ...]]:
        return trace.operators[index - 1].clues(trace, index - 1)


OPERATOR = Filter()


def _blind_share(trace: Trace, index: int) -> float:
    """A guesser may know which answers are never asked for: none of a set, and all of it in a list.

    Nor is all of it counted by a tag. Tags seldom say no, so that would nearly always be the answer.
    """
    size, kept, most = len(trace.given(index)), len(trace.results[index].nodes), _most_kept(trace, index)
    if not 0 < kept <= most:
        raise ItemError("obvious answer", f"{kept} of the {size} members fit")
    return 1 / (most if trace.takers[index] == "count" else 2**size - 2)


def _most_kept(trace: Trace, index: int) -> int:
    size, (sight,) = len(trace.given(index)), trace.program[index].look
    return size if trace.takers[index] == "count" and sight.attribute != DEPICTS else size - 1
