import pytest

from tests.sources.papers.tex import cell_of, float_of, grid_of, read_body


@pytest.mark.parametrize(
    ("columns", "cell", "value"),
    [
        ("lr@{.}l", "71 & 5", "71.5"),
        ("lr@{.}l", "71 &", "71"),
        ("lr@{.}l", "& 5", ".5"),
        ("lr@{,}l", r"\textbf{71}&\textbf{5}$^*$", "71,5|*"),
        ("lr@{$.$}l", r"$-$0&25", "-0.25"),
        ("l*{1}{r@{.}l}", "71&5", "71.5"),
        ("lP", "71&5", "71.5"),
        (r"lr@{$\pm$}l", "71.5 & 0.3", "71.5±0.3"),
        (r"lr@{\hspace{2pt}$\pm$\hspace{2pt}}l", "71.5 & 0.3", "71.5 ± 0.3"),
        (r"lr@{.}l@{$\,\pm\,$}r@{.}l", "71&5 & 0&3", "71.5±0.3"),
        (r"lr@{\,--\,}l", "10 & 20", "10 \u2013 20"),
        (r"lr@{ (}r@{)}", "71 & 5", "71 (5)"),
        ("lr@{}l", "71&.5", "71.5"),
        (r"lr@{\,}l", r"71.5 & $\pm$ 0.3", "71.5 ± 0.3"),
        ("lrcl", r"71.5 & $\pm$ & 0.3", "71.5 ± 0.3"),
        (r"lr@{\%}", "71.5", "71.5%"),
        (r"lr<{\%}", "71.5 ", "71.5%"),
        (r"l>{$-$}r", " 4", "-4"),
        (r"l>{0.}r", "25", "0.25"),
        (r"l>{$}r<{$}", r"2\times10^{-3}", "2\u00d710⁻³"),
        (r"l>{\raggedright\let\newline\\\arraybackslash\hspace{0pt}}p{2cm}", r"7\newline (2)", "7 (2)"),
        (r"l>{\raggedright\hangindent=1em}p{3cm}", "7.5", "7.5"),
        (r"l>{\setfont{serif}\color{red}}r", "7.5", "7.5"),
        (r"l>{\hsize=.5\hsize\rowfont}X", "7.5", "7.5"),
        (r"@{\extracolsep{\fill}}l@{\hskip 1em plus 1fil}r@{}", "7.5", "7.5"),
        (r"l!{\vrule width 1pt}r", "7.5", "7.5"),
        ("lD{.}{.}{2}", "-7.5^{*}", "-7.5|*"),
        (r"lD{,}{\pm}{-1}", "71.5,0.3", "71.5±0.3"),
        ("ld{2}", "7,5", "7.5"),
        ("lS[table-format=2.1]", "7,5", "7.5"),
        ("lS", r"\bfseries 1.2e-3", "1.2\u00d710⁻³"),
        ("lS", r"71.5 +- 0.3", "71.5±0.3"),
        ("lS", r"71.5 \pm 0.3", "71.5±0.3"),
        ("lS", "{1,234}", "1,234"),
        ("lS[round-mode=places,round-precision=1]", "71.456", "71.5"),
        ("lS[table-format=2.2,table-auto-round]", "71.4", "71.40"),
        ("lS[input-ignore={,},input-decimal-markers={.}]", "1,234", "1234"),
    ],
)
def test_a_value_is_whole_however_its_columns_set_it(columns, cell, value):
    assert cell_of(cell, columns, r"\newcolumntype{P}{r@{.}l}\newcolumntype{d}[1]{D{,}{.}{#1}}") == value


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        (r"\textminus 4", "\u22124"),
        (r"\textminus{}4", "\u22124"),
        (r"\llap{$-$}4", "-4"),
        (r"\rule[0.5ex]{4pt}{0.4pt}4", "\u22124"),
        (r"\rule{0pt}{2ex}4", "4"),
        (r"\textless 0\textperiodcentered 05", "<0·05"),
        (r"\tablenum[table-format=2.1]{-4.5}", "-4.5"),
        (r"\num{2e3}", "2\u00d710³"),
        (r"\sisetup{round-mode=figures}\SI{1234.5}{\gram}", "1200 g"),
        (r"$\pmb{71.5}$", "71.5"),
        (r"\rlap{71.5}\hspace{0.3pt}71.5", "71.5"),
        (r"\rlap{71.5}\kern.2pt\rlap{71.5}\kern.2pt 71.5", "71.5"),
        (r"71.5\llap{71.5\kern.3pt}", "71.5"),
        (r"\makebox[0pt][l]{71.5}\raisebox{0.1pt}{71.5}", "71.5"),
        (r"$\mathrlap{71.5}71.5$", "71.5"),
        (r"71.5\hspace{-1.75em}71.5", "71.5"),
        (r"\contour{black}{71.5}", "71.5"),
        (r"\llap{1}1.5\rlap{*}", "11.5|*"),
        (r"7\hspace{0pt}1", "71"),
        (r"7\hskip 1em 1", "7 1"),
        (r"\makecell[r]{71.5\\(0.3)}", "71.5 (0.3)"),
        (r"\shortstack{12\\34}", "12 34"),
        (r"\parbox{1cm}{10--\newline 20}", "10\u201320"),
        (r"\begin{tabular}[c]{@{}l@{}}Self-\\ made\end{tabular}", "Self-made"),
        (r"$7.5^{\phantom{*}}$", "7.5"),
    ],
)
def test_a_value_is_read_as_it_is_printed(cell, value):
    assert cell_of(cell) == value


