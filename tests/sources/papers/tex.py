"""Scraps of LaTeX, made into papers and read."""

from tests.sources.papers.reading import document, read, rows_of


def read_body(body, preamble="", **files):
    return read({"main.tex": document(body, preamble), **files})


def float_of(rows, columns="lr", caption=r"\caption{Yields.}"):
    return rf"\begin{{table}}{caption}\begin{{tabular}}{{{columns}}} {rows} \end{{tabular}}\end{{table}}"


def grid_of(rows, columns="lr", preamble=""):
    [table] = read_body(float_of(rows, columns), preamble).paper.exhibits
    return rows_of(table)


def cell_of(cell, columns="lr", preamble=""):
    """The one value of a table, which may be set over several columns."""
    heading = rf"\multicolumn{{{cell.count('&') + 1}}}{{c}}{{Yield}}"
    header, (label, value) = grid_of(rf"Clay & {heading} \\ Red & {cell}", columns, preamble)
    assert (header, label) == (["Clay", "Yield"], "Red")
    return value
