"""This module turns a question's steps into hops, each with its decoys: other ends of the same relation.

They are worked out from the steps and their facts, so they need no knowledge of the program's operations.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from hopweave.records import Fact, Node, Question, World

End = Node | str
"""A node, or an attribute's value."""


@dataclass(frozen=True)
class FollowedFact:
    """A fact, in the direction in which it is followed."""

    fact: Fact
    source: End
    target: End
    inverse: bool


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
    hops: list[Hop] = []
    reached: list[set[str]] = []
    for index, step in enumerate(question.steps):
        after = [earlier for earlier in step.depends_on if 0 <= earlier < index]
        known = {key for earlier in after for key in reached[earlier]}
        fact = facts.get(step.fact_id or "")
        if fact is None:
            hops.append(Hop(after, None, []))
            reached.append(known)
            continue
        forward = _link(fact, nodes, inverse=False)
        inverse = key_of(forward.source) not in (known or starts) and (
            fact.object is None or key_of(forward.target) in (known or starts)
        )
        link = _link(fact, nodes, inverse)
        rivals = (other for other in facts.values() if other.id not in used and _alike(fact, other, nodes))
        decoys = [decoy for other in rivals if (decoy := _link(other, nodes, inverse)).target != link.target]
        feeding = [earlier for earlier in after if key_of(link.source) in reached[earlier]]
        hops.append(Hop(feeding or after, link, decoys))
        # Reading a value does not leave its row, which a later step may go on from.
        reached.append({key_of(link.target), *([key_of(link.source)] if isinstance(link.target, str) else [])})
    _rank_decoys(hops)
    return hops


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
