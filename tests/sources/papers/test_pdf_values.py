import pytest

from tests.sources.papers.pdf_pages import BUFF, GREY, RED, REJECTED, body_of, frame, read_pages, row_at, table
from tests.sources.papers.reading import rule_at, text_at

MINUS = "\u2212"
WIDTHS = {"H": 7.22, "i": 2.22, "l": 2.22, "1": 5.56, ".": 2.78, "0": 5.56}
HILL = ["Hill", "11.00", "1.1"]


def glyphs_at(x, y, text, offsets):
    drawing = ""
    for character in text:
        drawing += "".join(text_at(x + across, y + down, character) for across, down in offsets)
        x += WIDTHS[character]
    return drawing


@pytest.mark.parametrize(
    "offsets",
    [
        [(0, 0)],
        [(0, 0), (0, 0)],
        [(0, 0), (0.3, 0)],
        [(0, 0), (-0.5, 0.5)],
        [(0, 0), (1.5, 0)],
        [(-0.25, 0), (0.25, 0), (0, -0.4)],
        [(0, 0), (0.3, 0), (0.6, 0), (0.9, 0)],
    ],
    ids=str,
)
@pytest.mark.parametrize("unit", ["glyph", "word", "row"])
def test_text_that_is_printed_several_times_is_read_once(offsets, unit):
    cells = list(zip((75, 220, 340), HILL, strict=True))
    drawing = {
        "glyph": [glyphs_at(x, 250, text, offsets) for x, text in cells],
        "word": [text_at(x + across, 250 + down, text) for x, text in cells for across, down in offsets],
        "row": [text_at(x + across, 250 + down, text) for across, down in offsets for x, text in cells],
    }[unit]
    assert body_of(read_pages(table([[], GREY]) + "".join(drawing))) == [HILL, GREY]


def test_tightly_set_double_letters_stay():
    assert body_of(read_pages("-0.5 Tc\n" + table([HILL, GREY]))) == [HILL, GREY]


def test_one_value_printed_over_another_is_rejected():
    assert read_pages(table([RED, GREY]) + text_at(221, 250, "38.2")).losses == REJECTED


def picture_at(matrix, height, pixels):
    return f"q {matrix} cm BI /W 1 /H {height} /CS /G /BPC 8 /F /AHx ID {pixels}> EI Q\n"


BAR, STEM = "213.5 545.5 m 219 545.5 l S\n", "216.25 543 m 216.25 548 l S\n"


@pytest.mark.parametrize(
    ("drawing", "value"),
    [
        (BAR, f"{MINUS}71.5"),
        ("216.5 544.6 2.4 0.7 re f\n", f"{MINUS}71.5"),
        ("209 544.6 6 0.5 re f\n", f"{MINUS}71.5"),
        ("214 545 m 219 545 l 219 545.6 l 214 545.6 l f\n", f"{MINUS}71.5"),
        (BAR + BAR, f"{MINUS}71.5"),
        (picture_at("5 0 0 0.6 214 544.7", 1, "00"), f"{MINUS}71.5"),
        (picture_at("5 0 0 7 214 541.5", 7, "ffffff00ffffff"), f"{MINUS}71.5"),
        (BAR + STEM, "+71.5"),
        (BAR + STEM + "213.5 542 m 219 542 l S\n", "±71.5"),
        (f"q 1 G {BAR} Q\n", "71.5"),
        (rule_at(251.5, 213, 240), "71.5"),
        (rule_at(247, 120, 218), "71.5"),
        ("".join(rule_at(247, x, x + 3) for x in range(120, 218, 5)), "71.5"),
        ("".join(f"{x} 542 1 1 re f\n" for x in range(120, 220, 3)), "71.5"),
        ("218 540 m 218 550 l S\n", "71.5"),
    ],
    ids=[
        *("line", "hyphen", "spaced", "outline", "twice", "picture", "picture with margin", "plus", "plus or minus"),
        *("white line", "underline", "leader", "dashed leader", "dotted leader", "column rule"),
    ],
)
def test_a_drawn_sign_is_read_and_a_ruling_is_not(drawing, value):
    assert body_of(read_pages(table([RED, GREY]) + "0.5 w\n" + drawing))[0] == ["Red", value, "3.1"]


