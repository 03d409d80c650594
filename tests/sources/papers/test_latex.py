import pytest

from hopweave.sources.papers.latex import macros
from tests.sources.papers.reading import document, pdf, picture, read, rows_of
from tests.sources.papers.tex import read_body

BIBTEX = """
@article{snow, author = {Rain Council and {Snow Board}}, title = {On {S}now}, year = 2003}
@article{unused, title = {Never cited}}
"""


def test_cells_keep_their_places_across_spans_under_a_stacked_header():
    [table] = read_body(r"""
        \begin{table}\caption{Masses.}\begin{threeparttable}\begin{tabular}{lrr}\toprule
        \multirow{2}{*}{Site} & \multicolumn{2}{c}{Mass (g)} \\ \cmidrule(lr){2-3}
        & Dry & Wet \\ \midrule
        \multirow{2}{*}{R\&D} & \textbf{1.5}\tnote{a} & $2 \pm 1$ \\[2pt]
        & $3^\dagger$ & $10^{4}$ \\ \bottomrule
        \end{tabular}\begin{tablenotes}\item[a] At night.\end{tablenotes}\end{threeparttable}\end{table}
    """).paper.exhibits
    assert rows_of(table) == [
        ["Site", "Mass (g)", "<"],
        ["^", "Dry", "Wet"],
        ["R&D", "1.5|a", "2±1"],
        ["^", "3|†", "10⁴"],
    ]
    assert (table.label, table.caption, table.header_rows, table.notes) == ("Table 1", "Masses.", 2, ["a At night."])


@pytest.mark.parametrize(
    ("preamble", "body", "text"),
    [
        (r"\newcommand{\ours}{KX1\xspace}", r"\ours is fast, as is \ours.", "KX1 is fast, as is KX1."),
        (r"\newcommand\pair[2][tea]{#1 and #2}", r"\pair{jam}, \pair[ham]{eggs}.", "tea and jam, ham and eggs."),
        (r"\def\twice#1{#1 #1}\let\again\twice", r"It is \again{very} wet.", "It is very very wet."),
        (r"\def\loop{\loop}", r"It rained. So \loop{} on.", "It rained."),
        ("", "It rose 5\\% % or so\nin May.\\iffalse Not so.\\fi", "It rose 5% in May."),
        ("", r"The caf\'e---``open''---has $\alpha_1$.", "The café—“open”—has α₁."),
        ("", r"It rained. We use \unknown{this}. It snowed.", "It rained. It snowed."),
        ("", r"It rained. We have \begin{equation}\int_0^1 x\end{equation} It snowed.", "It rained. It snowed."),
    ],
)
def test_text_is_what_a_reader_would_see(preamble, body, text):
    assert read_body(body, preamble).texts == [text]


def test_inputs_are_read_in_place_and_a_cycle_ends():
    files = {"parts/one.tex": "First.\n\n\\input{parts/Two.tex}", "parts/two.tex": "Second.\n\n\\input{parts/one}"}
    assert read_body("\\input{parts/one}\n\nThird.", **files).texts == ["First.", "Second.", "Third."]


def test_an_input_cannot_leave_the_documents_folder(tmp_path):
    (secret := tmp_path / "secret.tex").write_text("Swordfish.")
    body = f"It rained.\n\n\\input{{../secret}}\n\n\\input{{{secret}}}\n\n\\import{{../}}{{secret}}"
    assert read({"paper/main.tex": document(body), "secret.tex": "Swordfish."}).texts == ["It rained."]


def test_inputs_that_multiply_stop_at_the_limit():
    files = {f"{level}.tex": f"\\input{{{level + 1}}}" * 10 for level in range(9)}
    assert read_body(r"\input{0}", **files).losses == [("paper", "paper too large")]


def test_macros_that_multiply_stop_at_the_limit(monkeypatch):
    monkeypatch.setattr(macros, "MAX_EXPANSIONS", 1000)
    assert read_body(r"\grow", r"\def\grow{\grow\grow}").losses == [("paper", "paper too large")]


def test_a_missing_figure_costs_only_that_figure_and_keeps_its_number():
    figures = "".join(
        rf"\begin{{figure}}\includegraphics{{{name}}}\caption{{A plot.}}\label{{{name}}}\end{{figure}}"
        for name in ("gone", "bars", "lines.eps")
    )
    files = {"art/bars.png": picture(), "lines.pdf": pdf("")}
    reading = read_body(r"See Figure~\ref{bars}." + figures, r"\graphicspath{{art/}}", **files)
    assert reading.losses == [("figure", "missing picture")]
    assert [figure.label for figure in reading.paper.exhibits] == ["Figure 2", "Figure 3"]
    assert [(each.text, each.about) for each in reading.paper.paragraphs] == [("See Figure 2.", ["figure-2"])]


@pytest.mark.parametrize(("command", "shown"), [("cite", "[1]"), ("citep", "(Council and Snow Board, 2003)")])
def test_citations_are_worded_from_bibtex(command, shown):
    reading = read_body(rf"It snowed \{command}{{snow}}.\bibliography{{works}}", **{"works.bib": BIBTEX})
    assert reading.texts == [f"It snowed {shown}."]
    assert [work.title for work in reading.paper.references] == ["On Snow"]


def test_a_cut_off_document_is_rejected():
    assert read({"main.tex": document("It rained.")[:-10]}).losses == [("paper", "broken paper")]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (r"$76_{1.2}$", "76 1.2"),
        (r"$2\frac{1}{2}$", "2 1/2"),
        (r"12.3{\tiny 0.4}", "12.3 0.4"),
        (r"\small 12.3", "12.3"),
        (r"PM$_{2.5}$", "PM2.5"),
        (r"$-\frac{1}{2}$", "-1/2"),
    ],
)
def test_two_numbers_never_run_together_as_a_third(cell, text):
    [table] = read_body(rf"\begin{{tabular}}{{ll}} Site & Mass \\ Hill & {cell} \end{{tabular}}").paper.exhibits
    assert rows_of(table)[1] == ["Hill", text]
