import pytest

from hopweave.graphs.graph import Graph
from hopweave.graphs.photos.members import bare_entry
from hopweave.graphs.photos.pointers import suggests
from hopweave.graphs.photos.rivals import RivalIndex
from hopweave.graphs.weaving.scene import build_scene
from hopweave.records import Sight
from tests.scenes import LEFT, RIGHT, photo


@pytest.mark.parametrize(
    ("names", "is_alone"),
    [
        (("sink", "bathtub"), False),  # A bathroom may have a bathtub that nobody marked.
        (("sink", "dog"), True),  # Nobody would pass over a dog.
    ],
)
def test_silence_about_a_thing_counts_only_where_it_is_not_to_be_expected(names, is_alone):
    photos = photo("own", (names[0], LEFT), (names[1], RIGHT)), photo("other", ("sink", LEFT), ("toilet", RIGHT))
    graph = Graph(bare_entry(build_scene(one), "natural") for one in photos)
    (own,) = [picture for picture in graph.pictures if picture.image.source == "own"]
    look = [Sight(name=name) for name in names]
    assert RivalIndex(graph, graph.pictures).is_alone(own, look) == is_alone
    assert RivalIndex(graph, [own]).is_alone(own, look)


def test_a_thing_suggests_what_it_is_found_with():
    assert [suggests("bed", name) for name in ("pillow", "television")] == [True, False]
    assert [suggests("laptop", name) for name in ("pillow", "television")] == [False, True]
