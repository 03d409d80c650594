import pytest

from tests.sources.papers.pdf_pages import (
    BUFF,
    GREY,
    PROSE,
    RED,
    REJECTED,
    body_of,
    frame,
    read_pages,
    row_at,
    table,
)
from tests.sources.papers.reading import rule_at, text_at

LABELS = {
    "small letter": ["Grey clay from", "river banks"],
    "preposition": ["Clay from the", "Upper Thames"],
    "three lines": ["Grey clay from", "the banks of the", "river Thames"],
    "four lines": ["Grey clay that", "was dug from", "the banks of the", "river Thames"],
    "capitals": ["Northern Rocky", "Mountains"],
}


def wrapped(rows, share, gap, is_ruled=False):
    """Each row is its cells' lines, which are 11 points apart. `share` aligns them: 0 at the top, 1 at the bottom."""
    drawing, y = "", 250
    for row in rows:
        cells = [[cell] if isinstance(cell, str) else cell for cell in row]
        height = 11 * (max(map(len, cells)) - 1)
        for x, lines in zip((75, 220, 340), cells, strict=True):
            top = y + share * (height - 11 * (len(lines) - 1))
            drawing += "".join(text_at(x, top + 11 * number, line) for number, line in enumerate(lines))
        y += height + gap
        drawing += rule_at(y - gap + 4, 70, 380) * is_ruled
    return drawing + frame(None if is_ruled else y - gap + 8)


def joined(rows):
    return [[cell if isinstance(cell, str) else " ".join(cell) for cell in row] for row in rows]


@pytest.mark.parametrize("is_ruled", [False, True])
@pytest.mark.parametrize("share", [0, 0.5, 1])
@pytest.mark.parametrize("label", LABELS.values(), ids=LABELS)
def test_a_wrapped_label_is_one_row(label, share, is_ruled):
    rows = [[label, "9.1", "1.9"], RED, GREY, [label, "9.2", "2.9"], [label, "9.3", "3.9"], BUFF, [label, "9.4", "4"]]
    assert body_of(read_pages(wrapped(rows, share, 15, is_ruled))) == joined(rows)


@pytest.mark.parametrize("share", [0, 0.5, 1])
@pytest.mark.parametrize("label", list(LABELS.values())[:4], ids=list(LABELS)[:4])
def test_wording_shows_a_wrap_where_all_lines_are_as_far_apart(label, share):
    rows = [RED, [label, "9.2", "2.9"], GREY, BUFF]
    assert body_of(read_pages(wrapped(rows, share, 11))) == joined(rows)


@pytest.mark.parametrize("share", [0, 0.5, 1])
@pytest.mark.parametrize("gap", [11, 15])
@pytest.mark.parametrize(
    "row",
    [
        ["Blue", ["9.2", "(0.4)"], ["2.9", "(0.1)"]],
        ["Blue", ["9.2 ±", "0.4"], "2.9"],
        ["Blue", "9.2", ["Lost in", "the kiln"]],
        [["Blue clay from", "the quarry"], ["9.2", "(0.4)"], "2.9"],
    ],
    ids=["brackets", "spread", "words", "with its label"],
)
def test_a_wrapped_value_is_one_cell(row, gap, share):
    rows = [RED, row, GREY, BUFF]
    assert body_of(read_pages(wrapped(rows, share, gap))) == joined(rows)


@pytest.mark.parametrize("share", [0, 0.5, 1])
def test_a_table_of_words_may_wrap_in_every_column(share):
    rows = [["Red", "High", "Low"], [["Grey clay from", "the river"], ["Low in the", "first firing"], "High"]]
    rows += [["Buff", ["High in a", "hot kiln"], "Low"], ["Pink", "Low", "Low"]]
    assert body_of(read_pages(wrapped(rows, share, 14))) == joined(rows)


@pytest.mark.parametrize("share", [0, 1])
def test_a_full_line_wraps_the_way_that_the_other_labels_do(share):
    rows = [[["Clay from the", "river"], "9.1", "1.9"], [["Northern Rocky", "Mountain Clay"], "9.2", "2.9"], RED, GREY]
    assert body_of(read_pages(wrapped(rows, share, 11))) == joined(rows)


def test_a_line_that_could_belong_to_either_row_is_not_guessed():
    rows = [["Lower Rhine Plain", "9.1", "1.9"], [["Northern Rocky", "Mountains"], "9.2", "2.9"], RED, GREY]
    assert read_pages(wrapped(rows, 1, 11)).losses == REJECTED


