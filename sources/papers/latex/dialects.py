"""This module reads the tables of tabularray, nicematrix and AASTeX, as far as they are written like a tabular."""

import re

from hopweave.errors import ItemError
from hopweave.sources.papers.latex.columns import Column, ColumnTypes, read_columns
from hopweave.sources.papers.latex.scanning import argument, option
from hopweave.sources.papers.latex.syntax import Group

_TABULARRAY = {"tblr", "booktabs"}
_NICEMATRIX = {"NiceTabular", "NiceTabular*", "NiceTabularX"}
_AASTEX = "deluxetabular"
"""What packages.toml makes of a deluxetable's data."""
DIALECTS = {*_TABULARRAY, *_NICEMATRIX, _AASTEX}

_AASTEX_TYPES = {letter: (0, rf">{{\mathshift}}{letter.lower()}") for letter in "CLR"} | {"h": (0, r">{\nullfont}c")}
# These span cells, shift columns, or change what a cell shows.
_COMMAND = re.compile(r"\\(?:Set(?:Cell|Row|Column)s?|Block|Code(?:Before|After)|RowStyle|tabularnote|TblrNote)\b")
_KEY = re.compile(r"\b(?:[rc]|[fb]g|cmd|preto|appto|mode|si|evaluate|code-\w+)(?=\s*=)|first-col|\$|white")


def columns_of(table: Group, types: ColumnTypes) -> list[Column]:
    if table.name == _AASTEX:
        types = {**_AASTEX_TYPES, **types}
    return read_columns(_specification(table), types)


def check_readable(table: Group) -> None:
    """Raises an ItemError if the table uses more of its package than a tabular has."""
    if table.name == _AASTEX:
        if column := re.search("[DdB]", re.sub(r"\{[^{}]*\}", "", _specification(table))):
            raise ItemError("uncertain table", f"a deluxetable's column type {column[0]} is not read")
    elif table.name in DIALECTS and (used := _COMMAND.search(table.source) or _KEY.search(",".join(table.arguments))):
        raise ItemError("uncertain table", f"its {table.name} environment uses {used[0]}, which is not read")


def _specification(table: Group) -> str:
    if table.name in _NICEMATRIX:  # Options may follow the columns.
        position = table.source.index("}") + 1
        position = position if table.name == "NiceTabular" else argument(table.source, position)[1]
        return argument(table.source, option(table.source, position)[1])[0] or ""
    written = table.arguments[-1] if table.arguments else ""
    if table.name not in _TABULARRAY:
        return written
    if key := re.search(r"colspec\s*=\s*", written):
        return argument(written, key.end())[0] or "" if written.startswith("{", key.end()) else ""
    return "" if re.search("=|[hv]lines", re.sub(r"\[.*?\]", "", written)) else written