@pytest.mark.parametrize(("columns", "cell"), [("lr", r"\rlap{7}5"), ("lS[drop-exponent]", "1.2e3")])
def test_a_value_whose_print_is_not_known_costs_its_table(columns, cell):
    assert read_body(float_of(rf"Clay & {{Yield}} \\ Red & {cell}", columns)).losses == [("table", "unreadable cell")]


def test_split_columns_keep_their_headings_and_their_neighbours():
    rows = r"""& \multicolumn{4}{c}{Yield} & \\ Clay & \multicolumn{2}{c}{Dry} & Wet & & Loss \\ \hline
        Red & 71&5 & \multicolumn{2}{c}{n/a} & 3 \\ Grey & \multirow{1}{*}{64}&8 & 6&0 & 4"""
    assert grid_of(rows, "lr@{.}lr@{.}lr") == [
        ["", "Yield", "<", ""],
        ["Clay", "Dry", "Wet", "Loss"],
        ["Red", "71.5", "n/a", "3"],
        ["Grey", "64.8", "6.0", "4"],
    ]


@pytest.mark.parametrize(("columns", "dry"), [("lc@{}c", "71"), (r"lr@{\quad}l", "71"), (r"lr@{\%\quad}l", "71%")])
def test_columns_that_are_only_close_stay_apart(columns, dry):
    assert grid_of(r"Clay & Dry & Wet \\ Red & 71 & 5", columns)[1] == ["Red", dry, "5"]


def test_a_label_is_not_joined_to_its_only_value():
    assert grid_of(r"Clay & Yield \\ Red & 71", "r@{ = }l") == [["Clay", "Yield"], ["Red", "71"]]


@pytest.mark.parametrize(
    ("definition", "use", "text"),
    [
        (r"\def\a{\relax\ifmmode^\circ\else$^\circ$\fi}", r"30\a{} or $40\a$", "30° or 40°"),
        (r"\def\a{\ifmmode m\else t\fi}", r"\a{} $\a$ $\mbox{\a}$ \ensuremath{\a}", "t m t m"),
        (r"\def\a{\unless\ifmmode t\else m\fi}", r"\a{} $\a$", "t m"),
        (r"\def\a#1{\ifmmode#1\else$#1$\fi}", r"\a{x^2} or $\a{y^2}$", "x² or y²"),
        (r"\def\a#1{#1\textdegree}", r"\a{30} or so", "30° or so"),
    ],
)
def test_a_macro_for_both_text_and_maths_is_read_as_it_is_printed(definition, use, text):
    assert read_body(f"It is {use} today.", definition).texts == [f"It is {text} today."]


def test_a_switch_into_maths_that_reaches_past_its_conditional_costs_the_sentence():
    assert read_body(r"It is \ifmmode\else$\fi x^2\ifmmode\else$\fi. It rained.").texts == ["It rained."]
