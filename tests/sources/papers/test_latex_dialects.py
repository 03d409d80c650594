import pytest

from tests.sources.papers.reading import rows_of
from tests.sources.papers.tex import float_of, read_body

ROWS = r"Clay & Yield \\ \hline Red & 7.5 \\ Grey & 3 \\"
GRID = [["Clay", "Yield"], ["Red", "7.5"], ["Grey", "3"]]
NEXT = float_of(ROWS)


def in_float(environment, options, rows=ROWS):
    return rf"\begin{{table}}\caption{{A.}}\begin{{{environment}}}{options} {rows} \end{{{environment}}}\end{{table}}"


def deluxe(columns="lhC", number="", environment="deluxetable"):
    return rf"""
        \begin{{{environment}}}{{{columns}}}[t] \tabletypesize{{\small}} \tablewidth{{0pt}}
        \tablecaption{{Yields.\label{{a}}}} {number}
        \tablehead{{\colhead{{Clay}} & \nocolhead{{Old}} & \colhead{{Yield}}}}
        \startdata Red & 9 & \phn7.5\tablenotemark{{a}} \\ Grey & 9 & 10^2 \enddata
        \tablenotetext{{a}}{{Fired twice.}} \tablecomments{{All were dry.}}
        \end{{{environment}}}
    """


@pytest.mark.parametrize(
    ("environment", "options"),
    [
        ("tblr", "{lr}"),
        ("tblr", "{Q[l,2cm]X[r]}"),
        ("tblr", r"{colspec = {lr}, hlines, row{1} = {font=\bfseries}}"),
        ("booktabs", "{}"),
        ("NiceTabular", "{lr}"),
        ("NiceTabular", "[t]{lr}[hvlines]"),
        ("NiceTabularX", r"{\linewidth}{lX}"),
    ],
)
def test_another_packages_plain_table_is_read(environment, options):
    assert rows_of(read_body(in_float(environment, options)).paper.exhibits[0]) == GRID


def test_the_columns_of_a_nice_tabular_are_told_from_its_options():
    table = in_float("NiceTabular", r"{l>{\nullfont}cr}[hvlines]", ROWS.replace("&", "& 9 &"))
    assert rows_of(read_body(table).paper.exhibits[0]) == GRID


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (in_float("tblr", "{lr}", r"\SetCell[c=2]{c} Clay & \\" + ROWS), r"\SetCell"),
        (in_float("tblr", "{cell{2}{1} = {r=2}{l}}"), "tblr environment uses r"),
        (in_float("tblr", "{column{2} = {preto={-}}}"), "preto"),
        (in_float("NiceTabular", "{lr}", r"\Block{1-2}{Clay} & \\" + ROWS), r"\Block"),
        (in_float("tabu", "{lr}"), "package that is not read"),
        (rf"\begin{{longtblr}}[caption={{A.}}]{{lr}}{ROWS}\end{{longtblr}}", "package that is not read"),
        (rf"\ctable[caption=A.]{{lr}}{{}}{{{ROWS}}}", "package that is not read"),
        (deluxe("lD"), "column type D"),
    ],
)
def test_a_table_that_is_not_read_is_rejected_with_its_cause_and_keeps_its_number(table, cause):
    reading = read_body(table + NEXT)
    assert [(lost.reason, cause in lost.detail) for lost in reading.skipped] == [("uncertain table", True)]
    assert ([table.label for table in reading.paper.exhibits], reading.texts) == (["Table 2"], [])


@pytest.mark.parametrize("environment", ["deluxetable", "deluxetable*"])
def test_a_deluxetable_is_read(environment):
    reading = read_body(deluxe(environment=environment) + NEXT + r"See Table~\ref{a}.")
    first, second = reading.paper.exhibits
    assert rows_of(first) == [["Clay", "Yield"], ["Red", "7.5|a"], ["Grey", "10²"]]
    assert (first.caption, first.notes) == ("Yields.", ["a Fired twice.", "All were dry."])
    assert (first.label, second.label, reading.texts) == ("Table 1", "Table 2", ["See Table 1."])


def test_a_deluxetable_may_have_a_number_of_its_own():
    reading = read_body(deluxe(number=r"\tablenum{A3}") + NEXT)
    assert [table.label for table in reading.paper.exhibits] == ["Table A3", "Table 1"]
