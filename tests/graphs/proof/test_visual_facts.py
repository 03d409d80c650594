from msgspec.structs import replace

from hopweave.graphs.proof.visual_facts import VisualFacts
from hopweave.records import Fact, Image, Node, Question, Step, World


def world_of(*image_ids, at, prefix=""):
    """A man who holds a red kite, in the image numbered `at`."""
    images = [Image(id=id, path="", source=id, width=9, height=9) for id in image_ids]
    man, kite = (Node(id=prefix + name, name=name, type=name, image=at, box=(0, 0, 4, 4)) for name in ("man", "kite"))
    facts = [
        Fact(id="told", subject="ann", predicate="met", object=man.id, seen_in="text", origin="invented"),
        Fact(
            id=f"{prefix}holds", subject=man.id, predicate="holding", object=kite.id, seen_in="image", origin="source"
        ),
        Fact(id=f"{prefix}red", subject=kite.id, predicate="color", value="red", seen_in="image", origin="source"),
    ]
    return World(id="w", domain="natural", split="train", images=images, passages=[], nodes=[man, kite], facts=facts)


def question_on(*fact_ids):
    steps = [Step(text="", fact_id=id, depends_on=[]) for id in fact_ids]
    blank = dict.fromkeys(("id", "world_id", "domain", "mode", "question", "answer", "writer"), "")
    return Question(**blank, split="train", hops=1, answer_items=[], aliases=[], steps=steps, program=[], guess_rate=0)


def test_a_question_rests_on_its_seen_steps_and_ends_on_the_last():
    facts = VisualFacts(world := world_of("a", at=1))
    assert [fact.id for fact in facts.of(question_on("told", "holds", "holds", "red", None))] == ["holds", "red"]
    assert facts.ending(question_on("holds", "red", "told").steps, []) == facts.key(world.facts[2])
    assert facts.ending(question_on("told", None).steps, []) is None


def test_a_key_follows_the_image_and_the_statement_and_not_the_ids():
    world = world_of("a", "b", at=1)
    keys = VisualFacts(world).keys(question_on("holds", "red"))
    assert len(set(keys)) == 2
    assert VisualFacts(world_of("c", "a", at=2, prefix="x")).keys(question_on("xholds", "xred")) == keys
    assert set(VisualFacts(world_of("a", "b", at=2)).keys(question_on("holds", "red"))).isdisjoint(keys)
    assert VisualFacts(world).key(replace(world.facts[2], value="blue")) not in keys
