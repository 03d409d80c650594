import pytest

from hopweave.graphs.weaving.offers import survey
from hopweave.graphs.weaving.scene import build_scene
from tests.scenes import LEFT, MIDDLE, RIGHT, photo


def nameable(*things):
    return sorted(node.name for node in build_scene(photo(1, *things)).view.nameable.values())


def answers(attribute, *things, relations=()):
    endings = survey(build_scene(photo(1, *things, relations=relations))).endings
    return sorted({e.answer for finish, found in endings.items() if finish.attribute == attribute for e in found})


@pytest.mark.parametrize("rival", ["man", "men", "guy", "person", "people", "skier", "old man"])
def test_a_man_is_ambiguous_beside_anyone_who_could_be_one(rival):
    assert "man" not in nameable(("man", LEFT), (rival, RIGHT))


def test_a_man_is_clear_beside_a_woman():
    assert nameable(("man", LEFT), ("woman", RIGHT)) == ["man", "woman"]


def test_two_boxes_on_one_object_are_one_node():
    assert nameable(("person", LEFT), ("man", (22, 141, 99, 99))) == ["man"]


@pytest.mark.parametrize(
    "thing",
    [("vase", (200, 200, 9, 9)), ("car", (200, 200, 50, 40)), ("vase", (0, 0, 50, 50)), ("sky", LEFT), ("tree", LEFT)],
)
def test_specks_background_and_scenery_are_never_pointed_at(thing):
    assert nameable(thing) == []


def test_clothes_need_exactly_one_wearer():
    assert "shirt" in nameable(("man", LEFT), ("shirt", LEFT))
    assert "shirt" not in nameable(("man", LEFT), ("shirt", LEFT), ("woman", RIGHT))
    assert "cap" not in nameable(("cap", LEFT))


def test_synonyms_are_one_value_and_two_colours_are_none():
    assert answers("color", ("bench", LEFT, "gray", "grey"), ("bus", RIGHT, "red", "white")) == ["grey"]


def test_what_goes_without_saying_is_not_asked():
    assert answers("color", ("toilet", LEFT, "white"), ("sink", RIGHT, "pink", "large")) == ["pink"]


def test_a_box_between_two_parts_of_the_image_has_no_position():
    assert answers("position", ("bench", LEFT), ("vase", (130, 140, 100, 100))) == ["left"]


def test_a_rival_on_the_same_side_spoils_a_look():
    assert "bus" in answers("name", ("vase", RIGHT), ("bus", LEFT))
    assert "bus" not in answers("name", ("vase", RIGHT), ("bus", LEFT), ("cars", MIDDLE))


def test_annotated_directions_are_not_trusted():
    scene = build_scene(photo(1, ("bus", LEFT), ("vase", RIGHT), relations=[(1, "to the left of", 0)]))
    assert [fact for fact in scene.facts if fact.object] == []
