"""This module lays out a world: parallel chains that end on different answers, crossed by other relations.

    layer 2    layer 1    layer 0    tail
       o -------- o -------- o ------ bench (green)       Each line is a link, with a relation of its own.
           X          X          X                        So is each X: the same two layers, paired differently.
       o -------- o -------- o ------ bus (red)

The weave leaves every entity and relation blank. A writer fills them in, and `Weave.fill` makes the world.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import permutations, zip_longest
from random import Random

from msgspec.structs import replace

from hopweave.errors import ItemError
from hopweave.graphs import geometry, lexicon
from hopweave.graphs.weaving.grouping import PLENTIFUL
from hopweave.graphs.weaving.offers import BRIDGE_LOOKS, Bridge, Ending, Finish, Offer
from hopweave.graphs.weaving.scene import Scene
from hopweave.records import Description, Fact, Node, Operation, World

MAX_LANES = 4
MAX_TAILS = 4
MIN_MEMBERS = 3


@dataclass(frozen=True, slots=True)
class LayerLink:
    """One relation, between the entities of a layer and either the layer before it or some pictured things."""

    layer: int
    pairs: list[tuple[str, str]]
    """An entity's id, and the id of what it is linked to."""
    things: list[Node]
    """The pictured ends. There are none in a link between two layers."""
    shared: bool = False
    """Whether each end has several of the other, so that its relation must be one that many can have to a thing."""
    descriptions: list[Description | None] = field(default_factory=list)
    """How the text points at the second of each pair. If there are none, it goes by name and image."""


@dataclass(frozen=True, slots=True)
class LayerNames:
    """The type that a writer invents for one layer, and a name for each of its entities."""

    type: str
    names: list[str]


@dataclass(frozen=True, slots=True)
class LinkPredicate:
    """The relation that a writer invents for a link. Each pair's first is its subject, unless it is `inverse`."""

    predicate: str
    inverse: bool = False


@dataclass(slots=True)
class Weave:
    """A world that has only its visual part, and the unnamed entities and links that a writer will fill in."""

    world: World
    layers: list[list[str]]
    links: list[LayerLink] = field(default_factory=list)

    def fill(self, casts: Sequence[LayerNames], ties: Sequence[LinkPredicate]) -> World:
        """Makes the world with its entities and text facts, from names for each layer and a predicate for each link."""
        entities = [
            Node(id=node_id, name=name, type=cast.type)
            for layer, cast in zip(self.layers, casts, strict=True)
            for node_id, name in zip(layer, cast.names, strict=True)
        ]
        statements = [
            (second, tie.predicate, first, None) if tie.inverse else (first, tie.predicate, second, description)
            for link, tie in zip(self.links, ties, strict=True)
            for (first, second), description in zip_longest(link.pairs, link.descriptions)
        ]
        facts = [
            Fact(
                id=f"t{number}",
                subject=subject,
                predicate=predicate,
                object=target,
                seen_in="text",
                origin="invented",
                description=description,
            )
            for number, (subject, predicate, target, description) in enumerate(statements, 1)
        ]
        return replace(self.world, nodes=self.world.nodes + entities, facts=self.world.facts + facts)

    def tie_things(self, layer: int, lanes: Sequence[int], things: list[Node]) -> None:
        """Adds a link from the entities in the given lanes of a layer to pictured things."""
        pairs = [(self.layers[layer][lane], thing.id) for lane, thing in zip(lanes, things, strict=True)]
        self.links.append(LayerLink(layer, pairs, things))

    def share_things(self, things: list[Node]) -> None:
        """Gives each entity of the first layer a set of the things, moved on by one from its neighbour's."""
        # Of seven things, any two are then together in exactly one set.
        offsets = (2, 3, 5) if len(things) > 4 else (1, 2)
        pairs = [
            (entity, things[(lane + offset) % len(things)].id)
            for lane, entity in enumerate(self.layers[0])
            for offset in offsets
        ]
        self.links.append(LayerLink(0, pairs, things, shared=True))

    def join_layers(self, rng: Random) -> None:
        """Links each layer to the one before it, and crosses that link with another."""
        for layer, outer in enumerate(self.layers[1:], 1):
            inner = rng.sample(self.layers[layer - 1], len(outer))
            for shift in (0, 1):
                self.links.append(LayerLink(layer, list(zip(outer, inner[shift:] + inner[:shift], strict=True)), []))

    def draw_look(self, source: Node, look: Operation, target: Node) -> None:
        """Records the fact of a spatial look. Only looks that a chain may take are listed: the boxes hold the rest."""
        subject, other = (target, source) if look.inverse else (source, target)
        image = self.world.images[(subject.image or 1) - 1]
        fact = Fact(
            id=f"{subject.id}-{str(look.predicate).split()[0]}-{other.id.rpartition('-')[2]}",
            subject=subject.id,
            predicate=str(look.predicate),
            object=other.id,
            seen_in="image",
            origin="model" if image.annotator else "source",
        )
        if fact not in self.world.facts:
            self.world.facts.append(fact)


