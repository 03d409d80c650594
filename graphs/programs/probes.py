"""This module puts what a second look at a photo has to find as questions that do not hold their answers."""

from dataclasses import dataclass
from typing import Literal

from hopweave.graphs import lexicon
from hopweave.graphs.geometry import PLACES
from hopweave.graphs.routes.sights import percent_of
from hopweave.records import Fact, Node, Operation

_SOME = tuple(map(str, range(1, 100)))


@dataclass(frozen=True, slots=True)
class Probe:
    """A question about one photo. It says nothing of the world, so every question that rests on a fact shares it.

    `count` asks how many things are called `name`. `side` asks on which side of the `other` that thing is. `find` asks
    what a `look` from it finds. `read` asks for its `attribute`, or for that of the `other` which the `look` finds.
    """

    kind: Literal["count", "side", "find", "read"]
    name: str
    other: str | None = None
    look: Operation | None = None
    attribute: str | None = None
    options: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Confirmation:
    """A probe of the photo that shows `thing`, the answers that confirm it, and the claim in words."""

    thing: Node
    probe: Probe
    accepted: tuple[str, ...]
    claim: str


def is_alone(thing: Node) -> Confirmation:
    return Confirmation(thing, Probe("count", thing.name), ("1",), f"there is exactly one {thing.name}")


def is_there(thing: Node) -> Confirmation:
    return Confirmation(thing, Probe("count", thing.name), _SOME, f"there is a {thing.name}")


def has_count(photo: Node, noun: str, number: int) -> Confirmation:
    """`noun` is a name or a type, and `photo` is the photo's own node or any thing in it."""
    noun = lexicon.TYPE_NOUNS.get(noun, noun)
    claim = f"the number of things called {noun} is {number}" if number else f"there is no {noun}"
    return Confirmation(photo, Probe("count", noun), (str(number), *["none"] * (not number)), claim)


def has_area(thing: Node, fact: Fact) -> Confirmation:
    """Areas are compared only if one is four times the other, so estimates within a factor of two keep their order."""
    share = percent_of(fact)
    close = (f"{number}{sign}" for number in range(share // 2 + 1, min(2 * share, 101)) for sign in ("", "%"))
    claim = f"the {thing.name} takes up {fact.value}"
    return Confirmation(thing, Probe("read", thing.name, attribute=fact.predicate), tuple(close), claim)


def has_value(thing: Node, fact: Fact, found_by: tuple[Node, Operation] | None = None) -> Confirmation:
    """A thing that only a look leads to may have namesakes, so it is pointed at by that look and where it begins."""
    kind, value = fact.predicate, str(fact.value)
    values = lexicon.OFFERED_VALUES if value in lexicon.OFFERED_VALUES.get(kind, ()) else lexicon.VALUES
    options = PLACES.get(kind) or tuple(values.get(kind, ()))
    probe = Probe("read", thing.name, attribute=kind, options=options)
    if found_by:
        probe = Probe("read", found_by[0].name, thing.name, found_by[1], kind, options)
    return Confirmation(thing, probe, (value, *lexicon.aliases(kind, value)), f"the {thing.name}'s {kind} is {value}")


def is_found(source: Node, hop: Operation, target: Node, *, exactly: bool) -> Confirmation:
    """Unless the name is the answer, any that could mean the same thing will do: a T-shirt for a shirt."""
    names = {target.name, lexicon.phrase(target.name), *lexicon.aliases("name", target.name)}
    if not exactly:
        names |= lexicon.sense(target.name).confusable
    probe = Probe("find", source.name, look=hop, options=tuple(lexicon.NAMES.get(hop.type or "", ())))
    claim = f"'{hop.predicate}' leads from the {source.name} to the {target.name} alone"
    return Confirmation(target, probe, tuple(sorted(names)), claim)
