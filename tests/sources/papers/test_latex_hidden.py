import pytest

from tests.sources.papers.reading import document, read, rows_of
from tests.sources.papers.tex import cell_of, float_of, read_body

CHOICES = [
    ("", r"\if0 no\else yes\fi"),
    ("", "\\if 0\nno\\else yes\\fi"),
    ("", r"\if01no\else yes\fi"),
    ("", r"\if11yes\else no\fi"),
    (r"\newcommand{\blind}{1}", r"\if0\blind no\fi\if1\blind yes\fi"),
    ("", r"\iftrue yes\else no\fi"),
    ("", r"\iffalse no\iftrue no\else no\fi no\else y\iffalse no\fi es\fi"),
    ("", r"\iffalse $a\iff b$ \ifthenelse{1=1}{no}{no}\else yes\fi"),
    (r"\newif\ifdraft", r"\ifdraft no\else yes\fi"),
    (r"\newif\ifdraft\drafttrue", r"\ifdraft yes\else no\fi"),
    (r"\newif\ifdraft", r"{\drafttrue}\ifdraft no\else yes\fi"),
    (r"\newif\ifdraft", r"{\global\drafttrue}\ifdraft yes\else no\fi"),
    (r"\newif\ifdraft\iffalse\drafttrue\fi", r"\unless\ifdraft yes\else no\fi"),
    (r"\let\ifdraft\iffalse", r"\ifdraft no\else yes\fi"),
    (r"\newcommand{\hide}{\iffalse}", r"\hide no\fi yes"),
    (r"\newif\ifdraft\newcommand{\pick}[2]{\ifdraft#1\else#2\fi}", r"\pick{no}{y}\drafttrue\pick{es}{no}"),
    (r"\newif\ifdraft\ifdraft\newcommand{\word}{no}\else\newcommand{\word}{yes}\fi", r"\word"),
    (r"\def\final{}", r"\ifdefined\final y\fi\ifdefined\draftmode no\else es\fi"),
    (r"\def\final{}", r"\ifcsname final\endcsname yes\else no\fi"),
    ("", r"\ifx\draftmode\undefined yes\else no\fi"),
    ("", r"\expandafter\ifx\csname draftmode\endcsname\relax yes\else no\fi"),
    (r"\def\mode{a}\def\short{a}\def\full{b}", r"\ifx\mode\short y\fi\ifx\mode\full no\else es\fi"),
    (r"\def\level{2}", r"\ifnum\level>2 no\else y\fi\ifnum\level=2 es\fi"),
    ("", r"\ifnum0=1\relax no\else yes\fi"),
    (r"\newcounter{v}\setcounter{v}{1}\stepcounter{v}", r"\ifnum\value{v}<2 no\else yes\fi"),
    ("", r"\ifodd2 no\else\ifdim1cm>20pt yes\fi\fi"),
    ("", r"\ifcase2 no\or no\or y\or no\else no\fi\ifcase7 no\or no\else es\fi"),
    (r"\newboolean{long}\setboolean{long}{false}", r"\ifthenelse{\boolean{long}}{no}{yes}"),
    (r"\def\mode{a}", r"\ifthenelse{\equal{\mode}{a} \AND \NOT \(1>2 \OR 3=4\)}{yes}{no}"),
    (r"\newtoggle{v-2}\toggletrue{v-2}", r"\iftoggle{v-2}{y}{no}\nottoggle{v-2}{no}{es}"),
    (r"\newbool{long}\booltrue{long}", r"\ifbool{long}{y}{no}\ifdef{\draftmode}{no}{es}"),
    (r"\excludecomment{old}", "\n\\begin{old}\nno\n\\end{old}\nyes"),
    (r"\includecomment{new}", "\n\\begin{new}\nyes\n\\end{new}\n"),
    (r"\NewEnviron{old}{}", r"\begin{old}no\begin{old}no\end{old}no\end{old}yes"),
    (r"\NewDocumentEnvironment{old}{+b}{}{}", r"\begin{old}no\end{old}yes"),
    (r"\newenvironment{old}{\comment}{\endcomment}", "\n\\begin{old}\nno\n\\end{old}\nyes"),
    (r"\newcommand{\ignore}[1]{}", "\n\\ignore{No. No.\n\nNo.}\nyes"),
    (r"\newcommand{\ignore}[1]{}\newcommand{\old}{\ignore}", r"\old{no}yes"),
    (r"\makeatletter\let\old\@gobble\makeatother", r"\old{no}yes"),
    (r"\long\def\hide#1\endhide{}", r"\hide No. No.\endhide yes"),
    (r"\NewDocumentCommand{\old}{s O{x} +m}{}", r"\old*[no]{no}yes"),
    ("", r"\setbox0=\hbox{no}\sbox0{no}yes"),
    ("", r"{\color{white}no}\begingroup\color{white}no\endgroup yes"),
    ("", r"{\color{white}no\textcolor{black}{yes}no}"),
    ("", r"\colorbox{black}{no\textcolor{white}{yes}}"),
]
"""pdfLaTeX prints "yes" for each."""

