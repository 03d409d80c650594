import pytest

from tests.sources.papers.pdf_pages import BUFF, GREY, LINES, body_of, read_pages, table
from tests.sources.papers.reading import rule_at, text_at

DIGIT = 3.9
"""The width of a digit of 7 points."""


def fraction(x, y, above, below, rise=2.5):
    """As TeX sets one in a line of 10 points."""
    width = DIGIT * max(len(above), len(below))
    terms = ((above, y - rise - 1.5), (below, y - rise + 6))
    drawn = (text_at(x + (width - DIGIT * len(text)) / 2, level, text, 7) for text, level in terms)
    return "0.4 w " + rule_at(y - rise, x, x + width).join(drawn)


def sentence(start, drawing, x):
    return read_pages(text_at(70, 144, start) + drawing + text_at(x, 144, "of the clay was lost. It rained.")).texts


@pytest.mark.parametrize(
    ("start", "x", "above", "below", "read"),
    [("So", 86, "1", "2", "So 1/2"), ("So", 86, "3", "16", "So 3/16"), ("So 2", 91.5, "3", "4", "So 2 3/4")],
)
def test_a_stacked_fraction_is_whole(start, x, above, below, read):
    texts = sentence(start, fraction(x, 144, above, below), x + DIGIT * len(below) + 4)
    assert " ".join(texts) == " ".join([*LINES, f"{read} of the clay was lost. It rained."])


def test_a_fraction_in_an_exponent_costs_its_sentence():
    assert " ".join(sentence("So 2", fraction(91.5, 144, "1", "2", rise=5.5), 99)) == " ".join([*LINES, "It rained."])


def test_a_cell_may_be_a_fraction():
    drawing = table([["Red", "", "3.1"], GREY, BUFF]) + fraction(220, 250, "1", "2")
    assert body_of(read_pages(drawing))[0] == ["Red", "1/2", "3.1"]


def test_an_underlined_value_makes_no_fraction_with_the_one_under_it():
    drawing = table([["Red", "", "3.1"], ["Grey", "", "4.7"], BUFF])
    drawing += text_at(220, 250, "71") + rule_at(252, 220, 231) + text_at(220, 266, "64")
    assert [row[1] for row in body_of(read_pages(drawing))] == ["71", "64", "58.0"]


@pytest.mark.parametrize(("degree", "read"), [("", ["So √12 of the clay was lost."]), ("3", [])])
def test_a_root_is_whole_or_costs_its_sentence(degree, read):
    root = text_at(86, 139, degree, 5) + "BT /F2 10 Tf 86 647 Td (\\326) Tj ET\n" + rule_at(135.5, 91.5, 102.6)
    page = text_at(70, 144, "So") + root + text_at(91.5, 144, "12") + text_at(106, 144, "of the clay was lost.")
    symbol = "/F2 << /Type /Font /Subtype /Type1 /BaseFont /Symbol /Encoding << /Differences [214 /radical] >> >>"
    assert " ".join(read_pages(page, fonts=symbol).texts) == " ".join([*LINES, *read])
