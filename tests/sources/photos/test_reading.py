import json
from io import BytesIO

import pytest

from hopweave.errors import SettingsError, SourceError
from hopweave.settings import SourceSettings
from hopweave.sources.base import SourceFile
from hopweave.sources.json_stream import MAX_RECORD_BYTES
from hopweave.sources.photos.reading import read_annotations
from hopweave.sources.registry import check_format
from tests.sources.samples import coco_instances, gqa_graph, read, source_file

GRAPHS = json.dumps({"7": gqa_graph()}, ensure_ascii=False)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_the_encoding_makes_no_difference(encoding):
    assert read(f"\r\n{GRAPHS}".encode(encoding)) == read(GRAPHS.encode())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param(b" \n", "is empty", id="blank"),
        pytest.param(b"{}", "holds no annotations", id="no records"),
        pytest.param(b'{"images": []}', "describes no photos", id="empty tables"),
        pytest.param(b"id,name\n1,cup", "is not JSON", id="csv"),
        pytest.param(b"PK\x03\x04", "Unpack it", id="zip"),
        pytest.param(b"{'7': 1}", "is not valid JSON", id="python"),
        pytest.param(GRAPHS.encode()[:-20], "is cut off", id="cut off"),
        pytest.param(f"{GRAPHS}\n{GRAPHS}".encode(), "JSON Lines", id="lines"),
        pytest.param(GRAPHS.encode("latin-1"), "as UTF-8", id="latin-1"),
        pytest.param(b"[" * 100_000, "levels deep", id="deep"),
        pytest.param(b'{"7": {"objects": "' + b"x" * 2 * MAX_RECORD_BYTES, "more than 8 MB", id="huge record"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(content, cause):
    with pytest.raises(SourceError, match=rf"graphs\.json .*{cause}"):
        read(content)


def test_a_file_in_another_format_is_told_apart():
    with pytest.raises(SourceError, match=r'looks like coco, not gqa\. Set format = "coco"'):
        read(coco_instances(), format="gqa")


def test_a_folder_of_two_formats_needs_the_format_stated():
    files = coco_instances(), GRAPHS.encode()
    assert read(*files, format="gqa") == read(GRAPHS.encode())
    with pytest.raises(SourceError, match="Set `format`"):
        read(*files)


def test_an_empty_json_file_in_a_folder_is_not_passed_over():
    with pytest.raises(SourceError, match=r"more\.json is empty"):
        read(GRAPHS.encode(), source_file(b"", "more.json"))


def test_an_unknown_format_lists_the_known_ones():
    with pytest.raises(SettingsError, match="gqa, visual_genome, coco"):
        check_format(SourceSettings(path=".", format="voc"))


def test_the_first_photo_comes_before_the_file_is_read():
    content = json.dumps(dict.fromkeys(range(5000), gqa_graph())).encode()
    streams = []

    def open_stream():
        streams.append(BytesIO(content))
        return streams[-1]

    photos = read_annotations(SourceSettings(path="."), ["a.json"], {"a.json": SourceFile("a.json", open_stream)})
    assert next(photos).id == "0"
    assert streams[-1].tell() < len(content) / 10
