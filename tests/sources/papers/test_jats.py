import pytest

from hopweave.papers import BibliographyEntry
from hopweave.sources.papers.jats import document
from tests.sources.papers.reading import article, picture, read, rows_of

GRID = "<tr><td>Site</td><td>Count</td></tr><tr><td>North</td><td>4</td></tr>"


def read_body(body, **more):
    return read({"a.xml": article(body, **more)})


def wrap(rows, foot=""):
    return f'<table-wrap id="t1"><label>Table 1</label><table>{rows}</table>{foot}</table-wrap>'


def figure(id, link):
    return f'<fig id="{id}"><caption><p>A plot.</p></caption><graphic xlink:href="{link}"/></fig>'


def test_cells_keep_their_places_across_spans_under_a_stacked_header():
    [table] = read_body(
        wrap(
            '<thead><tr><th rowspan="2">Site</th><th colspan="2">Mass (g)</th></tr></thead>'
            "<tbody><tr><td>Dry</td><td>Wet</td></tr>"
            '<tr><td rowspan="2">North</td><td>1</td><td>2</td></tr><tr><td>3</td><td>4</td></tr></tbody>'
        )
    ).paper.exhibits
    assert rows_of(table) == [["Site", "Mass (g)", "<"], ["^", "Dry", "Wet"], ["North", "1", "2"], ["^", "3", "4"]]
    assert table.header_rows == 2


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("4.2<sup>a</sup>", "4.2|a"),
        ('4.2<xref ref-type="table-fn" rid="n"><sup>1</sup></xref>', "4.2|1"),
        ("4.2**", "4.2|**"),
        ("4.2<sup>a,b</sup>", "4.2|a|b"),
        ("10<sup>3</sup>", "10³"),
        ("cm<sup>2</sup>", "cm²"),
        ("A* search", "A* search"),
        ("CO<sub>2</sub>", "CO₂"),
    ],
)
def test_footnote_marks_are_told_from_exponents(markup, shown):
    foot = "<table-wrap-foot><fn><label>a</label><p>At night.</p></fn></table-wrap-foot>"
    [table] = read_body(wrap(GRID.replace("4", markup), foot)).paper.exhibits
    assert (rows_of(table)[1][1], table.notes) == (shown, ["a At night."])


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        ('<td colspan="wide">4</td>', "uncertain table"),
        ('<td colspan="999999999">4</td>', "table too large"),
        ('<td><inline-graphic xlink:href="x.png"/></td>', "unreadable cell"),
    ],
)
def test_a_table_that_cannot_be_read_costs_only_itself(cell, reason):
    reading = read_body("<p>It rained.</p>" + wrap(GRID.replace("<td>4</td>", cell)))
    assert (reading.losses, reading.texts, reading.paper.exhibits) == ([("table", reason)], ["It rained."], [])


def test_a_missing_or_corrupt_figure_costs_only_that_figure():
    body = figure("f1", "one.tif") + figure("f2", "two") + figure("f3", "three")
    reading = read({"a.xml": article(body), "one.png": picture(), "three.png": picture()[:50]})
    assert [(shown.id, shown.width, shown.height) for shown in reading.paper.exhibits] == [("f1", 40, 30)]
    assert [(lost.id, lost.reason) for lost in reading.skipped] == [
        ("10.1234/made-up#f2", "missing picture"),
        ("10.1234/made-up#f3", "corrupt picture"),
    ]


def test_a_paragraph_is_plain_text_and_knows_its_section_and_tables():
    math = '<math xmlns="http://www.w3.org/1998/Math/MathML"><msup><mi>x</mi><mn>2</mn></msup></math>'
    body = (
        f"<sec><title>Results</title><p>The <italic>mean</italic> of {math} was &plusmn;3 "
        f'(<xref rid="t1">below</xref>). This <inline-graphic/> has a hole. It rained.{wrap(GRID)}</p></sec>'
    )
    [paragraph] = read_body(body).paper.paragraphs
    assert paragraph.text == "The mean of x² was ±3 (below). It rained."
    assert (paragraph.section, paragraph.about) == ("Results", ["t1"])