def weave(offers: list[Offer], world_id: str, domain: str, max_hops: int, rng: Random, *, sets: bool = False) -> Weave:
    """Weaves a group of photos. Raises ItemError if no two of their things can be each other's decoys.

    With `sets`, entities also share sets of things, which intersections and questions about sets need.
    """
    world = assemble([offer.scene for offer in offers], world_id, domain)
    look, bridges = _choose_bridges(offers, rng) if max_hops >= 3 else (None, [])
    unmentionable = {node.id for bridge in bridges if look for node in _in_the_way(offers, look, bridge)}
    tails = _choose_tails(offers, unmentionable, rng)
    if not tails:
        raise ItemError("no decoys", "no two things in its group of photos give different answers to one question")

    width = max(len(endings) for _, endings in tails)
    depth = min(max_hops, 2 if bridges else 3)
    woven = Weave(world, [[f"e{layer * width + lane + 1}" for lane in range(width)] for layer in range(depth)])
    for finish, endings in tails:
        lanes = rng.sample(range(width), len(endings))
        for shift in (0, 1):
            woven.tie_things(0, lanes[shift:] + lanes[:shift], [ending.anchor for ending in endings])
        if finish.look and finish.look.predicate in geometry.SPATIAL:
            for ending in endings:
                woven.draw_look(ending.anchor, finish.look, ending.thing)
    if look:
        _lay_bridges(woven, look, bridges[:width])
    if sets and (members := _choose_members(offers, unmentionable, rng)):
        woven.share_things(members)
    _draw_side_looks(woven, offers)
    woven.join_layers(rng)
    return woven


def assemble(scenes: list[Scene], world_id: str, domain: str) -> World:
    """Makes the visual part of a world, and gives each thing the number of its image."""
    for number, scene in enumerate(scenes, 1):
        for node in scene.view.things:
            node.image = number
    return World(
        id=world_id,
        domain=domain,
        split=scenes[0].photo.split,
        images=[scene.view.image for scene in scenes],
        passages=[],
        nodes=[node for scene in scenes for node in scene.view.things],
        facts=[fact for scene in scenes for fact in scene.facts],
    )


def _choose_bridges(offers: list[Offer], rng: Random) -> tuple[Operation | None, list[Bridge]]:
    """Picks the look that the most photos share, with a bridge in each. It takes two for the start to matter."""
    looks = [look for offer in offers for look in offer.bridges]
    look = max(looks, key=looks.count, default=None)
    if look is None or looks.count(look) < 2:
        return None, []
    return look, [rng.choice(offer.bridges[look]) for offer in offers if look in offer.bridges]


def _in_the_way(offers: list[Offer], look: Operation, bridge: Bridge) -> Iterator[Node]:
    """The things that would give the bridge's look a second result, if the text mentioned them."""
    view = next(offer.scene.view for offer in offers if bridge.source.id in offer.scene.view.nameable)
    for thing in view.nameable.values():
        if thing not in (bridge.source, bridge.target) and view.possibly(bridge.source, look, thing):
            yield thing


