from random import Random

import pytest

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
            "Pin down the artist who painted the picture in which you can see a dog. "
            "Work out the town in which this artist was born.",
        ),
        (
            (*PAINTER, follow("was taught by", type="artist"), follow("died in", type="town"), NAME),
            "Pin down the artist who painted the picture in which you can see a dog. "
            "After that, locate the artist who taught this artist. "
            "Work out the town in which the artist you just found died.",
        ),
        (
            (start("School1"), follow(f"~{FAMILY}", type="painting"), keep("depicts", "dog"), COUNT),
            "Go through every painting that belongs to the school School1. Count how many of them show a dog.",
        ),
    ],
)
def test_a_description_never_stands_inside_a_clause(program, wording):
    worded = word_question(Trace(GRAPH, program), "test", Random(0))
    assert worded.replace("Track down", "Pin down") == wording


def test_a_look_puts_a_place_where_it_can_mean_only_one_thing():
    look = Sight(name="pants", attribute="color", value="orange"), Sight(name="bus", attribute="position", value="left")
    assert shown(look) == "a bus on the left and a pair of orange pants"
