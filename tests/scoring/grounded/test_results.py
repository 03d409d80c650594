import pytest
from msgspec.structs import replace

from hopweave.records import Step
from hopweave.scoring.grounded import ground
from tests.scoring.grounded.conftest import make_question, make_world

CELLS = ["KX1 has a Height of 3.", "Model 1 has a Height of 2."]


@pytest.fixture
def grounding():
    rows = [("kx", "KX1", "row", 1), ("jv", "Model 1", "row", 1)]
    world = make_world(rows, [("kx", "Height", "3"), ("jv", "Height", "2")])
    world.images[0] = replace(world.images[0], label="Table 2-1")
    cells = (Step(text=text, fact_id=fact.id, depends_on=[]) for text, fact in zip(CELLS, world.facts, strict=True))
    question = make_question("kx", "1", *cells, Step(text="So 3 and 2 differ by 1.", fact_id=None, depends_on=[0, 1]))
    return lambda *steps: ground(world, question, steps)


@pytest.mark.parametrize(
    "conclusion",
    [
        "So 3 and 2 differ by 1.",
        "So from image 1, 3 - 2 = 1.",
        "So in the image, 1 is the difference.",
        "By steps 1 and 2, the gap is 1.",
        "So they are 1 apart.",
        "The difference is 1, as one is 3 and the other is 2.",
    ],
)
def test_a_result_is_found_among_other_numbers(grounding, conclusion):
    assert grounding(*CELLS, conclusion).stated_in == (0, 1, 2)


@pytest.mark.parametrize(
    "place",
    ["image 1", "frame 1", "Table 1", "Table 2-1", "Fig. 1", "step 1", "images 2 and 1", "row 1", "Model 1"],
)
def test_the_number_of_a_place_is_not_the_answer(grounding, place):
    assert grounding(*CELLS, f"So the difference follows from {place}.").stated_in == (0, 1, None)


def test_what_goes_into_a_sum_is_not_its_result(grounding):
    assert grounding(*CELLS, "So 3 and 1 differ by 2.").stated_in[2] is None


@pytest.mark.parametrize("place", ["step 3", "Table 3", "Figure 3", "images 1 and 3"])
def test_the_number_of_a_place_is_not_a_cell(grounding, place):
    assert grounding(f"The Height of KX1 is in {place}.").recall == 0
    assert grounding(f"As in {place}, {CELLS[1]}").precision == 1
