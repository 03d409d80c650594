import pytest

from hopweave.graphs.papers.grid import read_grid
from hopweave.sources.papers.wording import starts_small
from tests.sources.papers.reading import article, read, rows_of
from tests.sources.papers.tex import float_of, grid_of, read_body

CLAYS = ["Red", "Grey", "Buff"]
KILNS = [f"{kiln} / {clay}" for kiln in ("Gas", "Wood") for clay in CLAYS]
HEAD = r"\toprule Clay & Yield \\ \midrule "


def names_of(reading):
    [table] = reading.paper.exhibits
    return [row.name for row in read_grid(table).rows]


def kilns(labels, rule):
    groups = [
        "".join(rf"{label.replace('@', kiln)} & {clay} & 1.5 \\ " for label, clay in zip(labels, CLAYS, strict=True))
        for kiln in ("Gas", "Wood")
    ]
    return read_body(float_of(r"Kiln & Clay & Yield \\ \midrule " + f"{rule} ".join(groups), "llr"))


@pytest.mark.parametrize("rule", [r"\midrule", r"\cmidrule(lr){1-3}", r"\addlinespace", r"& & \\", ""])
@pytest.mark.parametrize(
    "labels",
    [
        [r"\multirow{2}{*}{@}", "", ""],
        ["", "", r"\multirow{-2}{*}{@}"],
        ["", "", r"\multirow{-3}{*}{@}"],
        [r"\multirow{4}{*}{@}", "", ""],
        ["", r"\multirow{1}{*}{@}", ""],
        ["", "@", ""],
    ],
)
def test_a_groups_label_spans_all_of_its_rows(labels, rule):
    reading = kilns(labels, rule)
    assert [row[0] for row in rows_of(reading.paper.exhibits[0])] == ["Kiln", "Gas", "^", "^", "Wood", "^", "^"]
    assert names_of(reading) == KILNS


@pytest.mark.parametrize("labels", [["", "", "@"], ["", r"\multirow{3}{*}{@}", ""], ["@", "", ""]])
def test_rules_say_which_rows_a_label_has_wherever_it_stands(labels):
    assert names_of(kilns(labels, r"\hline")) == KILNS


def test_a_groups_label_may_be_wrapped_over_its_rows():
    assert names_of(kilns(["@", "kiln", ""], r"\hline")) == [name.replace(" /", " kiln /") for name in KILNS]


def test_a_row_outside_the_groups_gets_no_label():
    rows = r"""Kiln & Clay & Yield \\ \hline & None & 0 \\ \multirow{2}{*}{Gas} & Red & 1 \\ \cline{2-3} & Grey & 2 \\
        \hline & Total & 3"""
    assert names_of(read_body(float_of(rows, "llr"))) == ["None", "Gas / Red", "Gas / Grey", "Total"]


def test_a_tick_or_a_value_is_not_spread_over_a_group():
    rows = r"A & Clay & Yield \\ \hline & Red & \multirow{2}{*}{1} \\ \checkmark & Grey & \\ & Buff & \\ \hline"
    assert grid_of(rows, "llr")[1:] == [["", "Red", "1"], ["✓", "Grey", "^"], ["", "Buff", ""]]


def test_labels_whose_rows_are_unclear_cost_the_table():
    rows = r"Kiln & Clay & Yield \\ \hline Gas & Red & 1 \\ \hline & Red & 2 \\ Wood & Grey & 3 \\ Coal & Buff & 4"
    assert read_body(float_of(rows, "llr")).losses == [("table", "uncertain table")]