def test_a_raised_citation_is_no_exponent_and_has_its_reference():
    back = '<ref-list><ref id="r"><year>2001</year><article-title>On rain</article-title></ref></ref-list>'
    reading = read_body('<p>It rained<sup><xref ref-type="bibr" rid="r">2</xref></sup>.</p>', back=back)
    assert reading.texts == ["It rained [2]."]
    assert reading.paper.references == [BibliographyEntry(mark="[2]", year="2001", title="On rain")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_encoding_makes_no_difference(encoding):
    assert read({"a.xml": article("<p>The café shut.</p>").encode(encoding)}).texts == ["The café shut."]


@pytest.mark.parametrize("length", [0, -30])
def test_a_cut_off_article_costs_only_itself(length):
    reading = read({"a.xml": article("<p>It rained.</p>")[:length], "b.xml": article("<p>It snowed.</p>")})
    assert (reading.losses, reading.texts) == ([("paper", "broken paper")], ["It snowed."])


@pytest.mark.parametrize("name", ["leak", "léak", "a:leak"])
def test_an_entity_cannot_read_a_file(tmp_path, name):
    (secret := tmp_path / "secret.txt").write_text("swordfish")
    doctype = f'<!DOCTYPE article [<!ENTITY {name} SYSTEM "{secret.as_uri()}">]>'
    reading = read_body(f"<p>It rained. The word is &{name};.</p>", doctype=doctype)
    assert "swordfish" not in repr(reading)
    assert reading.losses == [("paper", "broken paper")] or reading.texts == ["It rained."]


def test_a_dtd_is_not_loaded(tmp_path):
    (dtd := tmp_path / "outside.dtd").write_text("This would be an error if it were parsed.")
    doctype = f'<!DOCTYPE article SYSTEM "{dtd.as_uri()}" [<!ENTITY % more SYSTEM "{dtd.as_uri()}"> %more;]>'
    assert read_body("<p>It rained.</p>", doctype=doctype).texts == ["It rained."]


def test_nested_entities_are_not_expanded():
    entities = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    assert read_body("<p>It rained. So &e9;.</p>", doctype=f"<!DOCTYPE article [{entities}]>").texts == ["It rained."]


def test_a_graphic_cannot_name_a_file_outside_the_source(tmp_path):
    (outside := tmp_path / "outside.png").write_bytes(picture())
    assert read_body(figure("f1", outside)).losses == [("figure", "missing picture")]


def test_markup_has_limits_on_size_and_depth(monkeypatch):
    assert read_body("<sec>" * 5000 + "</sec>" * 5000).losses == [("paper", "broken paper")]
    monkeypatch.setattr(document, "MAX_MARKUP_BYTES", 1000)
    assert read_body("<p>It rained.</p>" * 100).losses == [("paper", "file too large")]


def math(inside):
    return f'<math xmlns="http://www.w3.org/1998/Math/MathML">{inside}</math>'


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("<strike>6.1</strike> 7.5", "7.5"),
        ('<styled-content style="display: none">1</styled-content>7.5', "7.5"),
        ('<styled-content style="visibility:hidden">1</styled-content>7.5', "7.5"),
        ('<styled-content style="color:#FFF"><bold>1</bold></styled-content>7.5', "7.5"),
        ('<styled-content style="text-decoration:line-through">1</styled-content>7.5', "7.5"),
        ('<styled-content style="color:white;background:navy">7.5</styled-content>', "7.5"),
        ("7.5<index-term><term>mass</term></index-term>", "7.5"),
        (math("<mphantom><mn>1</mn></mphantom><mn>7.5</mn>"), "7.5"),
        (math('<mn mathcolor="white">1</mn><mn>7.5</mn>'), "7.5"),
        (math('<menclose notation="horizontalstrike"><mn>1</mn></menclose><mn>7.5</mn>'), "7.5"),
        ("<alternatives><textual-form>7.5</textual-form><textual-form>7,5</textual-form></alternatives>", "7.5"),
        ("<alternatives><inline-graphic/><textual-form>7.5</textual-form></alternatives>", "7.5"),
        (f"<inline-formula>&minus;{math('<mn>4</mn>')}<tex-math>4</tex-math></inline-formula>", "\u22124"),
        ("12<break/>34", "12 34"),
        ("10\u2013<break/>20", "10\u201320"),
    ],
)
def test_a_cell_is_what_a_reader_sees(markup, shown):
    [table] = read_body(wrap(GRID.replace("4", markup))).paper.exhibits
    assert rows_of(table)[1] == ["North", shown]


@pytest.mark.parametrize(
    "rows",
    [
        GRID + '<tr style="display:none"><td>South</td><td>5</td></tr>',
        GRID.replace("<td>4", '<td style="display:none">0004</td><td>4'),
        GRID.replace("</td><td>", '</td><td style="display:none">old</td><td>'),
        '<col/><col style="visibility:collapse"/>' + GRID.replace("</td><td>", "</td><td>old</td><td>"),
        GRID.replace("<tr>", '<tr style="background-color:#036;color:white">', 1),
    ],
)
def test_hidden_rows_cells_and_columns_are_left_out(rows):
    assert rows_of(read_body(wrap(rows)).paper.exhibits[0]) == [["Site", "Count"], ["North", "4"]]


def test_a_hidden_paragraph_or_table_is_left_out():
    body = f'<p>It <strike>hailed. It</strike> rained.</p><sec style="display:none"><p>No.</p>{wrap(GRID)}</sec>'
    reading = read_body(body)
    assert (reading.texts, reading.paper.exhibits, reading.skipped) == (["It rained."], [], [])


@pytest.mark.parametrize(("parts", "value"), [("71|.5", "71.5"), ("71.|5", "71.5"), ("71|±|5", "71 ± 5")])
def test_a_value_that_is_split_under_one_heading_is_joined(parts, value):
    rows = GRID.replace("<td>Count", f'<td colspan="{parts.count("|") + 1}">Count')
    [table] = read_body(wrap(rows.replace("4", parts.replace("|", "</td><td>")))).paper.exhibits
    assert rows_of(table) == [["Site", "Count"], ["North", value]]


def test_a_sign_that_is_only_a_glyph_costs_its_table():
    assert read_body(wrap(GRID.replace("4", "<private-char/>4"))).losses == [("table", "unreadable cell")]
