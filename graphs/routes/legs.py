"""This module lists the halves of the routes that a world allows: the ways to each entity, and the ways on from it."""

from collections.abc import Iterator, Mapping, Set
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from hopweave.errors import ItemError
from hopweave.graphs.graph import Graph, Link, Way
from hopweave.graphs.programs.chain import text_hop
from hopweave.graphs.programs.trace import NAME
from hopweave.graphs.routes.index import RouteIndex, is_among, takes_a_look
from hopweave.graphs.routes.offers import NAMING, RouteEnding, endings_at, endings_of_photo, sights_of
from hopweave.graphs.routes.sights import PHOTOGRAPH, SHOWS
from hopweave.graphs.weaving.offers import Finish
from hopweave.records import PHOTO, Fact, Node, Operation, Sight

RESOLVE = Operation(op="resolve")
MAX_OPTIONS = 5
_PICKED_BY = ("color", "material", "pattern", "shape")


class Leg(Struct, frozen=True):
    """A part of a route, with the ids of the nodes that it meets and the relations of the text that it follows."""

    program: tuple[Operation, ...]
    nodes: tuple[str, ...]
    predicates: tuple[str, ...] = ()
    seen: tuple[Fact, ...] = ()
    image: int | None = None
    """Where it looks, if it does."""
    choices: int | None = None
    """Among how many things its description decides, if it has one."""
    lanes: Mapping[str, str] | None = None
    """Where it and its decoys lead: to which entities on a way in, and from which to what answer on a way on."""

    @property
    def hops(self) -> int:
        return sum(operation.op not in ("start", "read") for operation in self.program)

    def without_options(self, names: Set[str]) -> "Leg":
        """The same way on, less the options that the way in has already found in another photo."""
        look, read = self.program[-2:]
        if names.isdisjoint(sight.name for sight in look.look):
            return self
        options = tuple(sight for sight in look.look if sight.name not in names)
        lanes = {id: answer for id, answer in (self.lanes or {}).items() if answer not in names}
        return replace(self, program=(*self.program[:-2], replace(look, look=options), read), lanes=lanes)

    def joins(self, onward: "Leg") -> bool:
        return set(self.nodes).isdisjoint(onward.nodes) and set(self.predicates).isdisjoint(onward.predicates)


