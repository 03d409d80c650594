"""This module judges a frame's things. They have no boxes, so the caption alone must settle whatever is asked."""

from collections.abc import Collection
from functools import cached_property

from hopweave.graphs import lexicon
from hopweave.graphs.videos import vocabulary
from hopweave.graphs.videos.vocabulary import CROWD, SAME_AS, THINGS
from hopweave.graphs.view import View
from hopweave.records import Node, Operation

_UNTOLD_TYPES = ("instrument", "footwear", lexicon.UNKNOWN_TYPE)
"""No invented relation suits these, so a text never points at one."""


class FrameView(View):
    """The judgements of a view, for a frame of a video."""

    relations = vocabulary.RELATIONS

    @cached_property
    def prominent(self) -> list[Node]:
        """Nothing is known of size or place, so no look can go by them."""
        return []

    @cached_property
    def nameable(self) -> dict[str, Node]:
        people = [thing for thing in self.things if thing.type == "person"]
        one_wearer = len(people) == 1 and people[0].name != CROWD
        return {
            thing.id: thing
            for thing in self.things
            if thing.type not in _UNTOLD_TYPES
            and (thing.type == "person" or thing.name in THINGS)
            and (one_wearer or thing.type not in lexicon.WORN_TYPES)
            and not any(
                other is not thing and other.type == thing.type and vocabulary.confusable(thing.name, other.name)
                for other in self.things
            )
        }

    def settles(self, source: Node, hop: Operation, target: Node, mentioned: Collection[str] = ()) -> bool:
        """A caption says who holds what, so the look is as sure as the name of the one that it begins at."""
        return source.id in self.nameable and hop.predicate in (SAME_AS, *self.relations)

    def clearly(self, source: Node, hop: Operation, thing: Node) -> bool:
        return False

    def worth_asking(self, thing: Node, kind: str, value: str) -> bool:
        if value not in vocabulary.VALUES.get(kind, ()) or lexicon.obvious(thing.name, value):
            return False
        return thing.type not in ("person", "food") if kind == "color" else thing.type in vocabulary.BEINGS

    def plainly_named(self, thing: Node) -> bool:
        return thing.type != lexicon.UNKNOWN_TYPE
