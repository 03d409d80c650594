"""This module judges an image's things, with the care that incomplete annotation calls for."""

from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import permutations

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
MIN_SURFACE_AREA = 0.05
MIN_DOMINANT_AREA, DWARFED = 0.06, 12
"""A thing of this area is the one that its name means, beside a namesake that is this many times smaller."""
MAX_COUNT = 6
MAX_COUNTED_OVERLAP, MAX_COUNTED_RATIO = 0.5, 8
MIN_CUT_COUNTED_AREA = 0.12
_SUPPORTS = ("lying on", "standing on", "resting on")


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
        is_someone = thing.type == "person" and tier == "general" and lexicon.individual(thing.name)
        if is_someone or thing.name in lexicon.SIGNS:
            tier = "common"
        if tier not in ("single", "common") or not self.visible(thing):
            return False
        if thing.type == lexicon.SURFACE:
            return self._is_main_surface(thing)
        if thing.type == "furniture" and geometry.edges_touched(box, self.image) > 1:
            return False  # A table that runs out of the frame is a backdrop.
        if not self._is_real(thing):
            return False
        needs_size = tier == "common" or thing.type in lexicon.LARGE_TYPES
        return not needs_size or geometry.area_share(box, self.image) >= MIN_COMMON_AREA

    def _is_main_surface(self, thing: Node) -> bool:
        """Whether it is large, and not the door of a bus or the roof of a car, of which there are more."""
        box = box_of(thing)
        return geometry.area_share(box, self.image) >= lexicon.LEAST_AREA.get(thing.name, MIN_SURFACE_AREA) and not any(
            other.type in lexicon.LARGE_TYPES and geometry.inside(box, box_of(other)) > 0.8 for other in self.things
        )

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
        is_known = thing.type not in (lexicon.UNKNOWN_TYPE, lexicon.SURFACE)
        is_named = is_known and lexicon.sense(thing.name).tier != "general"
        is_clear = is_named and lexicon.individual(thing.name) and thing.name not in lexicon.VAGUE
        if thing.type in lexicon.WORN_TYPES and all(other.type != "person" for other in self.things):
            return False  # With nobody there, a cap may be a lid.
        return is_clear and self.noticeable(thing) and self._is_real(thing)

    def noticeable(self, thing: Node) -> bool:
        """Whether someone who goes through many photos would see the thing."""
        return self.visible(thing) and self.area(thing) >= MIN_NOTICED_AREA

    @cached_property
    def nameable(self) -> dict[str, Node]:
        """The things that "the <name> in image N" picks out beyond doubt, by id."""
        known = [(thing, self._sense(thing.name)) for thing in self.things if thing.type != lexicon.UNKNOWN_TYPE]
        wearer = self._only_wearer()
        return {
            thing.id: thing
            for thing in self.prominent
            if (
                thing.type not in lexicon.WORN_TYPES
                or (wearer and geometry.inside(box_of(thing), box_of(wearer)) > 0.7)
            )
            and not any(
                other is not thing
                and lexicon.confusable(self._sense(thing.name), theirs)
                and not self._is_no_rival(other, thing)
                for other, theirs in known
            )
        }

    def _sense(self, name: str) -> lexicon.Sense:
        """The sense by which a name has rivals."""
        return lexicon.basic_sense(name)

    def _only_wearer(self) -> Node | None:
        """Everyone wears something, whether or not an annotator said so; and with nobody there, a cap may be a lid."""
        people = [thing for thing in self.things if thing.type == "person"]
        main = max(people, key=self.area, default=None)
        if main and lexicon.individual(main.name) and all(one is main or self._dwarfs(main, one) for one in people):
            return main
        return None

    def _is_no_rival(self, other: Node, thing: Node) -> bool:
        """Whether a namesake is a part of the thing, or so slight beside it that no reader would hesitate."""
        is_part = other.name in lexicon.PARTS and other.name != thing.name
        return self._dwarfs(thing, other) or (is_part and geometry.inside(box_of(other), box_of(thing)) > 0.9)

    def _dwarfs(self, thing: Node, other: Node) -> bool:
        area, small = self.area(thing), self.area(other)
        return area >= max(MIN_DOMINANT_AREA, DWARFED * small) and small < MIN_COMMON_AREA

    def area(self, thing: Node) -> float:
        """The share of the image that a thing's box covers."""
        return geometry.area_share(box_of(thing), self.image)

    def count(self, noun: str) -> list[Node] | None:
        """The things that a stranger would count for a name or a type, or None if their number is open to doubt."""
        meaning = lexicon.sense(noun)
        if not self.image.complete or not (meaning.type in lexicon.COUNTED_TYPES or noun in lexicon.COUNTED_NAMES):
            return None
        is_type = noun in lexicon.COUNTED_TYPES
        members = [
            thing
            for thing in self.things
            if thing.type == meaning.type and (is_type or lexicon.counts_as(thing.name, noun))
        ]
        if not 0 < len(members) <= MAX_COUNT or not (is_type or all(thing.name == noun for thing in members)):
            return None
        largest = max(map(self.area, members))
        is_clear = all(
            self._is_countable(thing) and self.area(thing) * MAX_COUNTED_RATIO > largest for thing in members
        )
        hide = any(geometry.inside(box_of(a), box_of(b)) > MAX_COUNTED_OVERLAP for a, b in permutations(members, 2))
        return members if is_clear and not hide else None

    def _is_countable(self, thing: Node) -> bool:
        """Whether it is one thing, real and easily seen, and not a sliver at the edge of the frame."""
        if not (lexicon.individual(thing.name) and self.noticeable(thing) and self._is_real(thing)):
            return False
        if thing.type not in ("person", "animal") and self.area(thing) < MIN_COMMON_AREA:
            return False
        # However large, what shows of a person may be a hand.
        is_large = thing.type != "person" and self.area(thing) >= MIN_CUT_COUNTED_AREA
        return is_large or not geometry.may_be_cut_off(box_of(thing), self.image)

    def worth_asking(self, thing: Node, kind: str, value: str) -> bool:
        """Whether it takes a look to know this attribute of the thing."""
        return lexicon.worth_asking(thing.name, kind, value)

    def plainly_named(self, thing: Node) -> bool:
        """Whether a reader who sees the thing would call it by its name."""
        return lexicon.sense(thing.name).tier in ("single", "common")

    def settles(self, source: Node, hop: Operation, target: Node, mentioned: Collection[str] = ()) -> bool:
        """Whether a reader who looks from `source`, as `hop` says, will find `target` and nothing else."""
        if not self.visible(target) or (lexicon.sense(target.name).tier == "general" and target.name != lexicon.TOP):
            return False
        if hop.predicate in geometry.SPATIAL:
            if not (hop.type or hop.mentioned) or not self.clearly(source, hop, target):
                return False
            return not any(self.possibly(source, hop, rival) for rival in self._rivals(source, hop, target, mentioned))
        if hop.predicate in _SUPPORTS:
            return not hop.inverse and self._is_only_support(source, hop, target, mentioned)
        # A relation that nobody annotated may still hold, so whatever else lies on the person might be meant.
        lemma = lexicon.sense(target.name).lemma
        return geometry.inside(box_of(target), box_of(source)) > 0 and not any(
            geometry.inside(box_of(rival), box_of(source)) > 0.5
            and (hop.type != "footwear" or lexicon.sense(rival.name).lemma != lemma)
            and (hop.type is not None or rival.type in lexicon.PORTABLE_TYPES)
            for rival in self._rivals(source, hop, target, mentioned)
        )

    def _is_only_support(self, source: Node, hop: Operation, target: Node, mentioned: Collection[str]) -> bool:
        """A cake on a plate is on the table too, and a cat on a bed may be on its blanket."""
        box = box_of(source)
        if target.type not in lexicon.SUPPORT_TYPES or not geometry.bears(box_of(target), box):
            return False
        return not any(
            rival.type in lexicon.SUPPORT_TYPES
            and geometry.bears(box_of(rival), box)
            and (geometry.inside(box_of(rival), box) < 0.9)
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