@pytest.mark.parametrize("indent", ["", "   "])
def test_the_headings_of_sections_stay_rows(indent):
    rows = [["Fired in the kiln", "", ""], RED, ["Grey river clay", "6", "4"], ["Dried in the sun", "", ""], BUFF, GREY]
    shown = [[indent * bool(row[1]) + row[0], *row[1:]] for row in rows]
    assert body_of(read_pages(wrapped(shown, 0, 12))) == rows


def test_labels_in_small_letters_stay_rows():
    rows = [
        ["Colour", "", ""],
        ["red", "1", "2"],
        ["grey", "3", "4"],
        ["Place", "", ""],
        ["bank", "5", "6"],
        ["pit", "7", "8"],
    ]
    assert body_of(read_pages(wrapped(rows, 0, 12))) == rows


def test_the_wide_spaces_of_a_justified_label_make_no_columns():
    spread = row_at(266, ["Grey", "clay", "from"], (75, 108, 138)) + row_at(266, ["", "9.1", "1.9"])
    drawing = table([RED, [], ["the river bank"], BUFF]) + spread
    assert body_of(read_pages(drawing)) == [RED, ["Grey clay from the river bank", "9.1", "1.9"], BUFF]


def test_a_group_label_may_be_wrapped_down_its_rows():
    rows = [["Red clay", "Gas", "1"], ["from a pit", "Wood", "2"], ["", "Oil", "3"], ["Grey", "Gas", "4"]]
    assert [row[0] for row in body_of(read_pages(table(rows)))] == ["Red clay from a pit", "", "", "Grey"]


def test_a_label_that_is_drawn_in_one_go_with_its_first_row_spans_both():
    columns = (75, 105, 160)
    rows = text_at(75, 256, "Red") + row_at(250, ["", "Gas", "1"], columns) + row_at(262, ["", "Oil", "2"], columns)
    assert body_of(read_pages(frame(270, columns=columns) + rows)) == [["Red", "Gas", "1"], ["^", "Oil", "2"]]


def test_a_top_rule_on_the_baseline_of_the_caption_does_not_cost_the_header():
    rules = rule_at(222, 70, 380) + rule_at(238, 70, 380) + rule_at(274, 70, 380)
    rows = row_at(233, ["Clay", "Yield", "Loss"]) + row_at(250, RED) + row_at(266, GREY)
    assert body_of(read_pages(text_at(70, 221.6, "Table 1: Yields") + rules + rows)) == [RED, GREY]


def groups(label, size, is_ruled, shortfall=0):
    """Two groups of rows, each with the lines of a label centred beside all of its rows but the last `shortfall`."""
    drawing, kilns = "", ["Gas", "Wood", "Coal", "Oil"][:size]
    for top in (250, 250 + 16 * size):
        drawing += "".join(row_at(top + 16 * number, ["", kiln, "3.1"]) for number, kiln in enumerate(kilns))
        first = top + 8 * (size - shortfall - 1) - 6 * (len(label) - 1)
        drawing += "".join(text_at(75, first + 12 * number, line) for number, line in enumerate(label))
    expected = [["^" if number else " ".join(label), kiln, "3.1"] for number, kiln in enumerate(kilns)] * 2
    return drawing + rule_at(238 + 16 * size, 70, 380) * is_ruled + frame(242 + 32 * size), expected


@pytest.mark.parametrize("size", [2, 3, 4])
@pytest.mark.parametrize("label", [["Red"], ["Red clay from", "the river"]], ids=["one line", "wrapped"])
def test_a_label_spans_the_rows_of_its_group(label, size):
    drawing, expected = groups(label, size, is_ruled=True)
    assert body_of(read_pages(drawing)) == expected


@pytest.mark.parametrize(("size", "shortfall"), [(3, 1), (4, 1), (4, 2)])
def test_a_label_that_is_centred_on_too_few_rows_spans_all_between_its_rules(size, shortfall):
    drawing, expected = groups(["Red"], size, is_ruled=True, shortfall=shortfall)
    assert body_of(read_pages(drawing)) == expected


@pytest.mark.parametrize("size", [3, 4])
def test_a_centred_label_of_a_group_with_no_rules_is_not_guessed(size):
    assert read_pages(groups(["Red"], size, is_ruled=False)[0]).losses == REJECTED


@pytest.mark.parametrize(
    ("caption", "label"),
    [
        ("Table 2-1   Yields", "Table 2-1"),
        ("Table 2.1 Yields", "Table 2.1"),
        ("Table S1: Yields", "Table S1"),
        ("Table A.1 - Yields", "Table A.1"),
        ("TABLE IV\u2014Yields", "TABLE IV"),
        ("T A B L E 3 Yields", "TABLE 3"),
        ("Supplementary Table 1. Yields", "Supplementary Table 1"),
    ],
)
def test_a_caption_is_known_in_its_usual_forms(caption, label):
    reading = read_pages(table([RED, GREY], caption=caption))
    assert [(found.label, found.caption) for found in reading.paper.exhibits] == [(label, "Yields")]


