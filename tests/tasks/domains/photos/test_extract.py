import json
import shutil

import pytest
from msgspec.structs import replace
from pydantic import ValidationError

import hopweave
from hopweave.errors import ItemError, SettingsError
from hopweave.items import Photo
from hopweave.prompts.looking import SeenScene
from hopweave.services.store import Store
from hopweave.services.tables import write_table
from hopweave.tasks.domains.photos.extract import ExtractScenes, annotation_of
from hopweave.tasks.dry_run.preview import preview
from hopweave.tasks.upkeep.audit_report import audit_dataset
from tests.builds import rows, settings_for, write_gallery
from tests.scenes import photo, random_photo
from tests.scripted import ScriptedServer
from tests.seer import Seer, is_extraction
from tests.sifting import run_job


def scene(*boxes, relations=()):
    things = [
        {
            "id": id,
            "name": " Cup.",
            "attributes": ["Red"],
            **dict(zip(("left", "top", "right", "bottom"), box, strict=True)),
        }
        for id, box in enumerate(boxes)
    ]
    return SeenScene(things=things, relations=[{"subject": s, "predicate": "On", "object": o} for s, o in relations])


def source(path, **more):
    return {"format": "images", "path": str(path), "model": "openai/seer", **more}


@pytest.mark.parametrize("box", [(100, 200, 500, 1000), (0.1, 0.2, 0.5, 1)])
def test_a_box_on_the_grid_or_in_fractions_is_scaled_to_the_photo(box):
    (thing,) = annotation_of(scene(box), photo("a")).things
    assert (thing.name, thing.box, thing.attributes) == ("cup", (50, 75, 200, 300), ["red"])


@pytest.mark.parametrize("box", [(500, 0, 100, 100), (0, 0, 1600, 900), (-90, 0, 10, 10), (0, 0, float("nan"), 10)])
def test_one_bad_box_costs_the_photo_because_it_may_be_a_rival(box):
    with pytest.raises(ItemError, match="bad box"):
        annotation_of(scene((0, 0, 100, 100), box), photo("a"))


def test_a_relation_to_nothing_is_dropped_alone():
    annotation = annotation_of(scene((0, 0, 9, 9), (9, 9, 99, 99), relations=[(0, 1), (0, 7)]), photo("a"))
    assert [(r.subject, r.predicate, r.object) for r in annotation.relations] == [("0", "on", "1")]


@pytest.mark.parametrize("reply", ["A cup on a table.", json.dumps({"things": [], "relations": []})])
def test_a_useless_reply_costs_its_photo_and_annotated_photos_pass_through(gallery, tmp_path, reply):
    store, annotated = Store(str(tmp_path)), random_photo(2)
    store.write("media/1.jpg", (gallery.parent / "images/1.jpg").read_bytes())
    photos = write_table(store, "photos", [replace(photo(1), annotator="openai/seer"), annotated], Photo)
    with ScriptedServer(lambda _: reply) as server:
        settings = settings_for(tmp_path, source("unused", api_base=server.url))
        kept, rejects = run_job(ExtractScenes(settings, "natural", "all", photos), photos=Photo)
    assert (kept, [(reject.unit, reject.id) for reject in rejects]) == ([annotated], [("photo", "1")])


@pytest.mark.parametrize(
    ("sources", "fault"),
    [
        ([source("a", model=None)], "needs a vision model"),
        ([source("a", format=None)], 'set format = "images"'),
        ([source("a", media="b")], "remove media"),
        ([source("a"), source("b", check_colours=False)], "same api_base and check_colours"),
    ],
)
def test_a_source_that_cannot_be_annotated_says_what_to_set(sources, fault):
    with pytest.raises(ValidationError, match=fault):
        settings_for("out", *sources)


def test_a_preview_says_why_it_cannot_run(gallery, tmp_path):
    with pytest.raises(SettingsError, match="cannot be previewed"):
        preview(settings_for(tmp_path, source(gallery.parent)), 1)


def test_a_folder_of_photos_becomes_proven_questions_and_a_copy_is_not_paid_for(prefect_server, tmp_path):
    graphs = write_gallery(tmp_path / "photos", range(16))
    shutil.copy(graphs.parent / "images/3.jpg", graphs.parent / "copy.jpg")
    seer = Seer(graphs, lie=lambda prompt, truth: 2 if '"bench"' in prompt else truth)
    with ScriptedServer(seer) as server:
        settings = settings_for(tmp_path / "out", source(graphs.parent, api_base=server.url, split="train"))
        report = hopweave.build(settings)
        assert hopweave.build(settings).tasks_run == 0
    assert sum(map(is_extraction, server.requests)) == 16

    worlds, _, rejects = rows(report.out)
    assert audit_dataset(hopweave.open_dataset(report.out)).passed
    seen = [fact for world in worlds for fact in world["facts"] if fact["seen_in"] == "image"]
    assert {fact["origin"] for fact in seen} == {"model"}
    assert {"color", "position", "shows"} <= {fact["predicate"] for fact in seen}
    assert {reject["reason"] for reject in rejects if reject["stage"] == "confirm"} == {"unconfirmed thing"}
    funnel = {(tally.stage, tally.unit): tally for tally in report.version.domains["natural"].funnel}
    assert funnel["dedupe", "photo"].kept == funnel["extract", "photo"].entered == 16
    assert all(funnel["filter", unit].kept == funnel["confirm", unit].entered for unit in ("question", "world"))
