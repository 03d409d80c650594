from decimal import Decimal

import pytest

from hopweave.graphs.graph import Graph
from hopweave.graphs.papers.labels import gives_away, labels_in
from hopweave.graphs.papers.numbers import quantity
from hopweave.graphs.papers.prose import Echoes, cites_figure, sentences
from hopweave.graphs.papers.tables import TableIndex
from tests.articles import paper, study, worlds_of


@pytest.fixture(scope="module")
def world():
    return worlds_of(study())[0]


@pytest.mark.parametrize(
    ("cell", "value"),
    [("94.2%", "94.2"), ("\u22120.17", "-0.17"), ("20·4", "20.4"), ("1,392", "1392"), ("2,5", "2.5"), ("5 ± 1", "5")],
)
def test_a_number_is_read_however_it_is_printed(cell, value):
    assert quantity(cell).value == Decimal(value)


@pytest.mark.parametrize("cell", ["<0.01", "64 (28.8%)", "3\u201312", "1.2.3", "NA", ".", ""])
def test_a_cell_without_one_number_cannot_be_ranked(cell):
    assert quantity(cell) is None


@pytest.mark.parametrize(
    ("sentence", "repeats"),
    [
        ("It reached 94.2% in the end.", True),
        ("It reached 0.942.", True),
        ("It reached 94.20 there.", True),
        ("Chegou a 94,2 no fim.", True),
        ("KX1 spent 11 of them.", True),
        ("We ran 11 trials.", False),
        ("KX1 is in Table 11 and in [11].", False),
        ("It reached 94.3%.", False),
    ],
)
def test_a_sentence_repeats_a_cell_in_any_form_of_its_number(world, sentence, repeats):
    tables = TableIndex(Graph(world))
    cells = [cell for row in tables.lines[1, "row"] for cell in tables.cells[row.id].values()]
    assert Echoes(tables, cells).repeats(sentence) is repeats


def test_the_context_keeps_only_the_sentences_that_repeat_nothing(world):
    assert world.passages[0].text == (
        "Unlike earlier designs, KX1 needs no labelled data at all. In our hands QZ2 runs on a single old phone."
    )
    assert world.passages[1].text.startswith("Image 1 is Table 1 of the paper.\nResults on the main set.")


def test_paragraphs_beyond_the_budget_are_left_out():
    [world] = worlds_of(study(), papers={"max_characters": 50})
    assert not any("Unlike" in passage.text for passage in world.passages)


def test_the_papers_own_facts_are_found_with_their_spans(world):
    name = {node.id: node.name for node in world.nodes}
    own = [fact for fact in world.facts if fact.seen_in == "text" and fact.origin == "source"]
    assert {(name[fact.subject], fact.predicate, name[fact.object]) for fact in own} == {
        ("Measured during the night", "annotates", "a"),
        ("Taken from an earlier report", "annotates", "b"),
        ("observed heat", "defines", "OH"),
        ("plain baseline", "defines", "JV3"),
        ("Learning from nothing", "is listed as", "[1]"),
        ("Small devices", "is listed as", "[2]"),
        ("Unlike earlier designs, ___ needs no labelled data at all", "speaks of", "KX1"),
        ("In our hands ___ runs on a single old phone", "speaks of", "QZ2"),
    }
    assert all(name[fact.object] in world.passages[fact.passage].text[slice(*fact.span)] for fact in own)


@pytest.mark.parametrize(
    ("phrase", "name", "given"),
    [
        ("bone mineral density", "BMD", True),
        ("observed heterozygosity", "Ho", True),
        ("haemoglobin", "Hb", True),
        ("Generalized-ICP", "GICP", True),
        ("total silica", "SiTotal", True),
        ("inbreeding coefficient", "F", False),
        ("Neural machine translation in linear time", "ByteNet", False),
    ],
)
def test_initials_and_shared_words_give_a_label_away(phrase, name, given):
    assert gives_away(phrase, name, ["Other", "Else"]) is given


def test_a_heading_answers_to_its_bare_name_its_abbreviations_and_its_citations():
    assert {"Hip BMD", "BMD", "[3]", "[5]", "[6]"} < set(labels_in("Hip BMD (g/cm²) [3, 5-6]"))
    assert set(labels_in("[10, 20]")) == {"[10, 20]"}


def test_a_long_sentence_is_quoted_from_the_edges_of_its_clauses():
    filler = " ".join(["and so on"] * 9)
    text = f"We tried {filler}, but in our own hands KX1 needs no labelled data at all, {filler}."
    [world] = worlds_of(paper(study().exhibits, text))
    assert [node.name for node in world.nodes if node.type == "remark"] == [
        "… but in our own hands ___ needs no labelled data at all …"
    ]


def test_a_capital_ends_a_sentence_only_where_it_is_no_initial():
    text = "J. Theron went to basin C. The rest stayed."
    assert [text[slice(*span)] for span in sentences(text)] == ["J. Theron went to basin C.", "The rest stayed."]


def test_abbreviations_end_no_sentence():
    text = "Lin et al. (2012) saw it, e.g. In Fig. 2. It grew."
    assert [text[slice(*span)] for span in sentences(text)] == ["Lin et al. (2012) saw it, e.g. In Fig. 2.", "It grew."]


@pytest.mark.parametrize("number", ["2", "2-1", "S1", "A.1"])
def test_a_figure_is_cited_under_any_kind_of_number(number):
    assert cites_figure(f"It rose (Figure {number}).")


@pytest.mark.parametrize("sign", "\u2010\u2011\u2012\ufe63\uff0d")
def test_any_short_dash_is_a_minus_sign(sign):
    assert quantity(f"{sign}4").value == -4
