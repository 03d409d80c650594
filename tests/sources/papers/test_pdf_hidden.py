from io import BytesIO

import pytest
from PIL import Image

from tests.sources.papers.pdf_pages import BUFF, GREY, LINES, PROSE, RED, REJECTED, body_of, read_pages, row_at, table
from tests.sources.papers.reading import pdf, read, rule_at, text_at

TINT = "<< /FunctionType 2 /Domain [0 1] /C0 [1 1 1] /C1 [0 0 0] /N 1 >>"
OPTIONS = {
    "extra": ["<< /Type /OCG /Name (Draft) >>", "<< /Type /OCG /Name (Final) >>"],
    "catalog": "/OCProperties << /OCGs [4 0 R 5 0 R] /D << /OFF [4 0 R] >> >>",
    "resources": "/Properties << /Off 4 0 R /On 5 0 R >> /ExtGState << /Clear << /ca 0 >> /Half << /ca 0.5 >> >> "
    f"/ColorSpace << /Spot [/Separation /Ink /DeviceRGB {TINT}] /Index [/Indexed /DeviceRGB 1 <000000ffffff>] >>",
}
# In each, {text} is drawn within {area}.
HIDINGS = {
    "white": "1 g {text}",
    "white RGB": "1 1 1 rg {text}",
    "white CMYK": "0 0 0 0 k {text}",
    "no spot colour": "/Spot cs 0 scn {text}",
    "indexed white": "/Index cs 1 scn {text}",
    "nearly white": "0.98 g {text}",
    "background colour": "0.2 0.4 0.8 rg {area} re f {text}",
    "render mode": "3 Tr {text} 0 Tr",
    "no opacity": "/Clear gs {text}",
    "covered": "{text} 1 g {area} re f",
    "redacted": "{text} {area} re f",
    "under a picture": "{text} 612 0 0 14 0 {bottom} cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID ff> EI\n",
    "clipped": "0 0 9 9 re W n {text}",
    "layer": "/OC /Off BDC {text} EMC",
}
SHOWINGS = {
    "white on dark": "0.1 g {area} re f 1 g {text}",
    "pale": "0.85 g {text}",
    "yellow": "1 1 0 rg {text}",
    "red on green": "0 0.5 0 rg {area} re f 1 0 0 rg {text}",
    "outlined": "1 g 1 Tr {text} 0 Tr",
    "highlighted": "{text} /Half gs 1 1 0 rg {area} re f",
    "layer": "/OC /On BDC {text} EMC",
}
SENTENCE = "The blue clay from the quarry was the best of them all."


def each(cases):
    return pytest.mark.parametrize("style", cases.values(), ids=cases)


def styled(style, text, baseline, left=70, width=310):
    bottom = 792 - baseline - 4
    return f"q {style.format(text=text, area=f'{left} {bottom} {width} 14', bottom=bottom)} Q\n"


@each(HIDINGS)
def test_a_hidden_sentence_and_a_hidden_row_are_left_out(style):
    hidden = styled(style, text_at(70, 400, SENTENCE), 400) + styled(style, row_at(266, ["Blue", "99.9", "0.1"]), 266)
    reading = read_pages(table([RED, [], GREY]) + hidden, **OPTIONS)
    assert (reading.texts, body_of(reading)) == ([" ".join(LINES)], [RED, GREY])


@each(HIDINGS)
def test_a_hidden_value_under_a_visible_one_is_left_out(style):
    hidden = styled(style, text_at(220, 250, "79.9"), 250, 215, 40)
    cleared = "q 1 g 215 538 40 14 re f Q\n" * (style == HIDINGS["redacted"])
    assert body_of(read_pages(hidden + cleared + table([RED, GREY]), **OPTIONS)) == [RED, GREY]


@each(SHOWINGS)
def test_unusual_but_visible_text_is_read(style):
    shown = styled(style, text_at(70, 400, SENTENCE), 400) + styled(style, row_at(266, BUFF), 266)
    reading = read_pages(table([RED, [], GREY]) + shown, **OPTIONS)
    assert (reading.texts[1:], body_of(reading)) == ([SENTENCE], [RED, BUFF, GREY])


def test_white_padding_and_microscopic_digits_are_no_part_of_a_value():
    padded = "BT /F1 10 Tf 214.4 542 Td 1 g (1) Tj 0 g (71.5) Tj /F1 1 Tf (99) Tj ET\n"
    assert body_of(read_pages(table([["Red", "", "3.1"], GREY]) + padded)) == [RED, GREY]


def test_hidden_words_leave_the_rest_of_their_sentence():
    line = "BT /F1 10 Tf 70 392 Td (The blue clay ) Tj 1 g (never in any way ) Tj 0 g (was the best of them.) Tj ET\n"
    assert read_pages(line).texts[1:] == ["The blue clay was the best of them."]


def test_a_sentence_with_a_covered_word_is_left_out():
    line = (
        text_at(70, 400, "The blue clay was not the best. The red clay was the worst of them.") + "151 389 16 12 re f\n"
    )
    assert read_pages(line).texts[1:] == ["The red clay was the worst of them."]


