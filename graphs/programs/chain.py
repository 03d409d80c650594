"""This module gives the simplest programs a simple form: a `start`, some `follow`s and a `read` are a chain."""

from typing import Self

from msgspec import Struct

from hopweave.domains import Feature
from hopweave.graphs import lexicon
from hopweave.graphs.geometry import PLACES
from hopweave.graphs.graph import Graph, Way
from hopweave.graphs.programs.trace import Trace
from hopweave.graphs.videos.vocabulary import ANYONES_ACTIVITIES
from hopweave.records import PHOTO, Fact, Node, Operation

_USUAL_CHOICES = {"pose": ("standing", "sitting", "lying down"), "activity": (), **PLACES}


class Chain(Struct, frozen=True):
    """One way through a graph. `hops[i]` follows `facts[i]` from `nodes[i]` to `nodes[i + 1]`."""

    nodes: tuple[Node, ...]
    hops: tuple[Operation, ...]
    facts: tuple[Fact, ...]
    attribute: str
    answer: str
    reading: Fact | None
    """The fact that holds the answer. A thing's name needs none."""

    @classmethod
    def of(cls, trace: Trace) -> Self:
        *steps, read = trace.results
        nodes, facts = tuple([step.nodes[0] for step in steps]), tuple([step.facts[0] for step in steps[1:]])
        attribute = str(trace.program[-1].attribute)
        return cls(nodes, trace.program[1:-1], facts, attribute, trace.answer, read.facts[0] if read.facts else None)

    @property
    def program(self) -> list[Operation]:
        """The operations that give this chain."""
        start, read = Operation(op="start", node=self.nodes[0].id), Operation(op="read", attribute=self.attribute)
        return [start, *self.hops, read]

    @property
    def looks(self) -> list[Fact]:
        """The facts of the hops that are seen in an image."""
        return [fact for fact in self.facts if fact.seen_in == "image"]

    def after(self, node: Node, hop: Operation, fact: Fact) -> "Chain":
        """The same chain, begun one hop earlier."""
        return Chain(
            (node, *self.nodes), (hop, *self.hops), (fact, *self.facts), self.attribute, self.answer, self.reading
        )


def text_hop(graph: Graph, way: Way) -> Operation:
    """A hop names its type only where all of the relation's ends have it, so that the type gives nothing away."""
    first, *others = graph.ends(way)
    has_noun = first.type in lexicon.TYPE_NOUNS and first.type not in lexicon.WORN_TYPES
    is_plain = first.image is None or first.type == PHOTO or has_noun
    shared = first.type if is_plain and all(node.type == first.type for node in others) else None
    return Operation(op="follow", predicate=way[0], inverse=way[1], type=shared)


def choices(graph: Graph, attribute: str) -> list[str]:
    """The options to offer, where a question could be answered truly in many ways. No answer affects them."""
    if attribute not in _USUAL_CHOICES:
        return []
    seen = [(graph.nodes[id], one) for id, values in graph.attributes.get(attribute, {}).items() for one in values]
    if Feature.ROUTES in graph.features:  # A kite may be flying, but nobody is asked what it is doing.
        seen = [(thing, value) for thing, value in seen if lexicon.worth_asking(thing.name, attribute, value)]
    shown = sorted({value for _, value in seen})
    filmed = attribute == "activity" and any(image.time is not None for image in graph.world.images)
    return list(dict.fromkeys((*(ANYONES_ACTIVITIES if filmed else _USUAL_CHOICES[attribute]), *shown)))
