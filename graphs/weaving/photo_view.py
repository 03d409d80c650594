"""This module passes over the doubtful things of a photo, of which older datasets may still speak."""

from functools import cached_property

from hopweave.graphs import geometry, lexicon
from hopweave.graphs.view import View, box_of
from hopweave.records import Node

MIN_AREA = 0.012
MIN_SURFACE_HEIGHT = 0.2
_PETS = ("dog", "cat", "bird", "rabbit")
_COMPANY = {"ball": "person", "bat": "person", "mouse": "device", "computer mouse": "device"}
_OUTDOORS = frozenset(("grass", "ground", "dirt", "field", "rock", "rocks", "tree", "trees", "log", "snow", "water"))
_OF_PEOPLE = ("face", "hair")


class PhotoView(View):
    """The view from which a world of photos is woven."""

    def _sense(self, name: str) -> lexicon.Sense:
        return lexicon.sense(name)

    def _stands_out(self, thing: Node) -> bool:
        return super()._stands_out(thing) and not self._is_doubtful(thing)

    def is_plain(self, thing: Node) -> bool:
        return super().is_plain(thing) and not self._is_doubtful(thing)

    def worth_asking(self, thing: Node, kind: str, value: str) -> bool:
        """What an annotator calls grey, a reader may call black, white or silver. It still rules out other colours."""
        return value != "grey" and super().worth_asking(thing, kind, value)

    @cached_property
    def nameable(self) -> dict[str, Node]:
        """A face or a shirt that belongs to nobody shows that the annotation leaves out a person."""
        parts = (thing for thing in self.things if thing.type in ("top", "legwear") or thing.name in _OF_PEOPLE)
        is_missing = any(self.noticeable(part) and not self._lies_on(part, "person", "animal") for part in parts)
        unsure = ("person", *lexicon.WORN_TYPES) if is_missing else ()
        return {id: thing for id, thing in super().nameable.items() if thing.type not in unsure}

    def _is_doubtful(self, thing: Node) -> bool:
        box = box_of(thing)
        if thing.type in lexicon.WORN_TYPES:
            # It is a zebra's coat or the cap of a hydrant, or only its collar shows under a jacket.
            return not self._lies_on(thing, "person") or (thing.type == "top" and self._lies_on(thing, "top"))
        if self._may_be_misread(thing):
            return True
        if thing.type == lexicon.SURFACE:
            return box[3] < MIN_SURFACE_HEIGHT * self.image.height
        if thing.type == "person" and self._is_part_of_someone(thing):
            return True
        if thing.type in ("furniture", "fixture") and self._lies_on(thing, "person"):
            return True  # It is hidden behind them.
        least = lexicon.LEAST_AREA.get(thing.name, 0 if thing.type == "equipment" else MIN_AREA)
        return self.area(thing) < least or geometry.is_scrap(box, self.image)

    def _may_be_misread(self, thing: Node) -> bool:
        """Whether its name may have another sense here, or may fit a second thing that nobody marked."""
        if thing.type == "animal":
            return self._may_be_a_toy(thing)
        sense = lexicon.sense(thing.name)
        others = [other for other in self.things if not lexicon.confusable(sense, lexicon.sense(other.name))]
        if company := _COMPANY.get(sense.lemma):
            return all(other.type != company for other in others)
        if sense.lemma == "keyboard":
            return any(other.name == "laptop" for other in others)
        # Of cutlery that lies in a heap, the one on top hides the rest.
        in_heap = (one.type == "utensil" and geometry.overlap(box_of(one), box_of(thing)) > 0.3 for one in others)
        return thing.type == "utensil" and any(in_heap)

    def _may_be_a_toy(self, animal: Node) -> bool:
        """Whether it is no pet, and is indoors, is dressed, or is small enough for somebody to hold."""
        if not lexicon.sense(animal.name).confusable.isdisjoint(_PETS):
            return False
        if animal.name == "bear" and not self.image.complete and _OUTDOORS.isdisjoint(one.name for one in self.things):
            return True
        is_dressed = self._has(*lexicon.WORN_TYPES) and not self._has("person")
        return is_dressed or self._has("device", "appliance", "tableware") or self._lies_on(animal, "person")

    def _has(self, *types: str) -> bool:
        return any(thing.type in types for thing in self.things)

    def _is_part_of_someone(self, person: Node) -> bool:
        """Whether the box may hold only legs or a hand. Annotators who cannot see who it is say "person"."""
        x, y, w, h = box_of(person)
        margin = geometry.EDGE * max(self.image.width, self.image.height)
        if y < margin and h < 0.65 * self.image.height:
            return True
        is_at_side = min(x, self.image.width - x - w) < margin
        return lexicon.sense(person.name).tier == "general" and (
            w > 2.5 * h or (is_at_side and self.area(person) < 0.4)
        )

    def _lies_on(self, thing: Node, *types: str) -> bool:
        others = (other for other in self.things if other.type in types and other is not thing)
        return any(geometry.inside(box_of(thing), box_of(other)) > 0.7 for other in others)
