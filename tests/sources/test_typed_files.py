"""Files as people type and paste them: each is read whole, or refused with its cause."""

import json

import pytest

from hopweave.config import read_toml
from hopweave.errors import SettingsError, SourceError
from hopweave.scoring.completions import parse
from hopweave.settings import SourceSettings
from hopweave.sources.benchmarks.files import records_in
from hopweave.sources.encyclopedia.reading import read_articles
from hopweave.sources.predictions.replies import read_predictions
from hopweave.sources.predictions.rows import rows_in
from hopweave.sources.predictions.trec import read_run
from hopweave.sources.verdicts.reader import read_entries
from tests.sources.papers import reading
from tests.sources.samples import read, source_file, tracks_in

SLIPS = [
    ('// exported\n{"id": 1}', "comment"),
    ('{"id": 1,}', "comma before a closing bracket"),
    ('{"id": [1, ]}', "comma before a closing bracket"),
]


def fenced(text):
    return f"```text\n{text}\n```\n"


def collection(name, text):
    source = SourceSettings(domain="encyclopedia", path=name)
    return list(read_articles(source, [name], {name: source_file(text.encode(), name)}))


@pytest.fixture
def saved(tmp_path):
    def save(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("name", "text"), [("a.csv", "title,text\nMill,It grinds."), ("a.jsonl", '{"title": "Mill", "text": "It grinds."}')]
)
def test_a_fence_is_no_row_of_a_collection(name, text):
    assert collection(name, fenced(text)) == collection(name, text)


def test_a_fence_is_no_verdict_or_result_and_rows_keep_their_numbers(saved):
    sheet = fenced("question_id,valid,unambiguous,cross_modal\nq-1,yes,yes,no")
    assert [entry.place for entry in read_entries(sheet.encode())] == ["row 3"]
    assert read_run(saved("a.run", fenced("q Q0 d 1 2.5 tag"))) == {"q": {"d": 2.5}}


def test_a_missing_column_is_named_as_the_cause(saved):
    with pytest.raises(SourceError, match="no column named id or title"):
        collection("a.csv", 'text,year\n"Old, and red.",1880\n')
    with pytest.raises(SourceError, match="no field named answer"):
        read_predictions(saved("a.csv", "id\na1\nb2\n"), parse)


@pytest.mark.parametrize(("name", "text"), [("a.csv", ""), ("a.csv", "id,title\n"), ("a.jsonl", "")])
def test_a_collection_with_no_rows_is_a_reject(name, text):
    assert [(lost.id, lost.reason) for lost in collection(name, text)] == [(name, "broken file")]


def test_a_nul_character_is_named_with_its_line():
    with pytest.raises(SourceError, match="line 2 has a NUL"):
        collection("a.csv", "id,title\n1,Mill\0\n")


@pytest.mark.parametrize(("text", "cause"), SLIPS)
def test_every_reader_of_json_names_the_slip(text, cause, saved):
    with pytest.raises(SourceError, match=cause):
        read(text.encode())
    with pytest.raises(SourceError, match=cause):
        rows_in(saved("a.json", text))
    with pytest.raises(SourceError, match=cause):
        list(records_in(saved("a.jsonl", text)))
    with pytest.raises(ValueError, match=cause):
        list(read_entries(text.encode()))
    assert cause in collection("a.jsonl", text)[0].detail


@pytest.mark.parametrize(("text", "cause"), [(fenced("{}"), "Markdown code fence"), ('{"a": NaN}', "NaN or Infinity")])
def test_annotations_are_strict_json(text, cause):
    with pytest.raises(SourceError, match=cause):
        read(text.encode())


def test_a_list_that_is_named_as_json_lines_is_told_so(saved):
    with pytest.raises(SourceError, match="one list, not JSON Lines"):
        list(records_in(saved("a.jsonl", json.dumps([{"id": 1}], indent=1))))


@pytest.mark.parametrize(
    ("text", "cause"),
    [(fenced("seed = 1"), "code fence"), ("\nseed =\xa01", "NO-BREAK SPACE"), ("out = “a”", "LEFT DOUBLE QUOTATION")],
)
def test_settings_name_what_was_pasted_into_them(text, cause, saved):
    with pytest.raises(SettingsError, match=cause):
        read_toml(saved("hopweave.toml", text))


def test_a_cue_keeps_its_powers_and_fractions():
    (track,) = tracks_in(source_file("00:01.000 --> 00:02.000\nSift 1½ cups of ﬂour over 10² cm².".encode(), "a.vtt"))
    assert [cue.text for cue in track.cues] == ["Sift 1½ cups of flour over 10² cm²."]


def test_a_terminals_colours_leave_nothing_in_a_paper():
    assert reading.read({"a.tex": reading.document("It \x1b[32mrained\x1b[0m.")}).texts == ["It rained."]
