import json

import pytest

from hopweave.settings import SourceSettings
from hopweave.tasks.domains.photos.source import ListedPhoto, ReadPhotos
from tests.reading import entries_of
from tests.sources.samples import gqa_graph

FILES = ["park.JPG", "train/1.jpg", "val/1.jpg", "val/cafe\u0301.jpg"]


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("val\\1.jpg", "val/1.jpg"),
        (".\\images\\train\\1.jpg", "train/1.jpg"),
        ("images/park.jpg", "park.JPG"),
        ("caf\u00e9.jpg", "val/cafe\u0301.jpg"),
        ("1.jpg", "ambiguous name"),
        ("test/1.jpg", "missing photo"),
        ("..\\park.JPG", "unsafe media name"),
    ],
)
def test_a_name_finds_its_one_photo_however_it_is_spelled(tmp_path, name, found):
    for size, file in enumerate(FILES):
        (tmp_path / "images" / file).parent.mkdir(exist_ok=True)
        (tmp_path / "images" / file).write_bytes(bytes(size))
    (tmp_path / "graphs.json").write_text(json.dumps({"7": gqa_graph() | {"file_name": name}}))
    entries, rejects = entries_of(ReadPhotos, SourceSettings(path=str(tmp_path / "graphs.json")), tmp_path / "out")
    (item,) = entries + rejects
    assert (item.name if isinstance(item, ListedPhoto) else item.reason) == found