DELETIONS = [
    (r"\excludeversion{old}", r"\begin{old}no\end{old}yes"),
    ("", r"\deleted[id=A]{No. No.}\replaced{y}{no}\added{es}"),
    (r"\providecommand{\DIFdel}[1]{{\color{red}#1}}", r"\DIFdelbegin\DIFdel{no}\DIFdelend\DIFadd{yes}"),
    ("", r"\sout{No. No.}\st{no}\xout{no}$\cancel{2}$yes"),
    ("", r"\todo[inline]{No. No.}\fxnote{no}yes"),
    ("", r"\remove[A]{No. No.}\change{no}{y}\add{es}"),
]


@pytest.mark.parametrize(("preamble", "choice"), CHOICES + DELETIONS)
def test_only_what_is_printed_is_read(preamble, choice):
    assert read_body(f"She said {choice}{{}} today.", preamble).texts == ["She said yes today."]


@pytest.mark.parametrize(
    ("preamble", "padding"),
    [
        ("", r"\textcolor{white}{1}"),
        ("", r"\textcolor{White}{\textbf{1}}"),
        ("", r"{\color{white}1}"),
        ("", r"\color{white}1\color{black}"),
        ("", r"\textcolor[rgb]{1, 1, 1}{1}"),
        ("", r"\textcolor[RGB]{255,255,254}{1}"),
        ("", r"\textcolor[HTML]{FFFFFF}{1}"),
        ("", r"\textcolor[gray]{1.0}{1}"),
        ("", r"\textcolor[cmyk]{0,0,0,0}{1}"),
        ("", r"\textcolor{BrickRed!0}{1}"),
        ("", r"\textcolor{-black}{1}"),
        (r"\definecolor{pad}{gray}{1}\colorlet{blank}{pad}", r"\textcolor{blank}{1}"),
        (r"\newcommand{\pad}{\textcolor{white}{0}}", r"\pad"),
        ("", r"\cellcolor{gray!30}\textcolor{gray!30}{1}"),
        ("", r"\phantom{1}"),
        ("", r"$\hphantom{-1}$"),
        ("", r"{\transparent{0}1}"),
        ("", r"\texttransparent{0}{1}"),
        ("", r"\scalebox{0}{1}"),
        ("", r"\resizebox{0pt}{!}{1}"),
        ("", r"{\fontsize{0.1pt}{0}\selectfont 1}"),
        ("", r"\textpdfrender{TextRenderingMode=Invisible}{1}"),
        ("", r"\sout{6.1} "),
    ],
)
def test_unseen_padding_is_no_digit(preamble, padding):
    assert cell_of(padding + "7.5", preamble=preamble) == "7.5"


@pytest.mark.parametrize(
    ("preamble", "columns", "cell"),
    [
        ("", "lr", r"\cellcolor{black}\textcolor{white}{7.5}"),
        ("", "lr", r"\textcolor{white}{7.5}\cellcolor[HTML]{003366}"),
        ("", "lr", r"\multicolumn{1}{c}{\cellcolor{ForestGreen}\color{white}7.5}"),
        ("", r"l>{\columncolor{blue}\color{white}}r", "7.5"),
        (r"\rowcolors{2}{white}{blue}", "lr", r"\color{white}7.5"),
        ("", "lr", r"\textcolor{gray!40}{7.5}"),
    ],
)
def test_pale_text_on_another_colour_is_seen(preamble, columns, cell):
    assert cell_of(cell, columns, preamble) == "7.5"


def test_white_headings_on_a_dark_row_are_seen():
    rows = r"\rowcolor{black}\color{white}Clay & \color{white}Yield \\ Red & \textcolor{white}{1}7.5"
    assert rows_of(read_body(float_of(rows)).paper.exhibits[0]) == [["Clay", "Yield"], ["Red", "7.5"]]


@pytest.mark.parametrize(
    "column",
    [
        r">{\setbox0=\hbox\bgroup}c<{\egroup}@{}",
        r">{\lrbox0}c<{\endlrbox}@{}",
        r">{\begin{lrbox}{\bin}}c<{\end{lrbox}}@{}",
        r">{\collectcell\eat}c<{\endcollectcell}",
        r">{\color{white}}c",
    ],
)
def test_a_hidden_column_is_left_out(column):
    preamble = rf"\newcommand{{\eat}}[1]{{}}\newcolumntype{{H}}{{{column}}}"
    [table] = read_body(float_of(r"Clay & Old & Yield \\ Red & 1.0 & 7.5", "lHr"), preamble).paper.exhibits
    assert rows_of(table) == [["Clay", "Yield"], ["Red", "7.5"]]


