import pytest

from hopweave.items import Annotation, Thing, ThingRelation
from hopweave.sources.photos.scene import MAX_OBJECTS
from tests.sources.samples import box, gqa_graph, read, read_folder


def test_a_graph_becomes_things_and_relations():
    cup = Thing(id="1", name="cup", box=(5, 6, 10, 10), attributes=["china", "red"])
    table = Thing(id="2", name="café table", box=(0, 9, 60, 30))
    on = ThingRelation(subject="1", predicate="on", object="2")
    assert read({"7": gqa_graph()}) == [Annotation(id="7", width=64, height=48, things=[cup, table], relations=[on])]


def test_spelling_containers_and_order_make_no_difference():
    cup = {
        "ID": 1.0,
        " Name": " \uff23UP. ",
        **box("5", " 6.0 ", 10.0, "1e1"),
        "Attributes": ["China", "", "RED ", "red"],
        "RELATIONS": {"0": {"Name": " ON", "Object": 2}},
    }
    table = {"id": " 2", "name": "Café   table", **box(0, 9, 60, 30), "relations": None}
    assert read({" 7 ": {"OBJECTS": [table, cup], "Width": "64", "height": 48.0}}) == read({"7": gqa_graph()})


def test_self_relations_and_repeats_are_dropped():
    graph = gqa_graph()
    graph["objects"]["1"]["relations"] += [{"name": "On", "object": "2"}, {"name": "near", "object": "1"}]
    assert read({"7": graph}) == read({"7": gqa_graph()})


@pytest.mark.parametrize(
    ("graph", "reason", "detail"),
    [
        ("cup", "broken graph", "the scene graph"),
        ({"objects": {}}, "no objects", "nothing"),
        ({"objects": 3}, "broken graph", "objects should be a list"),
        ({"objects": {"1": box()}}, "broken graph", "object 1 has no name"),
        ({"objects": {"1": {"name": "cup", **box(x="nan")}}}, "broken graph", "x of object 1"),
        ({"objects": {"1": {"name": "cup", **box(w=-1)}}}, "broken graph", "negative"),
        ({"objects": [{"id": 1, "name": name, **box()} for name in "ab"]}, "broken graph", "two different objects"),
        ({**gqa_graph(), "width": 0}, "broken graph", "width"),
        ({"objects": {"1": gqa_graph()["objects"]["1"]}}, "dangling relation", "no object 2"),
        ({"objects": {n: {"name": "ant", **box()} for n in range(MAX_OBJECTS + 1)}}, "too many objects", "1,000"),
    ],
)
def test_a_bad_graph_costs_only_its_photo(graph, reason, detail):
    bad, good = read({"bad": graph, "good": gqa_graph()})
    assert (bad.id, bad.reason) == ("bad", reason)
    assert detail in bad.detail
    assert isinstance(good, Annotation)


def test_the_real_graphs_are_read_whole(shared_data):
    photos = read_folder(shared_data / "natural" / "gqa")
    assert len(photos) == 190
    assert sum(len(photo.things) for photo in photos) == 3440
    assert sum(len(photo.relations) for photo in photos) == 11864


def test_an_object_may_say_what_is_written_on_it():
    graph = gqa_graph()
    graph["objects"]["1"]["text"] = "Best Dad"
    assert [thing.text for thing in read({"7": graph})[0].things] == ["Best Dad", None]