def test_a_sentence_that_starts_with_a_label_is_no_caption():
    reading = read_pages(text_at(70, 400, "Table 2-1 contains all of the yields that we found."))
    assert (len(reading.texts), reading.skipped) == (2, [])


@pytest.mark.parametrize(
    "drawing",
    [text_at(70, 400, "Table 2-1 Yields"), "BT /F1 10 Tf 0 1 -1 0 100 300 Tm (Table 2: Yields) Tj ET\n"],
    ids=["no table", "on its side"],
)
def test_a_caption_whose_table_cannot_be_read_is_a_reject(drawing):
    assert read_pages(drawing).losses == REJECTED


PINK, BLUE = ["Pink", "99.0", "1.2"], ["Blue", "44.1", "6.3"]
FIRST = table([RED, GREY], top=660)
AFTER = PROSE.replace(" 672 ", " 392 ").replace(" 660 ", " 380 ")
LEFT, RIGHT = (75, 160, 230), (330, 415, 485)


@pytest.mark.parametrize(
    "caption", ["Table 1. Yields.", "Table 1 (continued)", "Table 1. Cont.", "Table 1 continued", "(continued)", ""]
)
def test_a_table_is_joined_over_pages_that_repeat_its_header(caption):
    middle = table([[f"Clay {n}", f"{n}.5", "1.0"] for n in range(40)], top=60, caption=caption)
    reading = read_pages(FIRST, middle, table([PINK, BLUE], top=60, caption=caption) + AFTER)
    assert body_of(reading) == [RED, GREY, *([f"Clay {n}", f"{n}.5", "1.0"] for n in range(40)), PINK, BLUE]


@pytest.mark.parametrize("caption", ["Table 1 (continued)", ""])
def test_a_table_is_joined_over_columns(caption):
    parts = table([RED, GREY], top=660, columns=LEFT) + table([PINK, BLUE], top=180, columns=RIGHT, caption=caption)
    assert body_of(read_pages(parts)) == [RED, GREY, PINK, BLUE]


BARE = row_at(80, PINK) + row_at(96, BLUE)
CUTS = {
    "no header": [FIRST, rule_at(68, 70, 380) + BARE + rule_at(104, 70, 380) + AFTER],
    "no header or top rule": [FIRST, BARE + rule_at(104, 70, 380) + AFTER],
    "one last row": [FIRST, row_at(80, ["Pink", "99", "1.2"]) + rule_at(88, 70, 380) + AFTER],
    "no closing rule": [frame(None, 660) + row_at(696, RED) + row_at(712, GREY), BARE + AFTER],
    "rows under the last rule": [table([RED, GREY]) + row_at(286, PINK)],
    "other columns": [FIRST, table([RED, GREY], 60, caption="Table 1. Cont.", head=["Clay", "Mass", "Age"]) + AFTER],
    "in mid-row": [FIRST, table([["river clay"], PINK], 60, caption="Table 1. Cont.") + AFTER],
    "rest missing": [FIRST + text_at(270, 734, "Continued on next page")],
    "start missing": [table([RED, GREY], caption="Table 1 (continued)")],
    "caption at the end": [
        table([RED, GREY], 660, caption=""),
        table([PINK, BLUE], 60, caption="") + text_at(70, 136, "Table 1. Yields.") + AFTER,
    ],
    "next column": [table([RED, GREY], 660, LEFT) + row_at(180, PINK, RIGHT) + row_at(196, BLUE, RIGHT)],
    "side by side": [
        table([RED[:2] + PINK[:2], GREY[:2] + BLUE[:2]], columns=(75, 150, 250, 340), head=["Clay", "Yield"] * 2)
    ],
}


@pytest.mark.parametrize("pages", CUTS.values(), ids=CUTS)
def test_a_part_of_a_table_is_never_published_as_the_whole(pages):
    reading = read_pages(*pages)
    assert (reading.losses, reading.paper.exhibits) == (REJECTED, [])


def test_a_table_that_ends_a_page_is_whole_if_the_next_has_its_own_caption():
    reading = read_pages(FIRST, table([PINK, BLUE], top=60, caption="Table 2. More yields.") + AFTER)
    assert ([len(found.cells) for found in reading.paper.exhibits], reading.skipped) == ([9, 9], [])


def test_a_lone_label_in_small_letters_that_may_head_the_next_rows_is_not_guessed():
    assert read_pages(table([RED, GREY, ["after drying", "", ""], RED, BUFF])).losses == REJECTED
