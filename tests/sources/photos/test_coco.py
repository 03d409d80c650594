import pytest
from msgspec.structs import replace

from hopweave.errors import SourceError
from hopweave.items import Annotation, Thing
from tests.sources.samples import coco_instances, read, read_folder

CAPTIONS = {"images": [{"id": 3}], "annotations": [{"id": 1, "image_id": 3, "caption": "A bear."}]}


def test_annotations_are_joined_to_their_image_category_and_licence():
    first, second = read(coco_instances())
    things = [
        Thing(id="11", name="teddy bear", box=(1, 3, 10, 20)),
        Thing(id="13", name="teddy bear", box=(9, 9, 30, 30), crowd=True),
    ]
    expected = Annotation(id="1", file="A.jpg", width=64, height=48, licence="CC BY 2.0", things=things, relations=[])
    assert first == replace(expected, complete=True, classes=("teddy bear",))
    assert (second.licence, len(second.things)) == (None, 1)


@pytest.mark.parametrize(
    "fault",
    [
        {"category_id": 99},
        {"bbox": [1, 2, 3]},
        {"bbox": None},
        {"iscrowd": "maybe"},
        {"attributes": {"rotation": "90°"}},
    ],
)
def test_a_broken_annotation_costs_only_its_photo(fault):
    instances = coco_instances()
    instances["annotations"][0].update(fault)
    bad, good = read(instances)
    assert (bad.id, bad.reason, good.file) == ("1", "broken graph", "B.jpg")


@pytest.mark.parametrize(
    ("degrees", "box"),
    [
        (90.0, (55, 10, 10, 100)),
        ("-90", (55, 10, 10, 100)),
        (30, (14, 31, 92, 59)),
        (180, (10, 55, 100, 10)),
        (0, (10, 55, 100, 10)),
        (None, (10, 55, 100, 10)),
    ],
)
def test_a_box_that_cvat_turned_becomes_the_upright_box_around_it(degrees, box):
    instances = coco_instances()
    instances["annotations"][0].update(bbox=[10, 55, 100, 10], attributes={"rotation": degrees}, rotation=0)
    instances["annotations"][0]["angle"] = "from above"
    assert read(instances)[0].things[0].box == box


@pytest.mark.parametrize("turn", [{"rotation": 30}, {"angle": "0.5"}, {"bbox": [9, 9, 4, 2, 0]}])
def test_a_box_that_is_turned_in_an_unknown_way_costs_its_photo(turn):
    instances = coco_instances()
    instances["annotations"][0].update(turn)
    bad, good = read(instances)
    assert (bad.id, bad.reason, good.file) == ("1", "rotated box", "B.jpg")


def test_what_is_not_printed_is_no_part_of_a_name():
    instances = coco_instances()
    instances["categories"][0]["name"] = "\x1b[32mTed\u00addy Bear\u200b\x1b[0m\x00"
    assert read(instances) == read(coco_instances())


def test_images_and_annotations_that_do_not_meet_are_listed():
    instances = coco_instances()
    instances["images"][1]["id"] = 3
    assert [(item.id, item.reason) for item in read(instances)[1:]] == [("2", "broken graph"), ("3", "no objects")]


def test_captions_are_passed_over_beside_instances_and_refused_alone():
    assert read(CAPTIONS, coco_instances()) == read(coco_instances())
    with pytest.raises(SourceError, match="not instances"):
        read(CAPTIONS)


def test_the_real_instances_are_read_whole(shared_data):
    photos = read_folder(shared_data / "natural" / "coco_tiny")
    things = [thing for photo in photos for thing in photo.things]
    assert (len(photos), len(things), sum(thing.crowd for thing in things)) == (16, 197, 1)


def test_lvis_is_not_complete():
    instances = coco_instances()
    instances["images"][0]["not_exhaustive_category_ids"] = []
    assert [(photo.complete, bool(photo.classes)) for photo in read(instances)] == [(False, False), (True, True)]


@pytest.mark.parametrize(
    ("segmentation", "outline"),
    [
        ([[1.4, 3, "11", 3, 11, 22.6], [1, 2]], [[1, 3, 11, 3, 11, 23]]),
        ({"counts": [5, 3], "size": [48, 64]}, []),
        ([[1, 2, 3, 4, 5, None]], []),
        ([[1, 2, 3, 4, 5, 1e300]], []),
    ],
)
def test_polygons_are_read_and_any_other_segmentation_is_passed_over(segmentation, outline):
    instances = coco_instances()
    instances["annotations"][0]["segmentation"] = segmentation
    assert read(instances)[0].things[0].outline == outline


@pytest.mark.parametrize(
    ("given", "text"),
    [
        ({"attributes": {"text": " Main  St "}}, "Main St"),
        ({"utf8_string": "EXIT"}, "EXIT"),
        ({"utf8_string": "EX?T", "legibility": "illegible"}, None),
        ({"attributes": {"text": True}}, None),
    ],
)
def test_writing_is_read_in_its_own_letter_case(given, text):
    instances = coco_instances()
    instances["annotations"][0].update(given)
    assert read(instances)[0].things[0].text == text
