import json
import sys
from types import SimpleNamespace

import pytest
from PIL import ExifTags, Image

from hopweave.errors import SettingsError
from hopweave.tasks.training.general import GeneralData

ASKED, SAID = {"role": "user", "content": "What?"}, {"role": "assistant", "content": "42"}


@pytest.fixture
def read(tmp_path, monkeypatch):
    # TRL comes only with the `train` extra, and the reader uses it only to check a prompt.
    monkeypatch.setitem(sys.modules, "trl.data_utils", SimpleNamespace(prepare_multimodal_messages=lambda *_: None))

    def read(content, recipe="sft", name="rows.jsonl", encoding="utf-8"):
        text = content if isinstance(content, str) else "\n".join(map(json.dumps, content))
        (tmp_path / name).write_text(text, encoding=encoding)
        general = GeneralData(str(tmp_path / name), recipe, tmp_path / "cache")
        return [general[index] for index in range(len(general))]

    return read


@pytest.mark.parametrize("answers", [["2024-01-31"], ["007", 5, "true"], [12345678901234567890, 2.5]])
def test_an_answer_owes_nothing_to_the_other_rows(read, answers):
    rows = read([{"prompt": "What?", "answer": answer} for answer in answers], "grpo")
    assert [str(row["answer"]) for row in rows] == list(map(str, answers))


def test_every_form_of_a_row_gives_the_same_turns(read):
    parts = {"role": "user", "content": [{"type": "text", "text": "What?"}]}
    forms = [{"messages": [ASKED, SAID]}, {"prompt": "What?", "completion": 42}, {"messages": [parts, SAID]}]
    rows = read(json.dumps(forms, indent=2), name="rows.json", encoding="utf-16")
    assert [row["prompt"] for row in rows] == [[ASKED], [ASKED], [parts]]
    assert [row["completion"] for row in rows] == [[SAID]] * 3


def test_a_lone_path_is_a_picture_and_is_set_upright(read, tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    Image.new("RGB", (8, 6)).save(tmp_path / "a.jpg", exif=exif)
    rows = read([{"prompt": "What?", "completion": "42", column: "a.jpg"} for column in ("image", "images")])
    assert [[image.size for image in row["images"]] for row in rows] == [[(6, 8)]] * 2


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"messages": [ASKED, SAID, ASKED]}, "its last message is not the assistant's"),
        ({"messages": [SAID]}, "it has no prompt"),
        ({"completion": "42"}, "it has no prompt"),
        ({"prompt": "What?", "completion": " "}, "it has no completion"),
        ({"messages": [{"from": "human", "value": "What?"}, SAID]}, "each message needs a role and a content"),
        ({"messages": [ASKED, {"role": "assistant", "content": None}]}, "each message needs a role and a content"),
    ],
)
def test_a_row_that_would_teach_the_wrong_thing_is_named(read, row, cause):
    with pytest.raises(SettingsError, match=f"row 2 of .*{cause}"):
        read([{"messages": [ASKED, SAID]}, row])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"prompt": "a", "completion": "b"}\n{"prompt": "a",}', "line 2"),
        ('["What?"]', "row 1 is not an object"),
        ("\n", "it has no rows"),
        ('{"question": "What?"}', "needs the columns prompt and completion, or messages; it has question"),
    ],
)
def test_a_file_that_cannot_be_read_says_where(read, content, cause):
    with pytest.raises(SettingsError, match=cause):
        read(content)