@pytest.mark.parametrize(
    ("drawing", "value"),
    [
        (text_at(220, 250, "71") + "232 542 1.1 1.1 re f\n" + text_at(234, 250, "5"), "71.5"),
        (text_at(223, 250, "45") + "221 542 1.1 1.1 re f\n", ".45"),
        (text_at(220, 250, "10") + rule_at(244, 231.5, 235) + text_at(235.5, 246, "3", 7), "10⁻³"),
        (text_at(220, 250, "\\(") + rule_at(247, 224, 228) + text_at(229, 250, "3\\)"), f"({MINUS}3)"),
        (rule_at(247, 222, 232), MINUS),
        (text_at(220, 250, "12") + text_at(232.8, 250, "345"), "12 345"),
        (text_at(220, 250, "d") + rule_at(249.8, 226.2, 229.2) + text_at(229.2, 250, "model"), "d_model"),
    ],
    ids=["point", "leading point", "exponent", "in brackets", "no value", "thin space", "underscore"],
)
def test_a_value_in_pieces_is_read_whole(drawing, value):
    assert body_of(read_pages(table([["Red", "", "3.1"], GREY]) + drawing))[0] == ["Red", value, "3.1"]


def test_a_drawn_minus_is_read_in_a_sentence():
    line = text_at(70, 400, "The clay was kept in a cold room at") + rule_at(397, 230, 235) + text_at(236, 400, "20 C.")
    assert read_pages(line).texts[1:] == [f"The clay was kept in a cold room at {MINUS}20 C."]


@pytest.mark.parametrize(
    "drawing",
    [text_at(220, 250, "71.5") + "213 548 m 219 548 l 216 542 l f\n", "222 542 m 228 549 l 232 542 l f\n"],
    ids=["before a number", "alone"],
)
def test_an_unknown_drawing_costs_its_column(drawing):
    assert read_pages(table([["Red", "", "3.1"], GREY]) + drawing).losses == [("column", "unreadable cell")]


def read_minus_named(code):
    names = f"1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfchar <96> <{code}> endbfchar"
    stream = f"<< /Length {len(names)} >>\nstream\n{names}\nendstream"
    font = "/F2 << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding /ToUnicode 4 0 R >>"
    value = text_at(220, 250, "\\22671.5").replace("F1", "F2")
    return read_pages(table([["Red", "", "3.1"], GREY]) + value, extra=[stream], fonts=font)


@pytest.mark.parametrize("code", ["0000", "0001", "0020", "0096", "F02D", "FFFD"])
def test_a_minus_that_its_font_misnames_costs_its_column(code):
    assert read_minus_named(code).losses == [("column", "unreadable cell")]


def test_a_minus_from_a_maths_font_with_a_deep_descent_stays_with_its_number():
    metrics = "/FirstChar 150 /Widths [556] /FontDescriptor << /FontName /ArialMT /Flags 32 /Descent -960 >>"
    font = f"<< /Type /Font /Subtype /TrueType /BaseFont /Maths /Encoding /WinAnsiEncoding {metrics} >>"
    minus = text_at(214.4, 250, "\\226").replace("F1", "F2")
    reading = read_pages(minus + table([RED, GREY]), fonts=f"/F2 {font}")
    assert body_of(reading)[0] == ["Red", "\u201371.5", "3.1"]


def test_a_soft_hyphen_that_is_printed_is_a_minus():
    assert body_of(read_minus_named("00AD"))[0] == ["Red", "-71.5", "3.1"]


@pytest.mark.parametrize("gap", [2, 12])
@pytest.mark.parametrize(
    ("cells", "value"),
    [
        (["71", ".5"], "71.5"),
        (["71.", "5"], "71.5"),
        (["71", ".", "5"], "71.5"),
        (["71", ",5"], "71,5"),
        (["71", "± 5"], "71 ± 5"),
    ],
    ids=str,
)
def test_a_column_that_is_split_at_the_point_is_one(cells, value, gap):
    places, x = [75], 215
    for text in cells:
        places.append(x)
        x += sum(2.78 if character in "., " else 5.56 for character in text) + gap
    body = "".join(row_at(y, [label, *cells, "3.1"], [*places, 340]) for y, label in ((250, "Red"), (266, "Grey")))
    assert body_of(read_pages(frame(274) + body)) == [["Red", value, "3.1"], ["Grey", value, "3.1"]]


def test_numbers_under_headings_of_their_own_stay_apart():
    rows = [["Red", "12", ".45"], ["Grey", "30", ".02"]]
    assert body_of(read_pages(table(rows, head=["Clay", "n", "p"], columns=(75, 220, 243)))) == rows


def test_a_table_with_text_on_its_side_is_rejected():
    label = "BT /F1 8 Tf 0 1 -1 0 150 512 Tm (Fired) Tj ET\n"
    assert read_pages(table([RED, GREY, BUFF]) + label).losses == REJECTED
