"""This module holds the graph of a world or a corpus: everything that its images show and its passages state."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self, TypeVar

from hopweave.domains import CAPABILITIES, Feature
from hopweave.graphs.encyclopedia.names import bare
from hopweave.graphs.videos.view import FrameView
from hopweave.graphs.view import View
from hopweave.graphs.weaving.photo_view import PhotoView
from hopweave.graphs.words import sentences, term, words
from hopweave.records import PHOTO, Fact, Image, Node, Operation, World

Way = tuple[str, bool]
"""A predicate, and whether it is followed from object to subject."""
Index = TypeVar("Index")

_NONE: Mapping[str, Any] = {}


class Link(NamedTuple):
    """A relation, in the direction in which it is followed."""

    source: Node
    target: Node
    fact: Fact


@dataclass(eq=False)
class Picture:
    """An image with the things in it, and the entry that it is part of."""

    image: Image
    entry: World
    things: list[Node] = field(default_factory=list)
    node: Node | None = None
    """The node of the image as a whole, if the text may be about that."""

    @cached_property
    def is_whole(self) -> bool:
        """Whether it is one node, which bears the image's label, as an article's picture is."""
        return len(self.things) == 1 and self.things[0].name == self.image.label

    @cached_property
    def view(self) -> View:
        if self.image.time is not None:
            return FrameView(self.image, self.things)
        return (PhotoView if self.node else View)(self.image, self.things)


class Graph:
    """The nodes and facts of one world, or of all the entries of a corpus, whatever their order.

    `network` holds them. A node has its record as `node`. An edge's key is its predicate, and it has its `fact` and the
    `entry` that states it. The other fields are indexes for the hot loops, and `index` builds more on demand.
    """

    def __init__(self, entries: World | Iterable[World]) -> None:
        import networkx as nx  # The rewards import the operations, and must not pay for this.

        is_corpus = not isinstance(entries, World)
        self.entries = [entries] if isinstance(entries, World) else sorted(entries, key=lambda entry: entry.id)
        offers = [CAPABILITIES[domain] for domain in {entry.domain for entry in self.entries}]
        self.features = frozenset[Feature]().union(*(one.corpus if is_corpus else one.world for one in offers))
        self.network: nx.MultiDiGraph[str] = nx.MultiDiGraph()
        self.nodes: dict[str, Node] = {}
        self.pictures: list[Picture] = []
        """In a world, image N is `pictures[N - 1]`."""
        self.picture_of: dict[str, Picture] = {}
        """By the id of a node in it."""
        self.edges: dict[Way, dict[str, dict[str, Link]]] = {}
        """By way, by the source's id, and by the target's."""
        self.attributes: dict[str, dict[str, dict[str, Fact]]] = {}
        """What is seen to be so: by attribute, by a node's id, and by value."""
        self.seen: dict[str, list[Fact]] = {}
        """By a node's id: what it is seen to be, and seen not to be."""
        self.mentioned: set[str] = set()
        """The nodes that a passage relates to another."""
        self._indexes: dict[object, Any] = {}
        self._add_nodes()
        if any(picture.node for picture in self.pictures):
            self.features = frozenset((Feature.ROUTES,))
        for entry in self.entries:
            self._add_facts(entry)

    @property
    def world(self) -> World:
        """The one entry of a graph that is no corpus."""
        (world,) = self.entries
        return world

    def index(self, build: Callable[[Self], Index]) -> Index:
        """What `build` makes of this graph. It is called once, when its result is first needed."""
        if build not in self._indexes:
            self._indexes[build] = build(self)
        index: Index = self._indexes[build]
        return index

    def drop_indexes(self) -> None:
        """Lets go of all that `index` has built, and empties it.

        An index and its caches refer back to the graph. Leaving such cycles to the garbage collector costs a fifth of
        the time that it takes to ask a world's questions.
        """
        for index in self._indexes.values():
            getattr(index, "__dict__", {}).clear()
        self._indexes.clear()

    def links(self, node_id: str, way: Way) -> Mapping[str, Link]:
        """Where a way leads from a node, by the target's id."""
        links: Mapping[str, Link] = self.edges.get(way, _NONE).get(node_id, _NONE)
        return links

    def ends(self, way: Way) -> list[Node]:
        """The end of each link along a way. A node is there as often as a link leads to it."""
        return [link.target for links in self.edges[way].values() for link in links.values()]

    def follow(self, node_id: str, hop: Operation) -> list[Link]:
        """The links that a `follow` takes from a node."""
        return [link for link in self.links(node_id, way_of(hop)).values() if self.admits(hop, link.target)]

    def admits(self, hop: Operation, node: Node) -> bool:
        """Whether a `follow` may end on a node."""
        if hop.look and all(sight.name != node.name for sight in hop.look):
            return False
        return hop.type in (None, node.type) and (not hop.mentioned or node.id in self.mentioned)

    def values(self, node_id: str, attribute: str | None) -> Mapping[str, Fact]:
        """The values that a node is seen to have, each with its fact."""
        values: Mapping[str, Fact] = self.attributes.get(attribute or "", _NONE).get(node_id, _NONE)
        return values

    def view_of(self, node: Node) -> View:
        return self.picture_of[node.id].view

    def is_thing(self, node_id: str) -> bool:
        """Whether the node is one of the things in an image. It is then known by its class, and has no proper name."""
        picture = self.picture_of.get(node_id)
        return picture is not None and not picture.is_whole and self.nodes[node_id] is not picture.node

    @cached_property
    def stated(self) -> dict[str, dict[Way, Mapping[str, Link]]]:
        """By a node's id: each way out of it that the text gives."""
        stated: dict[str, dict[Way, Mapping[str, Link]]] = {}
        for fact in (fact for entry in self.entries for fact in entry.facts if fact.seen_in == "text"):
            if not fact.negated and fact.object in self.nodes and fact.subject in self.nodes:
                for id, way in ((fact.subject, (fact.predicate, False)), (fact.object, (fact.predicate, True))):
                    stated.setdefault(id, {})[way] = self.edges[way][id]
        return stated

    def entry_of(self, fact: Fact) -> World:
        """The entry whose passages the span of a relation refers to."""
        entry: World = self._edge(fact)["entry"]
        return entry

    def sentence(self, fact: Fact) -> str:
        """The sentences that the span of a relation touches."""
        edge = self._edge(fact)
        if "sentence" not in edge:
            edge["sentence"] = sentence_of(fact, edge["entry"])
        return str(edge["sentence"])

    def names_both_ends(self, fact: Fact) -> bool:
        """Whether a relation's sentence does. An article need not repeat its title, so that may stand for one end."""
        said, title = words(self.sentence(fact)), words(self.entry_of(fact).style or "")
        names = [term(bare(self.nodes[id].name)) for id in (fact.subject, str(fact.object))]
        return any(name in said for name in names) and all(name in said or name in title for name in names)

    def _edge(self, fact: Fact) -> dict[str, Any]:
        edge: dict[str, Any] = self.network.get_edge_data(fact.subject, str(fact.object), fact.predicate)
        return edge

    def _add_nodes(self) -> None:
        known: dict[str, Picture] = {}
        for entry in self.entries:
            pictures = [known.get(image.id) or Picture(image, entry) for image in entry.images]
            self.pictures += [picture for picture in pictures if picture.entry is entry]
            known |= {picture.image.id: picture for picture in pictures}
            for node in entry.nodes:
                if node.image is None:
                    self.nodes.setdefault(node.id, node)
                elif node.id not in self.picture_of:
                    self.nodes[node.id] = node
                    self.picture_of[node.id] = picture = pictures[node.image - 1]
                    if node.type == PHOTO:
                        picture.node = node
                    else:
                        picture.things.append(node)
        self.network.add_nodes_from((id, {"node": node}) for id, node in self.nodes.items())

    def _add_facts(self, entry: World) -> None:
        for fact in entry.facts:
            if fact.object is not None:
                if not fact.negated and fact.subject in self.nodes and fact.object in self.nodes:
                    self._add_relation(fact, self.nodes[fact.subject], self.nodes[fact.object], entry)
            elif fact.value is not None and fact.seen_in == "image" and fact.subject in self.picture_of:
                self.seen.setdefault(fact.subject, []).append(fact)
                if not fact.negated:
                    self.attributes.setdefault(fact.predicate, {}).setdefault(fact.subject, {})[fact.value] = fact

    def _add_relation(self, fact: Fact, subject: Node, target: Node, entry: World) -> None:
        onward = self.edges.setdefault((fact.predicate, False), {}).setdefault(subject.id, {})
        if target.id in onward:
            # Of two entries that give one fact, the first that really states it is the evidence.
            if self.names_both_ends(onward[target.id].fact):
                return
            self.network.remove_edge(subject.id, target.id, fact.predicate)
        self.network.add_edge(subject.id, target.id, fact.predicate, fact=fact, entry=entry)
        onward[target.id] = Link(subject, target, fact)
        backward = self.edges.setdefault((fact.predicate, True), {}).setdefault(target.id, {})
        backward[subject.id] = Link(target, subject, fact)
        if fact.seen_in == "text":
            self.mentioned.update((subject.id, target.id))


def way_of(hop: Operation) -> Way:
    return hop.predicate or "", hop.inverse


def back(way: Way) -> Way:
    return way[0], not way[1]


def passage_of(fact: Fact, entry: World) -> str | None:
    """The text that a fact's span refers to, if it has a span."""
    if fact.passage is None or fact.span is None or not 0 <= fact.passage < len(entry.passages):
        return None
    return entry.passages[fact.passage].text


def sentence_of(fact: Fact, entry: World) -> str:
    """The sentences that a fact's span touches. It is empty if there is no span."""
    text, (first, last) = passage_of(fact, entry) or "", fact.span or (0, 0)
    return " ".join(text[start:end] for start, end in sentences(text) if start < last and first < end)
