"""This module turns a question's steps into hops, each with its decoys: other ends of the same relation.

They are worked out from the steps and their facts, so they need no knowledge of the program's operations. A description
is a stop of its own: the text leads to its words, and a look leads from those to the thing.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from msgspec import structs

from hopweave.exports.viewer.descriptions import Look, looks_of, stop_of
from hopweave.graphs.routes.sights import SHOWS
from hopweave.records import PHOTO, Fact, Node, Question, World

End = Node | str
"""A node, or an attribute's value."""


@dataclass(frozen=True)
class FollowedFact:
    """A fact, in the direction in which it is followed."""

    fact: Fact
    source: End
    target: End
    inverse: bool
    shown: tuple[Node, ...] = ()
    """What to mark in the images, if not its two ends."""


@dataclass
class Hop:
    """One step. One that only concludes has no `link`. The most tempting decoys come first."""

    after: list[int]
    link: FollowedFact | None
    decoys: list[FollowedFact]


def key_of(end: End) -> str:
    """Gives the key by which two hops meet. A label in the text meets the same words in a table."""
    if isinstance(end, str):
        return end
    return end.name if end.image is None else end.id


def hops_of(world: World, question: Question) -> list[Hop]:
    nodes = {node.id: node for node in world.nodes}
    facts = {
        fact.id: fact for fact in world.facts if fact.subject in nodes and (fact.object is None or fact.object in nodes)
    }
    starts = {key_of(node) for node in _starts(nodes, question)}
    used = {step.fact_id for step in question.steps}
    has_lanes = any(node.type == PHOTO for node in world.nodes)
    looks = looks_of(question.steps, facts, nodes) if has_lanes else {}
    hops: list[Hop] = []
    reached: list[set[str]] = []
    for index, step in enumerate(question.steps):
        after = [earlier for earlier in step.depends_on if 0 <= earlier < index]
        known = {key for earlier in after for key in reached[earlier]}
        fact = facts.get(step.fact_id or "")
        if fact is None:
            is_last = index == len(question.steps) - 1
            hops.append((is_last and _dead_end(question, hops, after, facts, nodes)) or Hop(after, None, []))
            reached.append(known)
            continue
        if look := looks.get(index):
            hops.append(_look(look, fact, after, nodes))
            reached.append({look.thing.id})
            continue
        forward = _link(fact, nodes, inverse=False)
        inverse = key_of(forward.source) not in (known or starts) and (
            fact.object is None or key_of(forward.target) in (known or starts)
        )
        link = _link(fact, nodes, inverse)
        rivals = (other for other in facts.values() if other.id not in used and _alike(fact, other, nodes))
        decoys = [decoy for other in rivals if (decoy := _link(other, nodes, inverse)).target != link.target]
        if index + 1 in looks and fact.description:
            link, *decoys = (replace(one, target=stop_of(one.fact, nodes)) for one in (link, *decoys))
        elif has_lanes and fact.seen_in == "image" and after:
            lanes = {key_of(decoy.target) for decoy in hops[after[0]].decoys}
            decoys = [one for one in decoys if key_of(one.source) in lanes and _could_answer(one, link, question)]
        feeding = [earlier for earlier in after if key_of(link.source) in reached[earlier]]
        hops.append(Hop(feeding or after, link, decoys))
        # Reading a value does not leave its row, which a later step may go on from.
        reached.append({key_of(link.target), *([key_of(link.source)] if isinstance(link.target, str) else [])})
    _rank_decoys(hops)
    return hops


def _look(look: Look, fact: Fact, after: list[int], nodes: Mapping[str, Node]) -> Hop:
    shown = tuple(nodes[id] for id in (fact.object, fact.subject) if id)
    link = FollowedFact(fact, look.source, look.thing, fact.object != look.thing.id, shown)
    return Hop(
        after, link, [replace(link, source=source, target=rival, shown=(rival,)) for source, rival in look.rivals]
    )


def _dead_end(
    question: Question, hops: Sequence[Hop], after: list[int], facts: Mapping[str, Fact], nodes: Mapping[str, Node]
) -> Hop | None:
    """The hop at which an unanswerable question stops short. Its decoys are those of whom the text does say it."""
    if not question.broken_at or question.broken_at >= len(question.program):
        return None
    before, hop = question.program[question.broken_at - 1 : question.broken_at + 1]
    told = [
        fact
        for fact in facts.values()
        if (fact.predicate, fact.seen_in, fact.negated) == (hop.predicate, "text", False)
    ]
    last = hops[after[-1]].link if after and not before.node else None
    source = last.target if last else nodes.get(before.node or "")
    if source is None or not told:
        return None
    nowhere = Node(id="", name=question.answer, type="not in the text")
    link = FollowedFact(structs.replace(told[0], passage=None, span=None), source, nowhere, hop.inverse)
    return Hop(after[-1:] if last else [], link, [_link(fact, nodes, hop.inverse) for fact in told])


def _could_answer(decoy: FollowedFact, link: FollowedFact, question: Question) -> bool:
    """A photo shows many things. Its decoy is the one that the question offers, or else one of the same type."""
    if isinstance(decoy.target, str) or isinstance(link.target, str):
        return True
    offered = {sight.name for operation in question.program if operation.op == "follow" for sight in operation.look}
    if offered:
        return decoy.target.name in offered
    return link.fact.predicate not in (SHOWS, "wearing") or decoy.target.type == link.target.type


def _starts(nodes: Mapping[str, Node], question: Question) -> list[Node]:
    """Finds the nodes that the program starts from, or with no program, those that the question names."""
    if question.program:
        return [node for operation in question.program if (node := nodes.get(operation.node or ""))]
    return [node for node in nodes.values() if node.name in question.question]


def _link(fact: Fact, nodes: Mapping[str, Node], inverse: bool) -> FollowedFact:
    subject = nodes[fact.subject]
    other = str(fact.value) if fact.object is None else nodes[fact.object]
    return FollowedFact(fact, other, subject, True) if inverse else FollowedFact(fact, subject, other, False)


def _alike(fact: Fact, other: Fact, nodes: Mapping[str, Node]) -> bool:
    if other.negated or (other.predicate, other.seen_in) != (fact.predicate, fact.seen_in):
        return False
    one, another = nodes[fact.subject], nodes[other.subject]
    return fact.box is None or (one.image, one.type) == (another.image, another.type)


def _rank_decoys(hops: Sequence[Hop]) -> None:
    """Sorts each hop's decoys by how far the rest of the question can be followed from them."""
    onward: list[dict[str, int]] = [{} for _ in hops]
    for hop, lengths in zip(reversed(hops), reversed(onward), strict=True):
        hop.decoys.sort(key=lambda decoy: -lengths.get(key_of(decoy.target), 0))
        for earlier in hop.after:
            for decoy in reversed(hop.decoys):
                onward[earlier][key_of(decoy.source)] = 1 + lengths.get(key_of(decoy.target), 0)
