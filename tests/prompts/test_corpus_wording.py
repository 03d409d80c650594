from random import Random

import pytest

from hopweave.errors import ItemError
from hopweave.graphs.graph import Graph
from hopweave.graphs.programs.trace import COUNT, NAME, Trace
from hopweave.prompts.corpus.phrases import shown
from hopweave.prompts.kinds.modes import word_question
from hopweave.records import Sight
from tests.galleries import entry, find, follow, keep, painting, start

BY, FAMILY = "was painted by", "belongs to the school"
GRAPH = Graph(
    [
        painting("A", ["dog"], (BY, "Artist1"), (FAMILY, "School1")),
        painting("B", ["horse", "no dog"], (BY, "Artist1"), (FAMILY, "School1")),
        entry("Artist1", [("Artist1", "was born in", "Town1"), ("Artist1", "was taught by", "Artist2")]),
        entry("Artist2", [("Artist2", "died in", "Town2")]),
    ]
)
PAINTER = find("dog"), follow(BY, type="artist")


@pytest.mark.parametrize(
    ("program", "wording"),
    [
        (
            (*PAINTER, follow("was born in", type="town"), NAME),
            "What is the birthplace of the artist of the picture depicting a dog?",
        ),
        (
            (*PAINTER, follow("was taught by", type="artist"), follow("died in", type="town"), NAME),
            "Pin down the artist who taught the artist of the picture depicting a dog. "
            "What is the place of death of the artist you just found?",
        ),
        (
            (*PAINTER, follow(f"~{BY}", type="painting", other=True), NAME),
            "According to the catalogue, which other painting was painted by the same artist as the picture "
            "depicting a dog?",
        ),
        (
            (start("School1"), follow(f"~{FAMILY}", type="painting"), keep("depicts", "dog"), COUNT),
            "Out of the paintings that belong to the school School1, how many show a dog?",
        ),
    ],
)
def test_two_clauses_are_one_sentence_and_more_are_several(program, wording):
    worded = word_question(Trace(GRAPH, program), "test", Random(0))
    assert worded.replace("Track down", "Pin down") == wording


def test_a_short_question_is_not_asked_if_it_would_take_two_sentences():
    with pytest.raises(ItemError, match="inside a clause"):
        word_question(Trace(GRAPH, (find("dog"), follow(FAMILY, type="school"), NAME)), "test", Random(0))


def test_a_colour_stands_inside_a_pair():
    look = Sight(name="pants", attribute="color", value="orange"), Sight(name="bus")
    assert shown(look) == "a pair of orange pants and a bus"
