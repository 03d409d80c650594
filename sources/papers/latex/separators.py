"""This module joins the columns that are printed as one, such as the two halves of a decimal number in r@{.}l."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from hopweave.errors import ItemError
from hopweave.sources.papers.base import TableCell
from hopweave.sources.papers.latex.columns import Column
from hopweave.sources.papers.latex.inline import LatexRenderer
from hopweave.sources.papers.latex.lengths import points
from hopweave.sources.papers.latex.rows import Tabular
from hopweave.sources.papers.latex.syntax import parse
from hopweave.sources.papers.text import LOST, plain

_SPACE = re.compile(r"\\(?:q?quad|hfill?|vline|vrule[^\\]*)(?![A-Za-z])|\\(?:hspace\*?|extracolsep)\s*\{([^{}]*)\}")
_WIDE = 5
_SUFFIX = re.compile(r"(?!x$|to$|of$|vs\.?$)[%‰°)\]\w]+")


@dataclass(frozen=True)
class _Separator:
    """This is what is printed between two cells. `joint` is None unless the two read as one."""

    suffix: str = ""
    joint: str | None = None
    prefix: str = ""


def join_columns(
    rows: Sequence[Sequence[TableCell]], tabular: Tabular, renderer: LatexRenderer
) -> list[list[TableCell]]:
    columns = tabular.columns
    separators = [_read(left, right, renderer) for left, right in zip(columns, [*columns[1:], None], strict=False)]
    # Where the whole row would become one cell, as in r@{ = }l, the separator stands between a label and its value.
    if separators and all(separator.joint is not None for separator in separators[:-1]):
        separators[0] = replace(separators[0], joint=None)
    separators += [_Separator()] * max((sum(entry.columns for entry in row) for row in rows), default=0)
    places = [0, *accumulate(separator.joint is None for separator in separators)]
    joined = []
    for entries, slots in zip(rows, tabular.rows, strict=True):
        row: list[TableCell] = []
        start, before = 0, _Separator()
        for entry, slot in zip(entries, slots, strict=True):
            end = start + entry.columns
            # A \multicolumn replaces the separator that follows it.
            is_own = start < len(columns) and slot.column is not columns[start]
            after = _read(slot.column, Column(), renderer) if is_own else separators[start]
            text = before.prefix + entry.text + after.suffix if plain(entry.text) else entry.text
            entry = replace(entry, text=text, columns=places[end - 1] - places[start] + 1)
            if start and places[start] == places[start - 1]:
                entry = _joined(row.pop(), " " if before.joint is None else before.joint, entry)
            row.append(entry)
            start, before = end, after
        joined.append(row)
    return joined


def _read(left: Column, right: Column | None, renderer: LatexRenderer) -> _Separator:
    if left.separator is None:
        return _Separator()
    parts, start = [], 0
    for space in _SPACE.finditer(left.separator):
        if (width := points(space[1] or "")) is None or width >= _WIDE:
            parts.append(left.separator[start : space.start()])
            start = space.end()
    texts = [renderer.text(parse(part)) for part in [*parts, left.separator[start:]]]
    halves = right is not None and (left.kind, right.kind) == ("r", "l")
    if any(LOST in text for text in texts):
        return _Separator(joint=LOST if halves else None)
    text = " ".join(texts)
    if len(texts) > 1 and not any(map(plain, texts[1:-1])):
        return _Separator(texts[0], None, texts[-1])
    if not plain(text):
        return _Separator(joint="" if halves and not text else None)
    if plain(text) in ("$", "£", "€"):
        return _Separator(prefix=plain(text))
    return _Separator(suffix=text) if right is None or _SUFFIX.fullmatch(plain(text)) else _Separator(joint=text)


def _joined(left: TableCell, joint: str, right: TableCell) -> TableCell:
    has_left, has_right = bool(plain(left.text)), bool(plain(right.text))
    columns = left.columns + right.columns - 1
    if has_left and has_right and columns > 1:
        raise ItemError("uncertain table", "a cell covers half of a column that is set in two parts")
    is_fraction = plain(joint) in (".", ",", "·") and plain(right.text)[:1].isdigit()
    text = left.text + joint * (has_right and (has_left or is_fraction)) + right.text
    return TableCell(text, left.rows if has_left else right.rows, columns)
