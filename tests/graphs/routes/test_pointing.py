import pytest
from msgspec.structs import replace

from hopweave.errors import ItemError
from hopweave.graphs.routes.comparing import compared
from hopweave.graphs.routes.pointing import point
from hopweave.graphs.routes.sights import Sights, photo_node
from hopweave.graphs.weaving.scene import build_scene
from hopweave.records import Description, Sight
from tests.scenes import LEFT, RIGHT, photo

BIG, TALL_LEFT, TALL_RIGHT = (150, 60, 220, 180), (20, 20, 120, 320), (340, 20, 120, 320)
RED = Sight(attribute="color", value="red")


def album(*photos):
    sights = []
    for number, one in enumerate(photos, 1):
        scene = build_scene(one)
        node = photo_node(scene.view)
        for thing in (node, *scene.view.things):
            thing.image = number
        sights.append(Sights(scene.view, node, scene.facts))
    return sights


def found(photos, noun, *look, image=None):
    """The thing's image and box with the predicates of its facts, or else the reason for refusing."""
    try:
        pointed = point(Description(noun=noun, image=image, look=look), album(*photos))
    except ItemError as error:
        return error.reason
    return pointed.thing.image, pointed.thing.box, [fact.predicate for fact in pointed.facts]


def shows(name):
    return Sight(relation="shows", name=name)


def dressed(id, *colours):
    return photo(id, ("man", TALL_LEFT), ("coat", (25, 70, 110, 130), *colours), relations=[(0, "wearing", 1)])


@pytest.mark.parametrize(
    ("rival", "expected"),
    [
        (("truck", BIG, "blue"), (1, BIG, ["color"])),
        (("truck", BIG), "description not unique"),
        (("truck", BIG, "maroon"), "description not unique"),
        (("truck", BIG, "blue", "red"), "description not unique"),
        (("cars", BIG, "blue"), "description not unique"),
        (("firetruck", BIG, "red"), "description not unique"),
        (("street", BIG), "description not unique"),  # Its cars may be unmarked.
        (("bench", BIG, "red"), (1, BIG, ["color"])),
    ],
)
def test_every_rival_of_the_class_must_be_known_to_differ(rival, expected):
    assert found([photo(1, ("bus", BIG, "red")), photo(2, rival)], "vehicle", RED) == expected


@pytest.mark.parametrize(("colour", "is_found"), [("white", False), ("black", False), ("red", True)])
def test_a_grey_rival_might_be_called_black_or_white(colour, is_found):
    photos = [photo(1, ("bus", BIG, colour)), photo(2, ("truck", BIG, "grey"))]
    expected = (1, BIG, ["color"]) if is_found else "description not unique"
    assert found(photos, "vehicle", Sight(attribute="color", value=colour)) == expected


def test_a_thing_that_only_might_fit_is_not_pointed_at():
    assert found([photo(1, ("bus", BIG)), photo(2, ("truck", BIG, "blue"))], "vehicle", RED) == "doubtful look"


def test_clothes_tell_people_apart_only_where_everybody_s_are_known():
    coat = Sight(relation="wearing", name="coat", attribute="color", value="red")
    assert found([dressed(1, "blue"), dressed(2, "red")], "person", coat) == (2, TALL_LEFT, ["wearing", "color"])
    for rival in dressed(1), photo(1, ("woman", TALL_LEFT)), photo(1, ("face", LEFT), ("coat", BIG, "red")):
        assert found([rival, dressed(2, "red")], "person", coat) == "description not unique"


def test_only_somebody_who_is_clear_of_the_umbrella_is_known_not_to_hold_it():
    def two_men(box):
        return photo(1, ("man", TALL_LEFT), ("man", TALL_RIGHT), ("frisbee", box), relations=[(0, "holding", 2)])

    holding = Sight(relation="holding", name="frisbee")
    assert found([two_men((100, 100, 70, 60))], "man", holding, image=1) == (1, TALL_LEFT, ["holding"])
    assert found([two_men((100, 100, 270, 60))], "man", holding, image=1) == "description not unique"


@pytest.mark.parametrize(
    ("small", "expected"),
    [
        ((20, 140, 100, 100), (1, BIG, ["size"])),
        ((20, 20, 100, 100), "description not unique"),  # It is further away.
        ((0, 140, 100, 100), "description not unique"),  # It is cut off.
    ],
)
def test_the_larger_of_two_must_be_so_in_life(small, expected):
    larger = Sight(attribute="size", value="larger")
    assert found([photo(1, ("dog", small), ("dog", BIG))], "dog", larger, image=1) == expected


def test_a_side_tells_two_apart_and_not_three():
    right = Sight(attribute="side", value="right")
    assert found([photo(1, ("dog", RIGHT), ("dog", LEFT))], "dog", right, image=1) == (1, RIGHT, ["side"])
    three = photo(1, ("dog", RIGHT), ("dog", LEFT), ("puppy", (200, 20, 60, 60)))
    assert found([three], "dog", right, image=1) == "description not unique"


def test_a_photo_is_known_by_a_subject_that_no_other_might_have():
    giraffe, whole = photo(1, ("giraffe", BIG)), (0, 0, 500, 375)
    assert found([giraffe, photo(2, ("zebra", BIG))], "photograph", shows("giraffe")) == (1, whole, ["shows"])
    for name in "giraffes", "animal":
        rival = photo(2, (name, (10, 10, 8, 8)))
        assert found([giraffe, rival], "photograph", shows("giraffe")) == "description not unique"


def test_silence_about_a_kitchen_s_microwave_proves_nothing_unless_everything_was_marked():
    microwave, kitchen = photo(1, ("microwave", BIG)), photo(2, ("stove", BIG))
    assert found([microwave, kitchen], "photograph", shows("microwave")) == "description not unique"
    assert found([microwave, replace(kitchen, complete=True)], "photograph", shows("microwave"))[0] == 1


@pytest.mark.parametrize(("name", "is_lacking"), [("lamp", False), ("television", True), ("laptop", True)])
def test_an_annotation_is_complete_for_its_own_classes_alone(name, is_lacking):
    room = replace(photo(1, ("couch", BIG)), complete=True, classes=("couch", "laptop", "tv"))
    assert album(room)[0].lacks(name) == is_lacking


def test_each_part_leaves_its_own_rivals_when_forgotten():
    photos = photo(1, ("dog", LEFT), ("cat", RIGHT)), photo(2, ("dog", BIG)), photo(3, ("cat", BIG))
    pointed = point(Description(noun="photograph", look=(shows("dog"), shows("cat"))), album(*photos))
    assert [[one.image for one in left] for _, left in pointed.without] == [[1, 3], [1, 2]]


@pytest.mark.parametrize(
    ("attribute", "other", "expected"),
    [
        ("color", ("bench", LEFT, "red"), "yes"),
        ("color", ("bench", LEFT, "blue"), "no"),
        ("color", ("bench", LEFT, "maroon"), None),
        ("color", ("bench", LEFT), None),
        ("area", ("vase", (20, 140, 60, 60)), "yes"),
        ("area", ("bench", (20, 60, 200, 150)), None),
    ],
)
def test_two_things_are_compared_only_where_anyone_would_agree(attribute, other, expected):
    pictured = [(one, one.view.things[0]) for one in album(photo(1, ("bus", BIG, "red")), photo(2, other))]
    assert (compared(attribute, *pictured) or [None])[0] == expected