class Legs:
    """The halves of routes, by the id of the entity at which they meet."""

    def __init__(self, graph: Graph) -> None:
        self._graph, self._routes = graph, graph.index(RouteIndex)
        self._hops: dict[Way, Operation] = {}
        self.ways_in: dict[str, list[Leg]] = {}
        self.ways_on: dict[str, list[Leg]] = {}
        self.ways_to_things: dict[str, list[Leg]] = {}
        """The ways on that stop at a thing, so that it can be compared with another."""
        told = [
            Link(graph.nodes[fact.subject], graph.nodes[str(fact.object)], fact)
            for fact in graph.world.facts
            if fact.seen_in == "text" and graph.nodes[str(fact.object)].image is not None
        ]
        gates: dict[str, list[Leg]] = {}
        for gate in (*self._through_text(told), *self._of_photos(), *self._of_objects(told)):
            gates.setdefault(gate.nodes[-1], []).append(gate)
        for entity, thing, fact in told:
            ways_in = self.ways_in.setdefault(entity.id, [Leg((Operation(op="start", node=entity.id),), (entity.id,))])
            if not takes_a_look(fact):
                ways_in += filter(None, (self._leave(gate, entity, fact) for gate in gates.get(thing.id, ())))
            if not takes_a_look(fact) and thing.type != PHOTO:
                leg = Leg((self._hop(fact.predicate, False),), (thing.id,), (fact.predicate,), (), thing.image)
                self.ways_to_things.setdefault(entity.id, []).append(leg)
        columns: dict[str, list[Link]] = {}
        for link in told:
            columns.setdefault(link.fact.predicate, []).append(link)
        of_things = (links for links in columns.values() if links[0].target.type != PHOTO)
        rivals = dict.fromkeys(frozenset(link.source.id for link in links) for links in of_things)
        for links in columns.values():
            self._add_endings(links)
            if links[0].target.type == PHOTO and not links[0].fact.description:
                for entities in rivals | {frozenset(link.source.id for link in links): None}:
                    self._add_choices([link for link in links if link.source.id in entities])

    def lead_ins(self, leg: Leg) -> Iterator[Leg]:
        """The same way, begun one hop earlier at another entity."""
        if leg.program[0].op == "start":
            for (predicate, inverse), links in self._graph.stated[leg.nodes[0]].items():
                for _, node, _ in links.values():
                    is_new = node.id not in leg.nodes and predicate not in leg.predicates
                    if node.image is None and is_new and len(self._graph.links(node.id, (predicate, not inverse))) == 1:
                        program = (
                            Operation(op="start", node=node.id),
                            self._hop(predicate, not inverse),
                            *leg.program[1:],
                        )
                        nodes, predicates = (node.id, *leg.nodes), (predicate, *leg.predicates)
                        yield Leg(program, nodes, predicates, leg.seen, leg.image, leg.choices, leg.lanes)

    def _hop(self, predicate: str, inverse: bool) -> Operation:
        if (predicate, inverse) not in self._hops:
            self._hops[predicate, inverse] = text_hop(self._graph, (predicate, inverse))
        return self._hops[predicate, inverse]

    def _through_text(self, told: list[Link]) -> Iterator[Leg]:
        """Ways to a thing by what a passage says of it. A question may say the same."""
        for entity, thing, fact in told:
            if (description := fact.description) and description.image is None:
                pointed = self._routes.described(description)
                program = Operation(op="start", node=entity.id), self._hop(fact.predicate, False), RESOLVE
                choices, lanes = len(pointed.candidates), dict.fromkeys(self._graph.edges[fact.predicate, True], "")
                yield Leg(program, (entity.id, thing.id), (fact.predicate,), pointed.facts, thing.image, choices, lanes)
                if thing.type != PHOTO or len(description.look) > 1:
                    yield from self._pick(Operation(op="pick", type=description.noun, look=description.look))

    def _of_photos(self) -> Iterator[Leg]:
        for sights in self._routes.photos:
            for name in sights.subjects:
                if not self._routes.is_hinted(name, sights.photo.image):
                    yield from self._pick(
                        Operation(op="pick", type=PHOTOGRAPH, look=(Sight(relation=SHOWS, name=name),))
                    )

    def _of_objects(self, told: list[Link]) -> Iterator[Leg]:
        """Ways to one of the things that a relation has as objects: "the person who repaired something red"."""
        for _, thing, fact in told:
            if thing.type != PHOTO and not takes_a_look(fact):
                for sight in sights_of(self._routes.sights(thing), thing):
                    if sight.attribute in _PICKED_BY:
                        look = (replace(sight, name="top") if sight.relation else sight,)
                        noun = self._hop(fact.predicate, False).type
                        yield from self._pick(Operation(op="pick", type=noun, predicate=fact.predicate, look=look))

    def _pick(self, pick: Operation) -> Iterator[Leg]:
        with suppress(ItemError):
            thing, facts, candidates, _ = self._routes.picked(pick)
            yield Leg((pick,), (thing.id,), (), facts, thing.image, len(candidates), {one.id: "" for one in candidates})

    def _leave(self, gate: Leg, entity: Node, fact: Fact) -> Leg | None:
        """Goes on from what a look has found, to the entity of which the text says that fact."""
        if entity.id in gate.nodes or gate.program[0].predicate not in (None, fact.predicate):
            return None
        program = *gate.program, self._hop(fact.predicate, True)
        onward = self._graph.edges[fact.predicate, True]
        lanes = {entity: thing for thing in gate.lanes or () for entity in onward.get(thing, ())}
        nodes, predicates = (*gate.nodes, entity.id), (*gate.predicates, fact.predicate)
        return Leg(program, nodes, predicates, gate.seen, gate.image, gate.choices, lanes)

    def _add_endings(self, links: list[Link]) -> None:
        """Adds the ways to an answer along one relation, where its ends give at least two."""
        found = [(link, *way) for link in links for way in self._endings(link)]
        for (entity, thing, fact), finish, ending in found:
            lanes = {link.source.id: other.answer for link, same, other in found if same == finish}
            program, seen, choices = [self._hop(fact.predicate, False)], ending.facts, None
            if fact.description and (takes_a_look(fact) or finish == NAMING):
                pointed = self._routes.described(fact.description)
                program, seen, choices = [*program, RESOLVE], (*pointed.facts, *seen), len(pointed.candidates) or None
            if len(lanes) > 1 and len({one.id for one in seen}) == len(seen):
                program += filter(None, (finish.look, Operation(op="read", attribute=finish.attribute)))
                leg = Leg(tuple(program), (thing.id,), (fact.predicate,), seen, thing.image, choices, lanes)
                self.ways_on.setdefault(entity.id, []).append(leg)

    def _add_choices(self, links: list[Link]) -> None:
        """Adds the ways to ask which of a few things a photo shows. Each of the others is the subject of a decoy."""
        photos = [(link, self._routes.sights(link.target)) for link in links]
        for (entity, photo, fact), sights in photos:
            lacking = {link.source.id: list(filter(sights.lacks, other.subjects)) for link, other in photos}
            for name, thing in sights.subjects.items():
                if not self._routes.is_hinted(name, photo.image) and len(lanes := self._decoys(name, lacking)) > 1:
                    look = tuple(Sight(name=option) for option in sorted((name, *lanes.values())))
                    program = self._hop(fact.predicate, False), Operation(op="follow", predicate=SHOWS, look=look), NAME
                    seen, own = (sights.showing(thing),), lanes | {entity.id: name}
                    leg = Leg(program, (photo.id,), (fact.predicate,), seen, photo.image, None, own)
                    self.ways_on.setdefault(entity.id, []).append(leg)

    def _decoys(self, answer: str, lacking: Mapping[str, list[str]]) -> dict[str, str]:
        """A wrong option from each lane. The passages should mention it if they mention the answer, and else not.

        There are none if the answer alone would be unmentioned, since the text would then give it away.
        """
        is_mentioned, lanes = self._routes.is_mentioned, dict[str, str]()
        for is_alike in (True, False):
            for id, names in lacking.items():
                fitting = (name for name in names if (is_mentioned(name) == is_mentioned(answer)) == is_alike)
                free = (name for name in fitting if not is_among(name, lanes.values()))
                if id not in lanes and len(lanes) < MAX_OPTIONS - 1 and (name := next(free, None)):
                    lanes[id] = name
        return lanes if is_mentioned(answer) or not all(map(is_mentioned, lanes.values())) else {}

    def _endings(self, link: Link) -> Iterator[tuple[Finish, RouteEnding]]:
        (_, thing, fact), sights = link, self._routes.sights(link.target)
        for finish, ending in endings_of_photo(sights) if thing.type == PHOTO else endings_at(sights, thing):
            if finish.attribute != "name" or not self._routes.is_told(ending.answer, thing.image):
                yield finish, ending
        if fact.description and fact.description.image and not self._routes.is_told(thing.name, thing.image):
            yield NAMING, RouteEnding(thing, thing.name, ())
