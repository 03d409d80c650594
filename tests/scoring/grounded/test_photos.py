"""Traces about worlds in which the text is about whole photos, and points by description."""

from statistics import fmean

import pytest
from msgspec.structs import replace

from hopweave.records import Description, Operation, Sight, Step
from hopweave.scoring.grounded import diagnose, ground
from tests.scenes import make, random_photo
from tests.scoring.grounded.conftest import make_question, make_world

DESCRIPTIONS = {
    "ana framed p1": Description(noun="photograph", look=(Sight(relation="shows", name="giraffe"),)),
    "cy framed p2": Description(noun="photograph", look=(Sight(relation="shows", name="dog"),)),
    "ben repaired bus": Description(noun="vehicle", look=(Sight(attribute="color", value="red"),)),
    "ben fed dog": Description(noun="animal", image=2, look=()),
}
FRAMED = ["ana framed p1", "p1 shows giraffe", "ben took p1"]
RIGHT = [
    "Ana Voss framed the photograph of a giraffe.",
    "Image 1 shows a giraffe.",
    "Ben Okafor took image 1.",
    "Ben Okafor repaired the red vehicle.",
    "From image 2, the bus is red.",
]


@pytest.fixture
def album():
    world = make_world(
        [
            ("ana", "Ana Voss", "person"),
            ("ben", "Ben Okafor", "person"),
            ("cy", "Cy Lund", "person"),
            ("p1", "photograph", "photo", 1),
            ("p2", "photograph", "photo", 2),
            ("giraffe", "giraffe", "animal", 1),
            ("truck", "truck", "vehicle", 1),
            ("dog", "dog", "animal", 2),
            ("bus", "bus", "vehicle", 2),
        ],
        [
            *(tuple(id.split()) for id in (*DESCRIPTIONS, "ben took p1", "cy took p2")),
            ("p1", "shows", "giraffe"),
            ("p2", "shows", "dog"),
            ("p1", "count of person", "3"),
            ("bus", "color", "red"),
            ("truck", "color", "blue"),
            ("bus", "area", "30%"),
            ("truck", "area", "5%"),
        ],
    )
    return replace(world, facts=[replace(fact, description=DESCRIPTIONS.get(fact.id)) for fact in world.facts])


@pytest.fixture
def route():
    return make_question("ana", "bus", *FRAMED, "ben repaired bus", "bus color red")


def with_step(at, text):
    return [*RIGHT[:at], text, *RIGHT[at + 1 :]]


@pytest.mark.parametrize(
    ("at", "text"),
    [
        (0, "The picture showing a giraffe was framed by Ana."),
        (1, "The giraffe is in the first image."),
        (1, "The photograph of a giraffe is image 1."),
        (1, "From image 1, the photograph shows a giraffe."),
        (2, "Image 1 was taken by Ben Okafor."),
        (2, "Ben Okafor took the photograph in image 1."),
        (2, "That photo was shot by Ben."),
        (2, "The photographer of image 1 is Ben Okafor."),
        (3, "The red vehicle was repaired by him."),
        (4, "The red vehicle is in image 2."),
        (4, "The red vehicle is the bus."),
    ],
)
def test_a_photo_or_a_description_may_be_put_in_other_words(album, route, at, text):
    found = ground(album, route, with_step(at, text))
    assert (found.score, found.stated_in) == (1, (0, 1, 2, 3, 4))


@pytest.mark.parametrize(
    ("at", "text"),
    [
        (0, "Ana Voss framed the photograph of a dog."),
        (0, "Ana Voss donated the photograph of a giraffe."),
        (1, "I need to find the giraffe."),
        (1, "Image 2 shows a giraffe."),
        (1, "Cy Lund fed the giraffe in image 1."),
        (1, "Image 1 does not show a giraffe."),
        (1, "The photograph of a giraffe is image 2."),
        (2, "Ben Okafor took image 2."),
        (2, "Cy Lund took image 1."),
        (2, "Ben Okafor framed image 1."),
        (4, "I need the red vehicle."),
        (4, "The red vehicle is in image 1."),
    ],
)
def test_the_wrong_photo_or_a_description_that_is_only_repeated_states_nothing(album, route, at, text):
    found = ground(album, route, with_step(at, text))
    assert found.stated_in[at] is None
    assert found.score < 0.9


def test_a_subject_that_is_seen_in_the_wrong_photo_is_an_error_of_perception(album, route):
    diagnosis = diagnose(album, route, [RIGHT[0], "Image 2 shows a giraffe."], "truck")
    assert (diagnosis.kind, diagnosis.hop) == ("visual perception", 2)


@pytest.mark.parametrize(
    ("said", "recall"), [("It is a dog.", 1), ("Image 2 shows a dog.", 1), ("It is a giraffe.", 0.5)]
)
def test_to_name_what_the_text_only_describes_is_to_see_it(album, said, recall):
    question = make_question("ben", "dog", "ben fed dog", "p2 shows dog")
    assert ground(album, question, ["Ben Okafor fed the animal in image 2.", said]).recall == recall


@pytest.mark.parametrize(
    ("said", "recall"),
    [
        ("Image 1 shows 3 people.", 1),
        ("It has three people in it.", 1),
        ("Image 1 shows two people.", 0.5),
        ("Image 2 shows 3 people.", 0.5),
        ("In image 3 people are walking.", 0.5),
    ],
)
def test_a_count_needs_the_right_number_and_photo(album, said, recall):
    question = make_question("ben", "3", "ben took p1", "p1 count of person 3")
    assert ground(album, question, ["Ben Okafor took image 1.", said]).recall == recall


@pytest.mark.parametrize(
    ("share", "conclusion", "stated"),
    [
        (25, "So the bus takes up more.", (0, 1, 2)),
        (25, "Yes.", (0, 1, 2)),
        (25, "So the answer is no.", (0, 1, None)),
        (25, "So the bus is not larger.", (0, 1, None)),
        (80, "Yes.", (None, 1, 2)),
    ],
)
def test_a_comparison_takes_a_fair_estimate_and_the_right_verdict(album, share, conclusion, stated):
    steps = [Step(text="", fact_id=id, depends_on=[]) for id in ("bus area 30%", "truck area 5%")]
    question = make_question("ben", "yes", *steps, Step(text="", fact_id=None, depends_on=[0, 1]))
    question.program.append(Operation(op="match", attribute="area"))
    trace = [f"The bus fills {share}% of image 2.", "The truck covers some 7% of its picture.", conclusion]
    assert ground(album, question, trace).stated_in == stated


def test_a_question_s_own_steps_score_in_full_and_those_of_another_lane_score_low():
    worlds, questions = make([random_photo(n) for n in range(90)])
    decoys = []
    for world in worlds:
        own = [question for question in questions if question.world_id == world.id]
        for question in own:
            assert ground(world, question, [step.text for step in question.steps]).score == 1, question.steps
            rivals = (one for one in own if one.program[1:] == question.program[1:] and one.answer != question.answer)
            decoys += [ground(world, question, [step.text for step in one.steps]).score for one in rivals]
    assert {"pick", "resolve"} <= {operation.op for question in questions for operation in question.program}
    assert fmean(decoys) < 0.2
