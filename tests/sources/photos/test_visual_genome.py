from itertools import permutations

from hopweave.items import Annotation
from tests.sources.samples import box, read, read_folder, source_file, triples

MAN = {"object_id": 1, "names": ["Man", "guy"], **box(1, 1), "merged_object_ids": [9]}
HAT = {"object_id": 2, "name": "hat", **box(2, 2)}
OBJECTS = [{"image_id": 5, "objects": [MAN, HAT]}, {"image_id": 6, "objects": [HAT]}]
ATTRIBUTES = [{"image_id": "5", "attributes": [{**HAT, "attributes": ["Red "]}]}]
RELATIONSHIPS = [{"image_id": 5, "relationships": [{"predicate": "WEARS", "subject": MAN, "object": HAT}]}]
SIZES = [{"image_id": 6, "width": 30, "height": 20}, {"image_id": 5, "width": 80, "height": 60}]


def test_separate_files_in_any_order_equal_the_combined_file():
    combined = [
        OBJECTS[1],
        {
            "image_id": 5,
            "objects": [{**HAT, "attributes": ["red"]}, MAN],
            "relationships": [{"predicate": "wears", "subject_id": 1, "object_id": 2}],
        },
    ]
    expected = read(combined, SIZES)
    assert [(thing.name, thing.attributes) for thing in expected[0].things] == [("man", []), ("hat", ["red"])]
    assert (expected[0].width, triples(expected[0])) == (80, [("1", "wears", "2")])
    for files in permutations([OBJECTS, ATTRIBUTES, RELATIONSHIPS, SIZES]):
        assert read(*files) == expected


def test_a_merged_id_means_the_object_that_absorbed_it():
    old = {"object_id": 9, "name": "adult", **box(), "attributes": ["tall"]}
    photo, _ = read(OBJECTS, [{"image_id": 5, "relationships": [{"predicate": "has", "subject": old, "object": HAT}]}])
    assert [(thing.name, thing.attributes) for thing in photo.things] == [("man", ["tall"]), ("hat", [])]
    assert triples(photo) == [("1", "has", "2")]


def test_an_object_described_only_in_a_relationship_is_kept():
    (photo,) = read(RELATIONSHIPS)
    assert [thing.name for thing in photo.things] == ["man", "hat"]


def test_unrelated_files_are_passed_over():
    regions = [{"image_id": 5, "regions": [{"objects": [{**HAT, "object_id": 3}]}]}]
    assert read(regions, source_file(b"# Notes", "README.md"), OBJECTS, {"hat": "hat.n.01"}) == read(OBJECTS)


def test_a_dangling_relationship_costs_only_its_photo():
    dangling = [{"image_id": 5, "relationships": [{"predicate": "on", "subject_id": 1, "object_id": 77}]}]
    bad, good = read(OBJECTS, dangling)
    assert (bad.id, bad.reason, good.id) == ("5", "dangling relation", "6")


def test_the_real_folder_loses_only_the_entry_without_an_id(shared_data):
    items = read_folder(shared_data / "natural" / "visual_genome_first_images")
    assert [item.id for item in items if not isinstance(item, Annotation)] == ["relationships.json entry 50"]
    assert len(items) == 50