@pytest.mark.parametrize(
    ("rows", "label", "value"),
    [
        (r"Grey clay from the & 2 \\ river bank & ", "Grey clay from the river bank", "2"),
        (r"Grey clay from & 2 \\ Devon & ", "Grey clay from Devon", "2"),
        (r"Grey clay & \\ \quad dug by hand & 2", "Grey clay dug by hand", "2"),
        (r"Grey clay & 2 \\ dug by & \\ hand &", "Grey clay dug by hand", "2"),
        (r"Grey clay & 2 \\ (washed) &", "Grey clay (washed)", "2"),
        (r"Grey clay & 2 \\ dug by hand & (0.1)", "Grey clay dug by hand", "2 (0.1)"),
        (r"Salt- & \\ Glazed & 2", "Salt-Glazed", "2"),
        (r"\hline Grey Devon & 2 \\ Ball Clay & \\ \hline", "Grey Devon Ball Clay", "2"),
    ],
)
def test_a_label_that_is_wrapped_by_hand_is_one_label(rows, label, value):
    end = "" if rows.endswith("hline") else r"\\"
    assert grid_of(rf"{HEAD} Red & 1 \\ {rows} {end} Buff & 3")[1:] == [["Red", "1"], [label, value], ["Buff", "3"]]


@pytest.mark.parametrize(
    "labels",
    [
        ["Sex", "male", "female", "Smoker", "yes", "no"],
        ["in vitro", "Red", "Grey", "in vivo", "Red", "Grey"],
        ["Clay", "Red", "Grey", "Kiln that it went to", "Gas", "Wood"],
        ["(a) Gas", "Red", "Grey", "(b) Wood", "Red", "Grey"],
    ],
)
def test_a_sections_heading_is_no_half_of_a_label(labels):
    rows = [[label, str(index) if index % 3 else ""] for index, label in enumerate(labels)]
    assert grid_of(HEAD + r" \\ ".join("{" + "} & {".join(row) + "}" for row in rows))[1:] == rows


def test_a_long_table_has_its_head_once_and_its_last_foot():
    [table] = read_body(rf"""
        \begin{{longtable}}{{lr}} \caption{{Yields.}} \\ {HEAD} \endfirsthead
        \caption[]{{(continued)}} \\ {HEAD} \endhead
        \multicolumn{{2}}{{r}}{{See next page}} \\ \endfoot \midrule Total & 3 \\ \endlastfoot
        Widest & 0 \kill Red & 1 \\ Grey & 2 \\ \end{{longtable}}
    """).paper.exhibits
    assert rows_of(table) == [["Clay", "Yield"], ["Red", "1"], ["Grey", "2"], ["Total", "3"]]
    assert (table.label, table.caption, table.header_rows) == ("Table 1", "Yields.", 1)


@pytest.mark.parametrize("environment", ["supertabular", "xtabular"])
@pytest.mark.parametrize("head", [rf"\tablehead{{{HEAD}}}", rf"\tablefirsthead{{{HEAD}}}\tablehead{{More & \\}}"])
def test_a_supertabular_is_one_table(environment, head):
    reading = read_body(rf"""
        \tablecaption{{Yields.\label{{a}}}} {head} \tabletail{{See next page & \\}} \tablelasttail{{Total & 3 \\}}
        \begin{{{environment}}}{{lr}} Red & 1 \\ Grey & 2 \\ \end{{{environment}}} See Table~\ref{{a}}.
    """)
    [table] = reading.paper.exhibits
    assert rows_of(table) == [["Clay", "Yield"], ["Red", "1"], ["Grey", "2"], ["Total", "3"]]
    assert (table.label, table.caption, reading.texts) == ("Table 1", "Yields.", ["See Table 1."])


@pytest.mark.parametrize("head", [HEAD, ""])
@pytest.mark.parametrize(
    "caption",
    [
        r"\ContinuedFloat\caption{Yields.}\label{b}",
        r"\addtocounter{table}{-1}\caption{Yields (continued).}\label{b}",
        r"\caption*{Table 1 -- continued from previous page}",
    ],
)
def test_a_continued_float_is_one_table(caption, head):
    first = float_of(HEAD + r"Red & 1 \\ \multicolumn{2}{r}{(Continued on next page)}")
    reading = read_body(first + float_of(head + "Grey & 2", caption=caption) + float_of(HEAD + "Buff & 3"))
    assert [(table.label, rows_of(table)[1:]) for table in reading.paper.exhibits] == [
        ("Table 1", [["Red", "1"], ["Grey", "2"]]),
        ("Table 2", [["Buff", "3"]]),
    ]


