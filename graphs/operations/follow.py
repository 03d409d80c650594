"""`follow` goes along a relation, which a passage states or an image shows."""

from collections.abc import Callable, Iterator
from functools import cache
from random import Random

from hopweave.errors import ItemError
from hopweave.graphs.graph import Graph, Link, Picture, Way, back, way_of
from hopweave.graphs.programs.guesses import Guesses, in_place_of, named_by, rerun
from hopweave.graphs.programs.operator import Doubt, Operator, Result, Swaps
from hopweave.graphs.programs.probes import Confirmation, Probe, has_count, is_alone, is_found, is_there
from hopweave.graphs.programs.trace import NAME, Trace
from hopweave.graphs.routes.index import RouteIndex, takes_a_look
from hopweave.graphs.routes.sights import PHOTOGRAPH, SHOWS
from hopweave.graphs.videos.vocabulary import SAME_AS
from hopweave.records import PHOTO, Node, Operation

MAX_BREADTH = 200
"""How many nodes a hop may come to. Nobody could retrieve more, and hubs would make the proof slow."""
_DRAWN_ENDS = 40
_SIDES = {"left of": ("left", "right"), "above": ("above", "below")}


class DeadEndError(ItemError):
    """The hop at `index` leads nowhere from the one `node` that a program has come to."""

    def __init__(self, index: int, node: Node, hop: Operation) -> None:
        super().__init__("not unique", f"'{hop.predicate}' leads nowhere")
        self.index, self.node = index, node


class Follow(Operator):
    fields = ("predicate", "inverse", "type", "mentioned", "other", "look")
    is_tallied = True

    def run(self, trace: Trace, index: int, *inputs: Result) -> Result:
        (source,), hop, graph = inputs, trace.program[index], trace.graph
        # A hop goes on from one node, unless it leaves a whole image, or another branch will narrow it down. One to
        # "the other" leaves all that were just reached: a painting may have two museums, and share only one of them.
        meets = trace.takers[trace.run_ends[index]] == "intersect"
        if hop.other:
            _check_returns(trace, index, meets)
        way = way_of(hop)
        links: dict[str, Link] = {}
        for node in source.nodes if meets or source.picture or hop.other else (source.node,):
            onward = graph.links(node.id, way)
            if len(links) + len(onward) > MAX_BREADTH:
                raise ItemError("too broad", f"'{hop.predicate}' leads to more than {MAX_BREADTH} nodes")
            came_from = source.links[node.id].source.id if hop.other else None
            for id, link in onward.items():
                if id != came_from and id not in links and graph.admits(hop, link.target):
                    links[id] = link
        if not links and not (meets or source.picture or trace.is_set(index)):
            raise DeadEndError(index, source.node, hop)
        if not links:
            raise ItemError("not unique", f"'{hop.predicate}' leads nowhere")
        _, nodes, facts = zip(*links.values(), strict=True)
        return Result(nodes, (), facts, links)

    def doubts(self, trace: Trace, index: int) -> Iterator[Doubt]:
        if not trace.is_set(index):
            yield from forget_way(trace, index)
        # Whoever cannot name a photo's subject has not seen the photo, which is the doubt above.
        look = seen_link(trace, index)
        if look and not (look.fact.predicate == SHOWS and trace.program[index + 1] == NAME):
            for things in _stand_ins(trace, index, look):
                share = trace.graph.index(Guesses).share(trace, index, things)
                yield Doubt("look not needed", f"hop {index}'s look", share, is_rated=False)

    def decoys(self, trace: Trace, index: int, seed: int) -> Iterator[Swaps]:
        """The ways to proper names are only counted, so other ends of the last relation stand in for them."""
        graph, hop = trace.graph, trace.program[index]
        answer = named_by(trace) if trace.is_tallied and index >= trace.ending - 1 else None
        if answer and not graph.is_thing(answer.id) and answer.id in trace.results[index].links:
            ends = graph.index(_ends)(way_of(hop))
            for end in Random(seed).sample(ends, min(len(ends), _DRAWN_ENDS)):
                if graph.admits(hop, end) and not graph.is_thing(end.id):
                    yield {len(trace.program) - 2: Result((end,))}

    def check(self, trace: Trace, index: int) -> None:
        """Annotation misses things, so what is unique among the facts must be so in the picture too."""
        graph, hop = trace.graph, trace.program[index]
        if look := seen_link(trace, index):
            if not _settles(graph, look, hop):
                raise ItemError("doubtful look", f"'{hop.predicate}' might not lead to the {look.target.name} alone")
            if hop.predicate == SAME_AS:
                check_nameable(graph, look.target)
        if hop.look and hop.predicate != SHOWS:
            raise ItemError("broken program", "only a look at what a photo shows has options")
        is_resolved = not hop.inverse and trace.takers[index] == "resolve"
        for fact in trace.results[index].facts:
            if takes_a_look(fact) and not is_resolved:
                raise ItemError("broken program", "it takes a look to follow a fact that points by description")
            if fact.description and graph.index(RouteIndex).described(fact.description).thing.id != fact.object:
                raise ItemError("doubtful look", f"the description in fact {fact.id} fits something else")

    def pictures(self, trace: Trace, index: int) -> list[Picture]:
        look = seen_link(trace, index)
        return [trace.graph.picture_of[look.source.id]] if look else []

    def confirmations(self, trace: Trace, index: int) -> Iterator[Confirmation]:
        hop, look = trace.program[index], seen_link(trace, index)
        for link in trace.results[index].links.values():
            if look is None:
                is_named = link in trace.links and not takes_a_look(link.fact)
                yield from (is_alone(node) for node in link[:2] if is_named and trace.graph.is_thing(node.id))
                if is_named and link.fact.description:
                    yield has_count(trace.graph.nodes[str(link.fact.object)], link.fact.description.noun, 1)
            elif hop.mentioned:
                yield is_alone(look.target)
        if look and hop.mentioned and hop.predicate in _SIDES:
            yield _is_beside(look, hop)
        elif look and hop.look:
            yield is_there(look.target)
            yield from (has_count(look.source, str(one.name), 0) for one in hop.look if one.name != look.target.name)
        elif look:
            if hop.predicate == SHOWS and trace.program[index + 1] != NAME:
                yield is_alone(look.target)
            yield is_found(look.source, hop, look.target, exactly=trace.program[index + 1] == NAME)

    def relates(self, trace: Trace, index: int) -> bool:
        return seen_link(trace, index) is not None

    def rests_on_labels(self, trace: Trace, index: int) -> bool:
        if not (look := seen_link(trace, index)) or not (options := trace.program[index].look):
            return False
        sights = trace.graph.index(RouteIndex).sights(look.source)
        return not all(one.name == look.target.name or sights.marks_every(str(one.name)) for one in options)

    def clues(self, trace: Trace, index: int) -> Iterator[tuple[str, ...]]:
        hop = trace.program[index]
        if look := seen_link(trace, index):
            yield look.source.name, str(hop.predicate), str(hop.type)
        elif not trace.results[-1].facts:
            yield (f"{hop.predicate} {hop.inverse}",)


