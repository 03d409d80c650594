import pytest
from msgspec.structs import replace

from hopweave.graphs.view import View
from hopweave.graphs.weaving.offers import survey
from hopweave.graphs.weaving.scene import build_scene
from hopweave.records import Operation
from tests.scenes import LEFT, MIDDLE, RIGHT, photo

MAN = (200, 40, 100, 280)


def stated(predicate, *things, relations=()):
    scene = build_scene(photo(1, *things, relations=relations))
    names = {thing.id: thing.name for thing in scene.view.things}
    return [(names[f.subject], f.value or names[f.object]) for f in scene.facts if f.predicate == predicate]


def counted(noun, *things):
    members = build_scene(replace(photo(1, *things), complete=True)).view.count(noun)
    return members and len(members)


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
    assert answers("color", ("bench", LEFT, "navy", "blue"), ("bus", RIGHT, "red", "white")) == ["blue"]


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


def test_a_lone_person_can_be_named_but_not_a_hand_at_the_side():
    assert nameable(("person", MAN)) == ["person"]
    assert nameable(("person", (0, 100, 150, 200))) == []


def test_a_namesake_is_no_rival_if_it_is_a_speck_beside_a_large_thing_or_a_part_of_it():
    large, speck = (100, 60, 300, 200), (440, 60, 30, 20)
    assert nameable(("bus", large), ("bus", speck)) == ["bus"]
    assert nameable(("bus", MIDDLE), ("bus", speck)) == []
    assert nameable(("bus", large), ("bus", RIGHT)) == []
    assert nameable(("train", large), ("train car", MIDDLE)) == ["train"]


def test_a_face_that_belongs_to_nobody_is_a_rival():
    assert nameable(("man", MAN), ("face", (210, 50, 60, 60))) == ["man"]
    assert nameable(("man", MAN), ("face", RIGHT)) == []


def test_a_surface_must_be_large_and_no_part_of_a_vehicle():
    large = (100, 40, 250, 250)
    assert nameable(("door", large)) == ["door"]
    assert nameable(("door", MIDDLE)) == []
    assert nameable(("door", large), ("bus", (20, 20, 450, 330))) == ["bus"]


def test_what_a_reader_would_guess_is_left_out():
    assert stated("material", ("bench", LEFT, "wooden"), ("vase", RIGHT, "metal")) == [("vase", "metal")]
    assert stated("activity", ("surfer", MAN, "surfing")) == []
    assert len(stated("material", ("bench", LEFT, "wooden", "metal"))) == 2


def test_grey_is_known_but_not_asked():
    assert stated("color", ("bench", LEFT, "gray")) == [("bench", "grey")]
    assert answers("color", ("bench", LEFT, "gray")) == []


def test_gear_that_touches_one_person_tells_the_sport():
    board = ("skateboard", (190, 300, 120, 30))
    assert stated("riding", ("man", MAN), board) == [("man", "skateboard")]
    assert stated("activity", ("man", MAN, "jumping"), board) == [("man", "skateboarding")]
    assert stated("riding", ("man", MAN), ("woman", (280, 40, 100, 280)), board) == []
    assert stated("riding", ("man", MAN), ("skateboard", (190, 150, 120, 30))) == []


def test_a_cat_rests_on_a_bed_unless_a_blanket_may_lie_between():
    cat, bed, look = ("cat", MIDDLE), ("bed", (60, 180, 380, 150)), Operation(op="follow", predicate="resting on")
    assert stated("resting on", cat, bed, relations=[(0, "sitting on", 1)]) == [("cat", "bed")]
    for more, settled in (((), True), ([("blanket", (150, 200, 200, 100))], False)):
        view = build_scene(photo(1, cat, bed, *more)).view
        things = {thing.name: thing for thing in view.things}
        assert view.settles(things["cat"], look, things["bed"]) == settled


def test_what_was_measured_says_so():
    seen = photo(1, ("person", MAN), ("top", (200, 100, 100, 70)), ("bus", LEFT, "red"))
    seen.things[1].measured_colour, seen.things[1].worn_by = "blue", "0"
    origins = {(fact.predicate, fact.value): fact.origin for fact in build_scene(seen).facts}
    assert [origins[key] for key in (("color", "red"), ("color", "blue"), ("wearing", None))] == [
        "source",
        "detector",
        "detector",
    ]


@pytest.mark.parametrize(
    ("name", "text", "asked"),
    [("sign", "Main St", True), ("stop sign", "STOP", False), ("sign", "No parking at any time", False)],
)
def test_short_writing_is_worth_asking(name, text, asked):
    seen = photo(1, (name, MIDDLE))
    seen.things[0].text = text
    scene = build_scene(seen)
    (thing,) = scene.view.nameable.values()
    assert [fact.value for fact in scene.facts if fact.predicate == "text"] == [text]
    assert scene.view.worth_asking(thing, "text", text) == asked


def test_things_are_counted_only_where_the_annotation_is_complete():
    herd = ("cow", LEFT), ("cow", MIDDLE), ("horse", RIGHT)
    assert [counted(noun, *herd) for noun in ("cow", "animal", "person")] == [2, 3, None]
    assert build_scene(photo(1, *herd)).view.count("cow") is None


@pytest.mark.parametrize(
    "other",
    [
        ("car", (300, 20, 12, 12)),
        ("car", (0, 200, 90, 90)),
        ("car", (205, 145, 100, 100)),
        ("cars", LEFT),
        ("truck", LEFT),
    ],
)
def test_a_doubtful_member_spoils_a_count(other):
    assert counted("car", ("car", MIDDLE), ("car", RIGHT)) == 2
    assert counted("car", ("car", MIDDLE), ("car", RIGHT), other) is None


def test_a_word_of_the_wider_lexicon_is_no_rival_in_a_stored_world():
    view = build_scene(photo(1, ("vase", LEFT), ("flower pot", RIGHT))).view
    assert not view.nameable
    assert "vase" in {thing.name for thing in View(view.image, view.things).nameable.values()}