def test_a_continuation_with_other_columns_is_never_put_under_the_first_headings():
    first, caption = float_of(HEAD + "Red & 1"), r"\ContinuedFloat\caption{More.}"
    tables = read_body(first + float_of(r"Clay & Loss \\ \hline Red & 2", caption=caption)).paper.exhibits
    assert [rows_of(table)[0] for table in tables] == [["Clay", "Yield"], ["Clay", "Loss"]]
    assert read_body(first + float_of("Grey & 2 & 3", "lrr", caption)).losses == [("table", "uncertain table")]


def jats_rows(*rows):
    return "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row.split("|")) + "</tr>" for row in rows)


def jats_table(id, label, *groups):
    bodies = "".join(f"<tbody>{jats_rows(*rows)}</tbody>" for rows in groups)
    head = jats_rows("Kiln|Clay|Yield")
    return f'<table-wrap id="{id}">{label}<table><thead>{head}</thead>{bodies}</table></table-wrap>'


@pytest.mark.parametrize(
    "label", ["<label>Table 2-1 (continued)</label>", "<label>Table 2-1</label><caption><p>Cont.</p></caption>"]
)
def test_the_parts_of_a_jats_table_are_one_table_and_a_group_goes_on_across_them(label):
    first = jats_table("a", "<label>Table 2-1</label>", ["Gas|Red|1", "|Grey|2"])
    second = jats_table("b", label, ["|Buff|3", "Wood|Red|4", "|Grey|5", "|Buff|6"])
    reading = read({"a.xml": article(f'<p>See <xref rid="b">it</xref>.</p><p>See Table 2-1.</p>{first}{second}')})
    assert names_of(reading) == KILNS
    assert [paragraph.about for paragraph in reading.paper.paragraphs] == [["a"], ["a"]]


def test_the_bodies_of_a_jats_table_are_its_groups():
    table = jats_table("a", "", *(["|Red|1", "|Grey|2", f"{kiln}|Buff|3"] for kiln in ("Gas", "Wood")))
    assert names_of(read({"a.xml": article(table)})) == KILNS


@pytest.mark.parametrize(
    ("preamble", "before", "number"),
    [
        (r"\renewcommand{\thetable}{S\arabic{table}}", "", "S2"),
        ("", r"\setcounter{table}{0}\renewcommand\thetable{\Roman{table}}", "I"),
        (r"\numberwithin{table}{section}", r"\section{A}\section{B}", "2.1"),
        (r"\counterwithin{table}{section}", r"\appendix\section{A}", "A.1"),
        ("", r"\chapter{A}\chapter{B}", "2.1"),
        (r"\renewcommand{\thetable}{\thechapter-\arabic{table}}", r"\chapter{A}\chapter{B}", "2-1"),
        (r"\makeatletter\def\thetable{A\@arabic\c@table}\makeatother", "", "A2"),
        ("", r"\setcounter{table}{0}", "1"),
    ],
)
def test_a_table_has_the_number_that_latex_prints(preamble, before, number):
    table = HEAD + "Red & 1"
    body = float_of(table) + before + float_of(table, caption=r"\caption{B.}\label{b}") + r"See Table~\ref{b}."
    paper = read_body(body, preamble).paper
    assert (paper.exhibits[1].label, paper.paragraphs[0].text) == (f"Table {number}", f"See Table {number}.")
    assert paper.paragraphs[0].about[0] == paper.exhibits[1].id


@pytest.mark.parametrize("lone", ["with pretraining", "после обжига", "świeżo wypalona"])
def test_a_lone_label_in_small_letters_is_joined_only_where_it_can_head_no_rows(lone):
    rows = rf"{HEAD} Red & 1 \\ Grey & 2 \\ {lone} & \\ %s Buff & 3"
    assert read_body(float_of(rows % "")).losses == [("table", "uncertain table")]
    assert grid_of(rows % r"\hline")[2] == [f"Grey {lone}", "2"]


@pytest.mark.parametrize("text", ["pH", "mRNA", "p53", "k-means", "β", "μm", "µg", "мРНК", "北京", "Łódź"])
def test_a_name_or_a_unit_does_not_start_small(text):
    assert not starts_small(text)
