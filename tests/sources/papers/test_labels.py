import pytest

from hopweave.sources.papers.labels import key_of, mentions, split_label


@pytest.mark.parametrize(
    "number",
    ["2", "2-1", "2\u20131", "2\u201110", "2.1", "2.1.3", "S1", "A.1", "A-1", "ES-2", "B2-3", "IV", "II-3", "1a"],
)
def test_a_caption_gives_up_its_whole_label(number):
    assert split_label(f"Table {number}. Yield of each clay.") == (f"Table {number}", "Yield of each clay.")


@pytest.mark.parametrize(
    ("caption", "rest"),
    [
        ("Table 1-5-year survival", "5-year survival"),
        ("Table 1-2019 results", "2019 results"),
        ("Table 1 - 20 kilns", "20 kilns"),
        ("Table 1. 20 kilns", "20 kilns"),
        ("Table 1: -5 degrees", "-5 degrees"),
    ],
)
def test_a_number_that_starts_the_caption_stays_in_it(caption, rest):
    assert split_label(caption) == ("Table 1", rest)


@pytest.mark.parametrize(
    ("text", "labels", "meant"),
    [
        ("See Table 2-1.", "2-1 2-2", "2-1"),
        ("See Table 2\u20133.", "2-1 2-3", "2-3"),
        ("See Table 2-3.", "", "2-3"),
        ("See Tables 2-1 and 2-3.", "2-1 2-2 2-3", "2-1 2-3"),
        ("See Tables 2-1 to 2-3.", "2-1 2-2 2-3", "2-1 2-2 2-3"),
        ("See Tables 2.1\u20132.3.", "2.1 2.2 2.3", "2.1 2.2 2.3"),
        ("See Tables S1-S3, and A.1.", "", "S1 S2 S3 A.1"),
        ("See Tables 2-4.", "1 2 3 4", "2 3 4"),
        ("See Table 2-4.", "1 2 3 4", "2 3 4"),
        ("See Tables I and III.", "I II III", "I III"),
        ("See Table 1b and Table 2a.", "1a 1b 2", "1B 2"),
        ("See Supplementary Table 1.", "1", ""),
    ],
)
def test_a_mention_is_read_by_the_numbers_that_the_paper_has(text, labels, meant):
    known = {key_of(f"Table {number}") for number in labels.split()}
    assert mentions(text, known) == [(True, number) for number in meant.split()]
