import random
from collections import Counter

import pytest

from hopweave.errors import ItemError
from hopweave.graphs.graph import Graph
from hopweave.records import Fact, Image, Node, Operation, World
from tests.graphs.kinds import brute_chain as brute
from tests.proofs import guess_rate
from tests.scenes import make, random_photo


def random_world(rng):
    """A graph with no design to it, so that programs fail in every way and now and then pass."""
    entities = [Node(id=f"e{n}", name=f"E{n}", type=rng.choice(["person", "place"])) for n in range(5)]
    things = [Node(id=f"v{n}", name=rng.choice("abcde"), type=rng.choice("xy"), image=n % 2 + 1) for n in range(8)]
    rows = {
        (a.id, rng.choice("pq"), b.id, None, "text")
        for a in entities
        for b in entities + things
        if a != b and rng.random() < 0.17
    }
    rows |= {
        (a.id, "near", b.id, None, "image")
        for a in things
        for b in things
        if a != b and a.image == b.image and rng.random() < 0.25
    }
    rows |= {
        (a.id, "color", None, rng.choice("rgbk"), "image")
        for a in things
        for _ in range(rng.choice([0, 1, 1, 1, 1, 2]))
    }
    facts = [
        Fact(
            id=f"f{n}",
            subject=s,
            predicate=p,
            object=o,
            value=v,
            seen_in=seen,
            origin="source",
            negated=rng.random() < 0.05,
        )
        for n, (s, p, o, v, seen) in enumerate(sorted(rows, key=str))
    ]
    images = [Image(id=str(n), path="", source="", width=500, height=375) for n in (1, 2)]
    return World(
        id="w", domain="natural", split="train", images=images, passages=[], nodes=entities + things, facts=facts
    )


def random_program(world, rng):
    nodes = {node.id: node for node in world.nodes}
    here = rng.choice(world.nodes)
    program = [Operation(op="start", node=here.id)]
    for _ in range(rng.randint(1, 4)):
        if options := [fact for fact in world.facts if fact.object and here.id in (fact.subject, fact.object)]:
            fact = rng.choice(options)
            inverse = fact.object == here.id
            here = nodes[fact.subject if inverse else fact.object]
            mentioned = fact.seen_in == "image" and rng.random() < 0.3
            program.append(
                Operation(
                    op="follow",
                    predicate=fact.predicate,
                    inverse=inverse,
                    type=rng.choice([None, here.type]),
                    mentioned=mentioned,
                )
            )
    return [*program, Operation(op="read", attribute=rng.choice(["color", "name"]))]


@pytest.mark.parametrize("seed", range(3))
def test_the_proof_agrees_with_brute_force_on_random_graphs(seed):
    rng = random.Random(seed)
    outcomes = Counter()
    for _ in range(200):
        world = random_world(rng)
        graph = Graph(world)
        for program in (random_program(world, rng) for _ in range(40)):
            try:
                rate, outcome = guess_rate(graph, program), "proven"
            except ItemError as error:
                rate, outcome = None, error.reason
            assert rate == brute.guess_rate(world, program), (outcome, program)
            outcomes[outcome] += 1
    assert set(outcomes) == {
        "proven",
        "not unique",
        "not cross-modal",
        "can stop early",
        "hop can be skipped",
        "look not needed",
    }


@pytest.mark.parametrize("seed", range(3))
def test_woven_questions_pass_brute_force(seed):
    worlds, questions = make([random_photo(f"{seed}-{n}") for n in range(20)], seed=seed, chains=True)
    by_id = {world.id: world for world in worlds}
    assert len(questions) > 40
    for question in questions:
        assert brute.guess_rate(by_id[question.world_id], question.program) == question.guess_rate <= 0.5
        assert len({step.fact_id for step in question.steps}) == len(question.steps) >= question.hops
