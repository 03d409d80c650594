import json

import pytest

from hopweave.items import Photo
from hopweave.services.tables import read_table
from hopweave.settings import Settings
from tests.sources.samples import blotches, coco_instances
from tests.stages import ingested


@pytest.mark.parametrize(("setting", "complete"), [({}, True), ({"complete": False}, False)])
def test_coco_is_complete_unless_the_source_says_otherwise(tmp_path, setting, complete):
    (tmp_path / "instances.json").write_text(json.dumps(coco_instances()))
    for seed, name in enumerate(("A.jpg", "B.jpg")):
        blotches(seed, (64, 48)).save(tmp_path / name)
    run, items = ingested(Settings(sources=[{"path": str(tmp_path), **setting}]), "natural")
    assert [photo.complete for file in items.values() for photo in read_table(run.store, file, Photo)] == [complete] * 2
