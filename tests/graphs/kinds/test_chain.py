"""The checks that look at boxes and words. Each test spoils one thing about a question that passes."""

import pytest
from msgspec.structs import replace

from hopweave.errors import ItemError
from hopweave.records import Node
from tests.proofs import chain_of, prove_in
from tests.scenes import LEFT, MIDDLE, RIGHT, make, photo


@pytest.fixture
def built():
    things = [
        ("bench", "red"),
        ("vase", "green"),
        ("clock", "blue"),
        ("bus", "yellow"),
        ("dog", "black"),
        ("kite", "pink"),
    ]
    boxed = [(name, box, colour) for (name, colour), box in zip(things, [LEFT, MIDDLE, RIGHT] * 2, strict=True)]
    wanted = {"per_world": 100, "hops": {1: 1, 2: 1}}
    (world,), questions = make([photo(1, *boxed[:3]), photo(2, *boxed[3:])], chains=True, questions=wanted)
    return world, questions


@pytest.fixture
def sample(built):
    world, questions = built
    question = next(
        q
        for q in questions
        if q.program[-1].attribute == "color" and len(q.steps) == 3 and q.program[2].predicate != "left of"
    )
    return world, question, chain_of(world, question)


def reason(world, question):
    with pytest.raises(ItemError) as caught:
        prove_in(world, question)
    return caught.value.reason


def test_another_answer_is_wrong(sample):
    world, question, _ = sample
    assert reason(world, replace(question, answer="orange")) == "wrong answer"


def test_a_question_may_not_name_an_intermediate_or_the_answer(sample):
    world, question, chain = sample
    for word in (chain.nodes[1].name, chain.nodes[2].name, chain.answer.upper()):
        assert reason(world, replace(question, question=f"{question.question} ({word})")) == "leak"


def test_an_answer_is_no_leak_among_all_of_the_choices(built):
    world, questions = built
    question = next(q for q in questions if q.answer == "middle" and "left, middle or right" in q.question)
    assert (
        reason(
            world,
            replace(
                question,
                question=question.question.replace("left, middle or right", "middle or right").replace("left", "x"),
            ),
        )
        == "leak"
    )


def test_a_sentence_about_the_last_thing_may_not_give_the_answer(sample):
    world, question, chain = sample
    end = chain.nodes[-1]
    world.passages[-1].text += f" The {end.name} in image {end.image} is {chain.answer}."
    assert reason(world, question) == "leak"


@pytest.mark.parametrize("span", [None, (0, 4)])
def test_a_text_fact_needs_a_span_that_names_both_ends(sample, span):
    world, question, chain = sample
    chain.facts[0].span = span
    assert reason(world, question) == "not stated"


def test_a_rival_with_no_facts_makes_a_name_ambiguous(sample):
    world, question, chain = sample
    end = chain.nodes[-1]
    world.nodes.append(Node(id="rival", name=f"small {end.name}", type=end.type, image=end.image, box=(0, 0, 5, 5)))
    assert reason(world, question) == "ambiguous name"


def test_the_boxes_must_bear_out_a_look(built):
    world, questions = built
    question = next(q for q in questions if any(hop.mentioned for hop in q.program))
    chain = chain_of(world, question)
    look = next(index for index, hop in enumerate(chain.hops) if hop.mentioned)
    chain.nodes[look + 1].box = chain.nodes[look].box
    assert reason(world, question) == "doubtful look"


def test_a_thing_whose_name_would_be_graded_right_is_no_decoy(built):
    world, questions = built
    question = next(q for q in questions if q.program[-1].attribute == "name")
    path = chain_of(world, question).nodes
    path[-1].name = "racket"
    for node in world.nodes:
        if node.image and node not in path:
            node.name = "racquet"
    assert reason(world, replace(question, answer="racket", answer_items=["racket"])) == "hop can be skipped"


def test_a_program_must_be_a_chain(sample):
    world, question, _ = sample
    assert reason(world, replace(question, program=question.program[1:])) == "broken program"


@pytest.mark.parametrize("change", [{"type": "vehicle"}, {"op": "juggle"}, {"inputs": (0,)}, {"node": "nobody"}])
def test_an_operation_that_means_nothing_is_refused_with_a_reason(sample, change):
    world, question, _ = sample
    program = [replace(question.program[0], **change), *question.program[1:]]
    assert reason(world, replace(question, program=program)) == "broken program"
