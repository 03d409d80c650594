import json

import pytest

from tests.sources.papers.reading import picture, read

KEY = "2101.00001v2"
CAPTIONS = {
    f"{KEY}-Table1-1.png": {"caption": r"Table 1: Masses. We set $\alpha$ to one.", "content_type": "table"},
    f"{KEY}-Figure2-1.png": {"caption": "A plot.", "content_type": "figure"},
}
INDEX = json.dumps({KEY: {"all_figures": CAPTIONS}})
PICTURES = {f"images/{KEY}/{name}": picture() for name in CAPTIONS}


def test_tables_and_figures_are_pictures_with_labels_and_plain_captions():
    paper = read({"test.json": INDEX, **PICTURES}).paper
    assert paper.id == "2101.00001"
    assert [(shown.label, shown.is_table, shown.caption, shown.width) for shown in paper.exhibits] == [
        ("Figure 2", False, "A plot.", 40),
        ("Table 1", True, "Masses.", 40),
    ]


def test_paragraphs_are_tied_to_the_tables_that_they_mention():
    paper = read({"test.json": INDEX, f"text/{KEY}.txt": "It rained.\n\nSee Table 1.", **PICTURES}).paper
    assert [paragraph.about for paragraph in paper.paragraphs] == [[], [f"{KEY}-Table1-1"]]


def test_a_missing_picture_costs_only_that_figure():
    reading = read({"test.json": INDEX, f"{KEY}-Table1-1.png": picture()})
    assert (reading.losses, len(reading.paper.exhibits)) == ([("figure", "missing picture")], 1)


def test_a_malformed_record_costs_only_that_paper():
    index = json.dumps({"2101.00002v1": {"all_figures": 3}, KEY: {"all_figures": CAPTIONS}})
    reading = read({"test.json": index, **PICTURES})
    assert (reading.losses, reading.paper.id) == ([("paper", "broken paper")], "2101.00001")


def test_a_caption_may_be_null():
    paper = read({"test.json": INDEX.replace('"A plot."', "null"), **PICTURES}).paper
    assert [shown.caption for shown in paper.exhibits] == ["", "Masses."]


def test_a_cut_off_index_is_rejected():
    assert read({"test.json": INDEX[:-5]}).losses == [("paper", "broken paper")]


def test_half_a_character_costs_only_its_sentence():
    paper = read({"test.json": INDEX.replace("A plot.", r"A plot. It shows \ud835."), **PICTURES}).paper
    assert paper.exhibits[0].caption == "A plot."


@pytest.mark.parametrize(
    "hiding", [r"\iffalse %s \fi", r"\begin{comment}%s\end{comment}", r"\textcolor{white}{%s}", r"{\color{white} %s}"]
)
def test_no_sentence_is_read_from_inside_leftover_tex(hiding):
    text = f"It rained. {hiding % 'One. Two. Three.'} It snowed."
    assert read({"test.json": INDEX, f"{KEY}.txt": text, **PICTURES}).texts == ["It rained. It snowed."]


@pytest.mark.parametrize("number", ["2.1", "S1", "A.1"])
def test_a_picture_may_have_any_kind_of_number(number):
    index, name = INDEX.replace("Table1", f"Table{number}"), f"{KEY}-Table{number}-1.png"
    assert [shown.label for shown in read({"test.json": index, name: picture()}).paper.exhibits] == [f"Table {number}"]
