"""This module finds the quotations and the parts of images that a question's steps rest on."""

from hopweave.records import Box, Fact, Question, World


def quotes_of(world: World, question: Question) -> dict[str, str]:
    """Gives the text that states each of the question's facts, by the fact's id."""
    return {
        fact.id: world.passages[fact.passage].text[slice(*fact.span)]
        for fact in _facts(world, question)
        if fact.passage is not None and fact.span
    }


def boxes_of(world: World, question: Question) -> dict[int, set[Box]]:
    """Gives the boxes of the question's facts by image number, in step order. A video's things have none."""
    nodes = {node.id: node for node in world.nodes}
    boxes: dict[int, set[Box]] = {}
    for fact in _facts(world, question):
        for node in (nodes[id] for id in (fact.subject, fact.object) if id):
            if node.image:
                box = (fact.box if node.id == fact.subject else None) or node.box
                boxes.setdefault(node.image, set()).update([box] if box else [])
    return boxes


def _facts(world: World, question: Question) -> list[Fact]:
    facts = {fact.id: fact for fact in world.facts}
    return [facts[step.fact_id] for step in question.steps if step.fact_id in facts]
