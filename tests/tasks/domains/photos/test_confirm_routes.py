"""What the second look asks about each form of route, in a world that is made by hand."""

import pytest

from hopweave.grading import accepts
from hopweave.graphs import lexicon
from hopweave.graphs.graph import Graph
from hopweave.graphs.programs.trace import NAME, Trace
from hopweave.prompts.templates import Prompts
from hopweave.records import Operation, Sight
from tests.lanes import COLOUR, RESOLVE, back, follow, pick_photo, start, world


def asked(*program):
    """By image and question, the answers that confirm it."""
    prompts = Prompts(None)
    return {
        (check.thing.image, prompts.render("confirm", probe=check.probe, nouns=lexicon.TYPE_NOUNS).splitlines()[2]): (
            check.accepted
        )
        for check in Trace(Graph(world()), program).confirmations
    }


def answers(looks, image, words, *tried):
    """Those of the tried answers that confirm the one question with these words."""
    (accepted,) = (forms for (number, question), forms in looks.items() if number == image and words in question)
    return [answer for answer in tried if accepts(answer, accepted)]


def counts(looks, image, name):
    return answers(looks, image, f'could be called "{name}"', "0", "1", "2", "12")


@pytest.mark.parametrize("way_in", [(pick_photo("giraffe"),), (start("Di"), follow("bought"), RESOLVE)])
def test_a_photographs_subject_must_be_in_it_and_in_no_other(way_in):
    looks = asked(*way_in, back("took"), follow("repaired"), COLOUR)
    assert [counts(looks, image, "giraffe") for image in (1, 2, 3)] == [["1", "2", "12"], ["0"], ["0"]]


def test_each_rival_of_a_pick_must_be_alone_and_have_its_own_value():
    pick = Operation(op="pick", predicate="washed", look=(Sight(attribute="color", value="red"),))
    looks = asked(pick, back("washed"), follow("repaired"), COLOUR)
    for image, name, colour in ((1, "bus", "red"), (2, "truck", "blue"), (3, "train", "green")):
        assert counts(looks, image, name) == ["1"]
        assert answers(looks, image, f"What is the color of the {name}?", "red", "blue", "green") == [colour]


def test_no_photo_may_have_another_thing_that_a_description_could_mean():
    looks = asked(start("Di"), follow("sketched"), RESOLVE, back("washed"), follow("repaired"), COLOUR)
    assert [counts(looks, image, "vehicle") for image in (1, 2, 3)] == [["1"]] * 3
    assert answers(looks, 2, "What is the color of the truck?", "red", "blue") == ["blue"]


def test_the_other_options_must_be_absent():
    options = tuple(Sight(name=name) for name in ("elephant", "giraffe", "zebra"))
    looks = asked(start("Ann"), follow("took"), follow("shows", look=options), NAME)
    assert [counts(looks, 1, one.name) for one in options] == [["0"], ["1", "2", "12"], ["0"]]


def test_the_animal_that_a_photo_shows_must_be_its_only_sort():
    looks = asked(start("Ann"), follow("took"), follow("shows", type="animal"), NAME)
    tried = "giraffe", "zebra", "giraffe, zebra"
    assert answers(looks, 1, "Name the animal that the photograph shows.", *tried) == ["giraffe"]


def test_a_count_is_counted_again():
    looks = asked(start("Ann"), follow("took"), Operation(op="read", attribute="count of animal"))
    assert counts(looks, 1, "animal") == ["1"]


@pytest.mark.parametrize(
    ("attribute", "words", "tried", "right"),
    [
        ("color", "What is the color of the", ("red", "blue"), [["red"], ["blue"]]),
        ("area", "What percentage", ("2", "5%", "20%", "60"), [["20%"], ["5%"]]),
    ],
)
def test_both_sides_of_a_comparison_are_looked_at(attribute, words, tried, right):
    match = Operation(op="match", attribute=attribute, inputs=(1, 3))
    looks = asked(start("Ann"), follow("washed"), start("Bo"), follow("washed"), match)
    assert [answers(looks, image, words, *tried) for image in (1, 2)] == right
