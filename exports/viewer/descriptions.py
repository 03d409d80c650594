"""This module finds the steps of a route that look for what a description points at, and the rivals of each."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from hopweave.graphs.routes.sights import SHOWS
from hopweave.prompts.grammar.descriptions import described
from hopweave.records import Description, Fact, Node, Step


class Look(NamedTuple):
    """A step from a description to its thing. Each rival has the stop from which a reader would come to it."""

    source: Node
    thing: Node
    rivals: list[tuple[Node, Node]]


def looks_of(steps: Sequence[Step], facts: Mapping[str, Fact], nodes: Mapping[str, Node]) -> dict[int, Look]:
    """By the index of a step. A description in several parts has several steps, and later ones stay at the thing."""
    used = [facts.get(step.fact_id or "") for step in steps]
    looks: dict[int, Look] = {}
    for index, fact in enumerate(used):
        seen = list(filter(None, takewhile(lambda one: one and one.seen_in == "image", used[index + 1 :])))
        if fact and fact.description:
            first, thing = index + 1, nodes[str(fact.object)]
            length = min(len(seen), _length(fact.description, thing, seen))
            rivals = [(stop_of(other, nodes), nodes[str(other.object)]) for other in _parallel(fact, facts)]
            look = Look(stop_of(fact, nodes), thing, rivals)
        elif fact and fact.seen_in == "image" and not steps[index].depends_on:
            first, length = index, 1 + len(seen)
            parts = (one.value or nodes[str(one.object)].name for one in reversed((fact, *seen)))
            start = _stop((" and " if fact.predicate == SHOWS else " ").join(parts))
            onward = next(iter(used[first + length :]), None)
            others = _parallel(onward, facts) if onward else []
            look = Look(start, nodes[fact.subject], [(start, nodes[str(other.object)]) for other in others])
        else:
            continue
        staying = Look(look.thing, look.thing, [(rival, rival) for _, rival in look.rivals])
        looks |= {first + number: staying if number else look for number in range(length)}
    return looks


def stop_of(fact: Fact, nodes: Mapping[str, Node]) -> Node:
    """Where a fact of the text leaves a reader who has not looked yet."""
    return _stop(_in_short(fact.description)) if fact.description else nodes[str(fact.object)]


def _in_short(description: Description) -> str:
    """A box has room for a few words, so they are those that set the thing apart: "giraffe", or "red vehicle"."""
    if not description.look or any(sight.inverse for sight in description.look):
        return described(description).removeprefix("the ")
    parts = (" ".join(filter(None, (sight.value, sight.name or description.noun))) for sight in description.look)
    return " and ".join(parts) + (f" in image {description.image}" if description.image else "")


def _stop(words: str) -> Node:
    return Node(id=words, name=words, type="description")


def _length(description: Description, thing: Node, seen: Sequence[Fact]) -> int:
    """How many facts a description rests on. "The animal in image 2" has one only if the question asks what that is."""
    is_identified = any((fact.predicate, fact.object) == (SHOWS, thing.id) for fact in seen[:1])
    return sum(1 + bool(sight.relation and sight.attribute) for sight in description.look) or int(is_identified)


def _parallel(fact: Fact, facts: Mapping[str, Fact]) -> list[Fact]:
    told = (other for other in facts.values() if other.seen_in == "text" and not other.negated)
    return [other for other in told if other.predicate == fact.predicate and other.object not in (None, fact.object)]
