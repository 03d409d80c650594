import base64
import json
import re
from io import BytesIO

import pytest
from msgspec.structs import replace
from PIL import Image

from hopweave.errors import SourceError
from hopweave.items import Photo
from hopweave.services.store import Store
from hopweave.services.tables import write_table
from hopweave.tasks.domains.photos.extract import ExtractScenes
from tests.builds import settings_for
from tests.scenes import photo
from tests.scripted import ScriptedServer
from tests.sifting import run_job

PLACE = {"left": 0.5, "top": 0.25, "right": 0.9, "bottom": 0.75}


def in_pixels(body):
    """Qwen2.5-VL's way: pixels of the picture after its server has rounded the sides to 28 and capped the area."""
    (url,) = re.findall(r"base64,([\w+/=]+)", json.dumps(body))
    size = Image.open(BytesIO(base64.b64decode(url))).size
    scale = min(1, (1280 * 28**2 / (size[0] * size[1])) ** 0.5)
    return reply([round(side * scale / 28) * 28 for side in size])


def reply(scale):
    box = {side: share * whole for (side, share), whole in zip(PLACE.items(), scale * 2, strict=True)}
    return json.dumps({"things": [{"id": 1, "name": "cup", "attributes": [], **box}], "relations": []})


@pytest.fixture
def boxes(tmp_path):
    def extract(script, size, model, **more):
        store, photos = Store(str(tmp_path)), []
        for number in range(3):
            Image.new("RGB", size, (number, 80 * number, 0)).save(content := BytesIO(), "JPEG")
            path = store.write_media(content.getvalue(), ".jpg")
            photos.append(replace(photo(number), path=path, width=size[0], height=size[1], annotator=model))
        with ScriptedServer(script) as server:
            source = {"format": "images", "path": "unused", "model": model, "api_base": server.url, **more}
            job = ExtractScenes(
                settings_for(tmp_path, source), "natural", "all", write_table(store, "photos", photos, Photo)
            )
            kept, _ = run_job(job, photos=Photo)
        return [thing.box for one in kept for thing in one.things]

    return extract


def true_boxes(size):
    return [pytest.approx((0.5 * size[0], 0.25 * size[1], 0.4 * size[0], 0.5 * size[1]), abs=1)] * 3


@pytest.mark.parametrize("size", [(640, 480), (3000, 2000)])
@pytest.mark.parametrize(
    ("model", "more"),
    [("openai/Qwen/Qwen2.5-VL-7B-Instruct", {}), ("qwen2.5vl:7b", {}), ("mine", {"boxes": "pixels"})],
)
def test_boxes_in_pixels_land_on_their_things(boxes, size, model, more):
    assert boxes(in_pixels, size, model, **more) == true_boxes(size)


@pytest.mark.parametrize("size", [(640, 480), (3000, 2000)])
def test_pixels_from_a_model_that_was_asked_for_the_grid_stop_the_stage(boxes, size):
    with pytest.raises(SourceError, match='set boxes = "pixels"'):
        boxes(in_pixels, size, "mine")


@pytest.mark.parametrize("size", [(640, 480), (1024, 683), (3000, 2000)])
@pytest.mark.parametrize(("model", "more"), [("Qwen3-VL-8B", {}), ("qwen2.5-vl-tuned", {"boxes": "grid"})])
def test_boxes_on_the_grid_are_left_as_they_are(boxes, size, model, more):
    assert boxes(lambda _: reply([1000, 1000]), size, model, **more) == true_boxes(size)
