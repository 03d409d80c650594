import pytest

from hopweave.graphs.encyclopedia.emblems import Emblems
from hopweave.graphs.graph import Graph
from tests.encyclopedia import entries, painting


@pytest.mark.parametrize(
    ("title", "tags", "emblems"),
    [
        ("Opus", ["woman", "lion", "tent", "basket", "candle", "globe"], {"lion", "tent"}),
        ("Opus", ["dog", "apron", "skull"], {"dog", "skull"}),
        ("Opus", ["skull", "dog"], set()),
        ("The Dairymaid", ["dog", "apron"], {"apron"}),
    ],
)
def test_a_work_is_known_by_its_first_tags_its_rare_ones_and_its_title(title, tags, emblems):
    graph = Graph(entries(painting(title, *tags), painting("Other", "dog", "apron")).values())
    (work,) = [node for node in graph.nodes.values() if node.name == title]
    assert Emblems(graph).of(work) == emblems