@pytest.mark.parametrize("hiding", ["\\if 0\n%s\n\\fi", "\\begin{old}\n%s\n\\end{old}", r"\deleted{%s}", r"\todo{%s}"])
def test_a_hidden_table_takes_no_number(hiding):
    old, new = (float_of(rf"Clay & Yield \\ Red & {value}") for value in (1, 2))
    reading = read_body(hiding % old + new, r"\excludecomment{old}")
    assert [(table.label, table.cells[-1].text) for table in reading.paper.exhibits] == [("Table 1", "2")]
    assert not reading.skipped


@pytest.mark.parametrize(
    ("preamble", "doubt"),
    [
        ("", r"\ifanonymous One. Two. Three.\else Four. Five. Six.\fi"),
        ("", r"\ifnum\pageno>3 One. Two. Three.\fi"),
        ("", r"\ifboolexpr{bool{a} or bool{b}}{One. Two. Three.}{}"),
        ("", r"\iffieldundef{x}{One. Two. Three.}{Four. Five.}"),
        (r"\newif\ifdraft\ifanonymous\drafttrue\fi", r"\ifdraft One. Two. Three.\fi"),
        (r"\ifanonymous\def\note#1{}\else\def\note#1{#1}\fi", r"\note{One. Two. Three.}"),
    ],
)
def test_neither_branch_is_read_where_the_outcome_is_not_known(preamble, doubt):
    assert read_body(f"It rained. {doubt} It snowed.", preamble).texts == ["It rained. It snowed."]


def test_a_table_that_may_not_be_printed_is_rejected_and_leaves_the_next_numbers_open():
    table = float_of(r"Clay & Yield \\ Red & 1")
    reading = read_body(rf"{table}\ifanonymous{table}\fi{table}")
    assert [table.label for table in reading.paper.exhibits] == ["Table 1", None]
    assert [(lost.reason, "conditional" in lost.detail) for lost in reading.skipped] == [("uncertain table", True)]


def test_a_row_that_may_not_be_printed_costs_its_table_and_mere_spacing_does_not():
    rows = r"Clay & Yield \\ \ifanonymous %s \fi Red & 1"
    assert read_body(float_of(rows % r"Grey & 2 \\")).losses == [("table", "uncertain table")]
    assert read_body(float_of(rows % r"\vspace{1em}")).losses == []


def test_a_conditional_that_is_never_closed_is_a_broken_paper():
    assert read_body(r"It rained. \iffalse It snowed.").losses == [("paper", "broken paper")]


def test_a_file_ends_at_endinput_and_the_paper_at_its_end():
    files = {"a.tex": "One.\n\\iffalse\\endinput\\fi\nTwo. \\endinput Three.\nNo.", "b.tex": r"Four.\end{document}No."}
    assert read_body(r"\input{a} \input{b} No.", **files).texts == ["One. Two. Three. Four."]


def test_the_end_of_a_subfile_or_in_a_false_branch_ends_nothing_else():
    part = document("One.").replace("article", "subfiles") + "No."
    reading = read_body(r"\subfile{a}\iffalse\end{document}\fi Two.", **{"a.tex": part})
    assert " ".join(reading.texts).split() == ["One.", "Two."]


def test_switches_reach_across_inputs_and_the_authors_style_file():
    files = {"mine.sty": r"\newif\ifdraft\newcommand{\old}[1]{}", "a.tex": r"\ifdraft No.\else It rained.\fi\old{No.}"}
    assert read_body(r"\input{a}", r"\usepackage{mine}", **files).texts == ["It rained."]


def test_a_file_that_includeonly_leaves_out_is_not_read():
    files = {"main.tex": document("\\include{a}\\include{b}", r"\includeonly{b}"), "a.tex": "No.", "b.tex": "Yes."}
    assert read(files).texts == ["Yes."]


@pytest.mark.parametrize(
    "doubt", [r"\hide{One. Two. Three.}", "\\opt{long}{One.\n\nTwo. Three.}", r"At the \nth{9} Fair."]
)
def test_what_an_unknown_command_encloses_is_not_read(doubt):
    assert read_body(f"It rained. {doubt} It snowed.").texts == ["It rained. It snowed."]


def test_a_colour_may_be_set_as_an_environment():
    assert read_body(r"\begin{color}{white}No.\end{color}\begin{color}{red}Yes.\end{color}").texts == ["Yes."]


def test_a_document_that_is_shown_as_a_listing_is_not_the_paper():
    body = rf"It rained. \begin{{code}}{document('No.')}\end{{code}} It snowed."
    assert " ".join(read_body(body, r"\lstnewenvironment{code}[1][]{}{}").texts) == "It rained. It snowed."