def _lay_bridges(woven: Weave, look: Operation, bridges: list[Bridge]) -> None:
    """Links the text to each bridge's source, and from its target and its decoy into different lanes."""
    width, lanes = len(woven.layers[0]), range(len(bridges))
    decoy_lanes = [(lane + width // 2) % width for lane in lanes]
    woven.tie_things(0, [*lanes, *decoy_lanes], [b.target for b in bridges] + [b.decoy for b in bridges])
    woven.tie_things(1, lanes, [bridge.source for bridge in bridges])
    for bridge in bridges:
        woven.draw_look(bridge.source, look, bridge.target)


def _draw_side_looks(woven: Weave, offers: list[Offer]) -> None:
    """Records the left and right relations in each image of which the text mentions three things or more."""
    mentioned = {thing.id for link in woven.links for thing in link.things}
    for view in (offer.scene.view for offer in offers):
        things = [thing for thing in view.nameable.values() if thing.id in mentioned]
        for source, target in permutations(things, 2) if len(things) > 2 else ():
            for look in BRIDGE_LOOKS:
                if look.predicate == "left of" and view.settles(source, look, target, mentioned):
                    woven.draw_look(source, look, target)


def _choose_tails(offers: list[Offer], unmentionable: set[str], rng: Random) -> list[tuple[Finish, list[Ending]]]:
    """Sets of endings that finish in the same way on different answers. The scarce kinds get the first pick."""
    options: dict[Finish, list[Ending]] = {}
    for offer in offers:
        for finish, endings in offer.endings.items():
            options.setdefault(finish, []).extend(endings)

    tails: list[tuple[Finish, list[Ending]]] = []
    used: list[Node] = []
    finishes = sorted(options, key=lambda f: (not f.look, f.attribute in PLENTIFUL, f.attribute in geometry.PLACES))
    # The plentiful kinds come round again, for the things that the first pass had no lane for.
    for finish in finishes + [f for f in finishes if not f.look and f.attribute in PLENTIFUL]:
        endings = _choose_endings([e for e in options[finish] if e.anchor.id not in unmentionable], used, rng)
        # Two lanes leave an even guess, which is only worth it for a scarce kind or for want of anything else.
        needed = 3 if tails and not finish.look and finish.attribute in PLENTIFUL else 2
        anchors = {ending.anchor.id for ending in endings}
        covered = any(anchors <= {ending.anchor.id for ending in laid} for _, laid in tails) or any(
            laid == finish and anchors <= {node.id for node in used} for laid, _ in tails
        )
        if len(endings) >= needed and not (covered and not finish.look):
            tails.append((finish, endings))
            used += [ending.anchor for ending in endings]
            if finish.attribute == "name":
                unmentionable = unmentionable | {ending.thing.id for ending in endings}
        if len(tails) == MAX_TAILS:
            break
    return tails


def _choose_members(offers: list[Offer], unmentionable: set[str], rng: Random) -> list[Node]:
    """Picks a thing from each photo, for the attribute that the most photos show. Places are the last choice."""
    options: dict[str, list[Node]] = {}
    for offer in offers:
        for finish, endings in offer.endings.items():
            if not finish.look and (things := [e.anchor for e in endings if e.anchor.id not in unmentionable]):
                options.setdefault(finish.attribute, []).append(rng.choice(things))
    enough = [kind for kind, things in options.items() if len(things) >= MIN_MEMBERS]
    return options[max(enough, key=lambda kind: (kind not in geometry.PLACES, len(options[kind])))] if enough else []


def _choose_endings(options: list[Ending], used: list[Node], rng: Random) -> list[Ending]:
    """As many endings as have different answers, spread over the images and the things that have had least."""
    options = rng.sample(options, len(options))
    chosen: list[Ending] = []
    while options and len(chosen) < MAX_LANES:
        taken = used + [ending.anchor for ending in chosen]
        ids, images = [node.id for node in taken], [node.image for node in taken]
        best = min(options, key=lambda ending: (ids.count(ending.anchor.id), images.count(ending.anchor.image)))
        chosen.append(best)
        options = [e for e in options if e.anchor is not best.anchor and not lexicon.alike(e.answer, best.answer)]
    return chosen
