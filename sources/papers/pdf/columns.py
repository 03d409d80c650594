"""This module finds a table's columns from where the pieces of its body lie."""

import re
from collections.abc import Sequence

from hopweave.sources.papers.pdf.geometry import Box, TextRun, around
from hopweave.sources.papers.pdf.ruling import Line, is_value, uncertain
from hopweave.sources.papers.text import plain

_JOINERS = {"-", "\u2013", "±", ".", ","}
# Two cells, with a bar between them, that are one value: split at its point, after its sign, or before its spread.
_HALVES = re.compile(r"\W?\d[\d, ]*(?:[.,]\|\d|\|[.,]\d)|[-+\u2212\u2013]\|\d|.*\d ?(?:\|±|±\|) ?\d")


def find_columns(body: Sequence[Line], header: Sequence[Line]) -> list[Box]:
    """The fullest lines go first, so that a cell that spans columns cannot fuse them."""
    members: list[list[TextRun]] = []
    for line in sorted((line for line in body if len(line) > 1), key=len, reverse=True):
        extents = [around(column) for column in members]
        for piece in line:
            touched = span_of(piece, extents)
            if not touched:
                members.append([piece])
            elif len(touched) == 1:
                members[touched[0]].append(piece)
    # Labels that are all centred between the lines of their rows stand on lines of their own.
    edge = min((piece.left for column in members for piece in column), default=0)
    if labels := [line[0] for line in body if len(line) == 1 and line[0].right < edge - line[0].size]:
        members.append(labels)
    headings = [piece for line in header for piece in line]
    members = _join_words(sorted(members, key=lambda column: around(column).left), body, headings)
    extents = [around(column) for column in members]
    titled = {touched[0] for piece in headings if len(touched := span_of(piece, extents)) == 1}
    # A lone piece with no heading is centred between two columns, and belongs to both.
    columns = [box for index, box in enumerate(extents) if len(members[index]) > 1 or index in titled or len(body) < 3]
    if len(columns) < 2:
        raise uncertain("no columns can be told apart")
    return _join_halves(_join_ranges(columns, body, headings), body, headings)


def span_of(piece: Box, columns: Sequence[Box]) -> list[int]:
    return [index for index, column in enumerate(columns) if column.shares_x(piece)]


def place(piece: Box, columns: Sequence[Box]) -> range:
    """Returns the columns that a piece lies in. In a gap it goes to the nearer one, or to both if midway."""
    if touched := span_of(piece, columns):
        return range(touched[0], touched[-1] + 1)
    after = sum(column.centre < piece.centre for column in columns)
    if after in (0, len(columns)):
        return range(max(after - 1, 0), max(after, 1))
    to_left, to_right = piece.centre - columns[after - 1].centre, columns[after].centre - piece.centre
    return range(after - (to_left < 2 * to_right), after + (to_right < 2 * to_left))


def _join_words(members: Sequence[list[TextRun]], body: Sequence[Line], headings: Sequence[Box]) -> list[list[TextRun]]:
    """The spaces of a justified line may be as wide as the gap between columns. Other lines then run across them."""
    joined = list(members[:1])
    for column in members[1:]:
        box, before = around(column), around(joined[-1])
        is_words = not any(map(is_value, column)) and not any(heading.shares_x(box) for heading in headings)
        is_crossed = any(piece.shares_x(box) and piece.shares_x(before) for line in body for piece in line)
        is_spilt = is_crossed or (2 * len(column) < len(body) and box.gap_to(before) < 2 * column[0].size)
        joined.append(joined.pop() + column if is_words and is_spilt and not is_value(joined[-1][0]) else column)
    return joined


def _join_ranges(columns: list[Box], body: Sequence[Line], headings: Sequence[Box]) -> list[Box]:
    """A range such as "5.0 - 8.5" is often set as three columns under one heading."""
    for index in range(1, len(columns) - 1):
        three = columns[index - 1 : index + 2]
        texts = {plain(p.text) for line in body if len(line) > 1 for p in line if span_of(p, columns) == [index]}
        titled = {tuple(touched) for piece in headings if len(touched := span_of(piece, three)) == 1}
        sides = [p for line in body if len(line) > 1 for p in line if span_of(p, three) in ([0], [2])]
        if len(texts) == 1 and texts <= _JOINERS and len(titled) < 2 and all(map(is_value, sides)):
            return _join_ranges([*columns[: index - 1], around(three), *columns[index + 2 :]], body, headings)
    return columns


def _join_halves(columns: list[Box], body: Sequence[Line], headings: Sequence[Box]) -> list[Box]:
    """A column that is aligned on its decimal points is often set as two under one heading."""
    for index in range(1, len(columns) - 1):
        two = columns[index : index + 2]
        titled = {tuple(touched) for piece in headings if len(touched := span_of(piece, two)) == 1}
        texts = ("|".join(plain(p.text) for p in line if len(span_of(p, two)) == 1) for line in body)
        if len(titled) < 2 and any(map(_HALVES.match, texts)):
            return _join_halves([*columns[:index], around(two), *columns[index + 2 :]], body, headings)
    return columns
