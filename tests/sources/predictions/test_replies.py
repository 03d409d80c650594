from functools import partial

import pytest

from hopweave.errors import SourceError
from hopweave.scoring import Completion, parse
from hopweave.sources.predictions.replies import read_predictions


@pytest.fixture
def read(tmp_path):
    def read(content):
        file = tmp_path / "predictions"
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_predictions(file, partial(parse, bare=True))

    return read


@pytest.mark.parametrize(
    "content",
    [
        '{"7": {"question": "?", "reasoning_steps": ["One.", "Two."], "answer": "café"}}',
        '{"7": "One.\\nTwo.\\nAnswer: café"}',
        '{"model": "m", "predictions": [{"questionId": 7.0, "steps": [{"text": "One."}, "Two."], "answer": "café"}]}',
        '\ufeff{"id": 7, "completion": [{"role": "assistant", "content": "One.\\nTwo.\\nAnswer: café"}]}\r\n\r\n',
        '{"id": 7, "completion": [{"content": [{"type": "text", "text": "One.\\nTwo.\\nAnswer: café"}]}]}',
        '```json\n[{"id": "7", "prediction": {"reasoning_steps": ["One.", "Two."], "answer": "café"}}]\n```',
        "id,answer,reasoning_steps\n7,café,\"['One.', 'Two.']\"\n",
        'My run\n\nID;Response\n7;"One.\nTwo.\nAnswer: café"\n;\n'.encode("cp1252"),
        'id\tanswer\tsteps\n7\tcafé\t"One.\nTwo."\n'.encode("utf-16"),
    ],
)
def test_every_layout_gives_the_same_reply(read, content):
    assert read(content).replies == {"7": Completion(["One.", "Two."], "café")}


def test_the_reference_is_never_taken_for_the_prediction(read):
    lines = '{"id": "a", "answer": "red", "steps": ["Gold."], "prediction": "blue"}\n{"id": "b", "answer": "red"}'
    assert read(lines) == ({"a": Completion([], "blue"), "b": Completion([], None)}, [], ["prediction"])


@pytest.mark.parametrize(
    "fields",
    [
        '"answer": "<think>red"',
        '"answer": "red or blue"',
        '"completion": "So the answer is red. But", "finish_reason": "length"',
        '"completion": "Red", "fault": "reply cut off"',
        '"completion": [{"type": "reasoning", "text": "Answer: red"}]',
    ],
)
def test_no_field_turns_a_draft_or_a_hedge_into_an_answer(read, fields):
    assert read(f'{{"id": "a", {fields}}}').replies["a"].answer is None


def test_the_same_prediction_twice_is_named(read):
    assert read("id,answer\na,red\nb,red\na,red\n").repeated == ["a"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"a": "red", "a": "blue"}', r"duplicate ids .* a \(entry 1, entry 2\)"),
        ("id,answer\na,red\na,blue\n", r"duplicate ids .* a \(row 2, row 3\)"),
        ('{"id": "a", "answer": "red"}\n{"answer": "blue"}', "line 2 has no id"),
        ('{"id": "a", "answer": "red"}\n{"id": "b", "ans', "line 2, column 13 is not valid JSON"),
        ('["red"]', "item 1 should be an object"),
        ("id,guess\na,red\n", "Its fields are: id, guess"),
        ("id,answer\na,1,000\n", "row 2 has more cells"),
        ('id,answer\na,"red\nb,blue\n', "row 2 has a stray quotation mark"),
        ("id,answer,answer\na,red,blue\n", "two columns named answer"),
        ("red\nblue\n", "id column"),
        (b"PK\x03\x04", "workbook"),
        ("", "no records"),
    ],
)
def test_a_file_that_would_be_misread_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(SourceError, match=cause):
        read(content)
