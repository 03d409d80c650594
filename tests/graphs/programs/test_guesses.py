"""Orders of operations that no kind has yet, as the author of a new one may write them."""

import pytest

from hopweave.errors import ItemError
from hopweave.graphs.graph import Graph
from hopweave.graphs.programs.guesses import Guesses
from hopweave.graphs.programs.trace import COUNT, NAME, Trace
from hopweave.records import Operation
from tests.galleries import entry, find, follow, keep, painting, start

HELD, TOURED = "is held by", "toured"
GRAPH = Graph(
    [
        painting("A", ["dog"], (HELD, "Museum1"), (TOURED, "Town1"), (TOURED, "Town2")),
        painting("B", ["horse", "no dog"], (HELD, "Museum1"), (TOURED, "Town2"), (TOURED, "Town3")),
        painting("C", ["cat", "no dog"], (HELD, "Museum2"), (TOURED, "Town4")),
        entry("towns", [(f"Town{n}", "lies in", f"Land{n}") for n in range(1, 5)]),
    ]
)
MEETING = find("dog"), follow(TOURED), find("horse"), follow(TOURED), Operation(op="intersect", inputs=(1, 3))


@pytest.mark.parametrize(
    ("program", "forgotten", "share"),
    [
        ((start("Museum1"), follow(f"~{HELD}"), COUNT), 0, 1 / 2),
        ((start("Museum1"), follow(f"~{HELD}"), keep("depicts", "dog"), follow(TOURED), COUNT), 2, 2 / 3),
        ((*MEETING, follow("lies in"), NAME), 1, 1 / 2),
    ],
)
def test_the_guesses_are_counted_whatever_the_ending(program, forgotten, share):
    assert Guesses(GRAPH).share(Trace(GRAPH, program), forgotten) == pytest.approx(share)


def test_an_ending_whose_guesses_cannot_be_counted_is_refused():
    with pytest.raises(ItemError, match="broken program"):
        Guesses(GRAPH).share(Trace(GRAPH, (*MEETING, COUNT)), 0)