OPERATOR = Follow()


def seen_link(trace: Trace, index: int) -> Link | None:
    """The link of a `follow` that is a look: one along a relation that an image shows."""
    result = trace.results[index]
    return result.links[result.nodes[0].id] if result.links and result.facts[0].seen_in == "image" else None


def forget_way(trace: Trace, index: int) -> Iterator[Doubt]:
    """The doubts of a reader who has lost the way to a result, and knows only what the question says after it."""
    if trace.is_tallied:
        share = trace.graph.index(Guesses).share(trace, index)
        yield Doubt("hop can be skipped", f"the first {index + 1} steps", share)
        return
    graph, after = trace.graph, trace.program[index + 1]
    # From no other node does a guess come out. At the last hop, a reader still knows how the text uses the relation.
    way = way_of(after) if after.op == "follow" else back(way_of(trace.program[index]))
    pool = [graph.nodes[id] for id in graph.edges[way]]
    for node in trace.results[index].nodes:
        yield Doubt("hop can be skipped", node.name, rerun(trace, in_place_of(node, pool, trace, index)))


def check_nameable(graph: Graph, node: Node) -> None:
    """Raises ItemError for a thing in an image that its name does not pick out beyond doubt."""
    if graph.is_thing(node.id) and node.type != PHOTOGRAPH and node.id not in graph.view_of(node).nameable:
        raise ItemError("ambiguous name", f"'the {node.name}' might mean something else in its image")


def _ends(graph: Graph) -> Callable[[Way], list[Node]]:
    """Gives the end of each link along a way, so that a hub is drawn as often as it is an answer."""
    return cache(graph.ends)


def _settles(graph: Graph, look: Link, hop: Operation) -> bool:
    if hop.predicate == SHOWS and look.source.type == PHOTO:
        sights, name = graph.index(RouteIndex).sights(look.source), look.target.name
        if not hop.look:
            return sights.sole(hop.type) is look.target
        return name in sights.subjects and all(one.name == name or sights.lacks(str(one.name)) for one in hop.look)
    return graph.view_of(look.source).settles(look.source, hop, look.target, graph.mentioned)


def _check_returns(trace: Trace, index: int, meets: bool) -> None:
    before, hop = trace.program[index - 1 : index + 1]
    if before.op != "follow" or before.other or way_of(before) != back(way_of(hop)):
        raise ItemError("broken program", "only a follow that reverses the one before can lead to another")
    if meets or trace.is_set(index):
        raise ItemError("broken program", "a hop to the other one cannot lead to several")


def _stand_ins(trace: Trace, index: int, look: Link) -> Iterator[list[Node]]:
    """What a reader who skips a look could put in place of its result."""
    graph, hop, after = trace.graph, *trace.program[index : index + 2]
    things = graph.picture_of[look.target.id].things
    yield things
    # A reader of the text knows which things it mentions, their types, and which one the look began at.
    if look.target.id in graph.mentioned and (after.op == "follow" or after == NAME):
        told = (thing for thing in things if thing.id in graph.mentioned and thing is not look.source)
        yield [thing for thing in told if hop.type in (None, thing.type)]


def _is_beside(look: Link, hop: Operation) -> Confirmation:
    subject, other = (look.target, look.source) if hop.inverse else (look.source, look.target)
    sides = _SIDES[look.fact.predicate]
    # The fact's subject is always on the first side. Asked in that order, a model that takes the first option passes.
    first, second = sorted((subject, other), key=lambda thing: thing.name)
    probe = Probe("side", first.name, second.name, options=sides)
    claim = f"the {subject.name} is {hop.predicate} the {other.name}"
    return Confirmation(subject, probe, (sides[first is other],), claim)
