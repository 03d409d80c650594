"""This module judges an image's things, with the care that incomplete annotation calls for."""

from collections.abc import Collection, Iterator
from functools import cached_property

from hopweave.graphs import geometry, lexicon
from hopweave.records import Box, Image, Node, Operation

MIN_SIDE = 16
"""Pixels, on an image that is 500 pixels long. Anything thinner is a speck."""
MIN_AREA = 0.006
MIN_NOTICED_AREA = 0.01
MIN_COMMON_AREA = 0.03
"""Where a small car or chair is annotated, there are usually others that are not."""
MIN_CUT_AREA = 0.035
"""A small thing at the edge of the frame is often a corner of something that nobody could name."""


def box_of(node: Node) -> Box:
    """The box of a pictured node. One that has none is a speck, so nothing is asked about it."""
    return node.box or (0, 0, 0, 0)


class View:
    """The things of one image. The weave and the proof share these judgements, so what is woven can be proven."""

    relations: Collection[str] = lexicon.RELATIONS
    """The relations, other than directions, that a question may follow."""

    def __init__(self, image: Image, things: list[Node]) -> None:
        self.image = image
        self.things = things

    def visible(self, thing: Node) -> bool:
        """Whether the thing is large enough to be asked about."""
        box = box_of(thing)
        thinnest = MIN_SIDE * max(self.image.width, self.image.height) / 500
        least = MIN_CUT_AREA if geometry.edges_touched(box, self.image) else MIN_AREA
        return min(box[2:]) >= thinnest and geometry.area_share(box, self.image) >= least

    @cached_property
    def prominent(self) -> list[Node]:
        """The single things that stand out enough for annotators to have marked every other one like them."""
        return [thing for thing in self.things if self._stands_out(thing)]

    def _stands_out(self, thing: Node) -> bool:
        tier, box = lexicon.sense(thing.name).tier, box_of(thing)
        if tier not in ("single", "common") or not self.visible(thing):
            return False
        if thing.type == "furniture" and geometry.edges_touched(box, self.image) > 1:
            return False  # A table that runs out of the frame is a backdrop.
        if not self._is_real(thing):
            return False
        needs_size = tier == "common" or thing.type in lexicon.LARGE_TYPES
        return not needs_size or geometry.area_share(box, self.image) >= MIN_COMMON_AREA

    def _is_real(self, thing: Node) -> bool:
        """Whether it is what its name suggests."""
        if thing.type == "animal" and any(
            other.type in ("vehicle", "device", "tableware") and geometry.inside(box_of(thing), box_of(other)) > 0.9
            for other in self.things
        ):
            return False  # It is painted on the bus, or shown on the screen.
        company = lexicon.COMPANY.get(thing.name)
        return not company or any(other.type == company and other is not thing for other in self.things)

    def is_plain(self, thing: Node) -> bool:
        """Whether the photo can be recognised by the thing: it is one thing, noticeable, and has a clear name."""
        is_named = thing.type != lexicon.UNKNOWN_TYPE and lexicon.sense(thing.name).tier != "general"
        is_clear = is_named and lexicon.individual(thing.name) and thing.name not in lexicon.VAGUE
        if thing.type in lexicon.WORN_TYPES and all(other.type != "person" for other in self.things):
            return False  # With nobody there, a cap may be a lid.
        return is_clear and self.noticeable(thing) and self._is_real(thing)

    def noticeable(self, thing: Node) -> bool:
        """Whether someone who goes through many photos would see the thing."""
        return self.visible(thing) and geometry.area_share(box_of(thing), self.image) >= MIN_NOTICED_AREA

    @cached_property
    def nameable(self) -> dict[str, Node]:
        """The things that "the <name> in image N" picks out beyond doubt, by id."""
        known = [(thing, lexicon.sense(thing.name)) for thing in self.things if thing.type != lexicon.UNKNOWN_TYPE]
        people = [thing for thing, _ in known if thing.type == "person"]
        # Everyone wears something, whether or not an annotator said so; and with nobody there, a cap may be a lid.
        one_wearer = len(people) == 1 and lexicon.individual(people[0].name)
        return {
            thing.id: thing
            for thing in self.prominent
            if (
                thing.type not in lexicon.WORN_TYPES
                or (one_wearer and geometry.inside(box_of(thing), box_of(people[0])) > 0.7)
            )
            and not any(
                other is not thing and lexicon.confusable(lexicon.sense(thing.name), theirs) for other, theirs in known
            )
        }

    def worth_asking(self, thing: Node, kind: str, value: str) -> bool:
        """Whether it takes a look to know this attribute of the thing."""
        return lexicon.worth_asking(thing.name, kind, value)

    def plainly_named(self, thing: Node) -> bool:
        """Whether a reader who sees the thing would call it by its name."""
        return lexicon.sense(thing.name).tier in ("single", "common")

    def settles(self, source: Node, hop: Operation, target: Node, mentioned: Collection[str] = ()) -> bool:
        """Whether a reader who looks from `source`, as `hop` says, will find `target` and nothing else."""
        if not self.visible(target) or lexicon.sense(target.name).tier == "general":
            return False
        if hop.predicate in geometry.SPATIAL:
            if not (hop.type or hop.mentioned) or not self.clearly(source, hop, target):
                return False
            return not any(self.possibly(source, hop, rival) for rival in self._rivals(source, hop, target, mentioned))
        # A relation that nobody annotated may still hold, so whatever else lies on the person might be meant.
        lemma = lexicon.sense(target.name).lemma
        return geometry.inside(box_of(target), box_of(source)) > 0 and not any(
            geometry.inside(box_of(rival), box_of(source)) > 0.5
            and (hop.type != "footwear" or lexicon.sense(rival.name).lemma != lemma)
            and (hop.type is not None or rival.type in lexicon.PORTABLE_TYPES)
            for rival in self._rivals(source, hop, target, mentioned)
        )

    def _rivals(self, source: Node, hop: Operation, target: Node, mentioned: Collection[str]) -> Iterator[Node]:
        for thing in self.things:
            fits = hop.type in (None, thing.type) and (not hop.mentioned or thing.id in mentioned)
            if fits and thing is not source and thing is not target:
                yield thing

    def clearly(self, source: Node, hop: Operation, thing: Node) -> bool:
        """Whether the spatial hop surely leads from `source` to `thing`."""
        first, second = (thing, source) if hop.inverse else (source, thing)
        return geometry.clearly(box_of(first), str(hop.predicate), box_of(second), self.image)

    def possibly(self, source: Node, hop: Operation, thing: Node) -> bool:
        """Whether the spatial hop might lead from `source` to `thing`."""
        first, second = (thing, source) if hop.inverse else (source, thing)
        return geometry.possibly(box_of(first), str(hop.predicate), box_of(second), self.image)