def test_a_value_that_is_cut_off_by_its_cell_is_not_published():
    clipped = f"q 215 538 16 14 re W n {text_at(220, 250, '71555')} Q\n"
    reading = read_pages(table([["Red", "", "3.1"], GREY]) + clipped)
    assert reading.losses == [("column", "unreadable cell")]


@pytest.mark.parametrize(("x", "y"), [(700, 400), (-400, 400), (70, 900), (70, -50), (70, 700)])
def test_text_off_the_page_or_its_crop_box_is_left_out(x, y):
    reading = read_pages(table([RED, GREY]) + text_at(x, y, SENTENCE), entries="/CropBox [30 200 500 750]")
    assert (reading.texts, body_of(reading)) == ([" ".join(LINES)], [RED, GREY])


@pytest.mark.parametrize(
    ("turn", "matrix"),
    [(0, "1 0 0 1 0 0"), (90, "0 1 -1 0 792 0"), (180, "-1 0 0 -1 612 792"), (270, "0 -1 1 0 -180 792")],
)
def test_a_turned_and_cropped_page_is_read_and_cut_where_it_is_shown(turn, matrix):
    figure = "q 1 0 0 rg 70 350 200 100 re f Q\n" + text_at(70, 460, "Figure 1. A red box.")
    page = f"{matrix} cm\n{PROSE}{table([RED, GREY])}{figure}"
    reading = read({"clay.pdf": pdf(page, entries=f"/Rotate {turn} /CropBox [10 20 580 750]")})
    found, drawn = reading.paper.exhibits
    assert [cell.text for cell in found.cells[3:]] == RED + GREY
    image = Image.open(BytesIO(reading.pictures[drawn.picture])).convert("RGB")
    assert image.resize((1, 1)).getpixel((0, 0)) == pytest.approx((255, 0, 0), abs=15)


def test_hidden_text_in_a_form_is_left_out():
    drawing = f"1 g {text_at(220, 250, '99.9')}"
    form = f"<< /Subtype /Form /BBox [0 0 612 792] /Length {len(drawing)} >>\nstream\n{drawing}\nendstream"
    reading = read_pages("/X Do\n" + table([RED, GREY]), extra=[form], resources="/XObject << /X 4 0 R >>")
    assert body_of(reading) == [RED, GREY]


def test_a_hidden_doi_or_licence_is_not_the_papers():
    paper = read_pages(f"1 g {text_at(70, 400, 'doi:10.1234/other CC BY 4.0')}").paper
    assert (paper.id.startswith("clay"), paper.licence) == (True, None)


@pytest.mark.parametrize("setting", ["3 Tr", "0 1 -1 0 792 0 cm"], ids=["invisible", "on its side"])
def test_a_pdf_with_no_readable_text_is_rejected(setting):
    assert read({"clay.pdf": pdf(f"{setting}\n{PROSE}")}).losses == [("paper", "scanned paper")]


def test_a_watermark_is_no_part_of_a_table():
    watermark = "q 0.8 g BT /F1 40 Tf 0.8 0.6 -0.6 0.8 150 490 Tm (DRAFT) Tj ET Q\n"
    assert body_of(read_pages(watermark + table([RED, GREY]))) == [RED, GREY]


STRIKE_OUT = "/Annots [<< /Subtype /StrikeOut /Rect [220 539 240 551] /QuadPoints [220 551 240 551 220 539 240 539] >>]"


@pytest.mark.parametrize(
    ("drawing", "entries"),
    [
        (rule_at(247, 220, 239.5), ""),
        ("220 544.5 19.5 0.6 re f\n", ""),
        (rule_at(246, 220, 239.5) + rule_at(248, 220, 239.5), ""),
        ("220 541 m 239.5 550 l S\n", ""),
        ("", STRIKE_OUT),
    ],
    ids=["line", "rectangle", "double", "slanting", "annotation"],
)
def test_a_struck_value_gives_way_to_the_one_beside_it(drawing, entries):
    reading = read_pages(table([["Red", "99.9 71.5", "3.1"], GREY, BUFF]) + drawing, entries=entries)
    assert body_of(reading) == [RED, GREY, BUFF]


def test_struck_words_and_rows_are_left_out_and_underlined_ones_are_not():
    line = (
        text_at(70, 400, "The blue clay was not the best of them.") + rule_at(397, 152, 166.5) + rule_at(401.5, 70, 130)
    )
    reading = read_pages(table([RED, BUFF, GREY]) + rule_at(263, 75, 354) + rule_at(251.5, 220, 240) + line)
    assert (reading.texts[1:], body_of(reading)) == (["The blue clay was the best of them."], [RED, GREY])


def test_a_rule_through_a_row_leaves_the_table_in_doubt():
    assert read_pages(table([RED, BUFF, GREY]) + rule_at(263, 70, 380)).losses == REJECTED
