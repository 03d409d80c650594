"""This module reads a table's body: which lines are rows, and which cells span several rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from hopweave.sources.papers.pdf.columns import place
from hopweave.sources.papers.pdf.geometry import Box, TextRun, around
from hopweave.sources.papers.pdf.groups import (
    centred_label,
    has_one_label,
    join_labels,
    stretch_labels,
    with_labels_on_top,
)
from hopweave.sources.papers.pdf.ruling import Line, RuledText, is_value, piece_of, uncertain
from hopweave.sources.papers.pdf.slots import PlacedText
from hopweave.sources.papers.pdf.wraps import LABELS, Cells, Wraps, ends_of, has_values, is_tail, middle_of

BodyRow = dict[range, list[TextRun]]

_MIN_LEADING = 0.8
_BEFORE_COMMA = re.compile(r"\W?\d+ ?,")


def read_body(lines: Sequence[Line], columns: Sequence[Box], ruling: RuledText, start: int) -> list[PlacedText]:
    bands = [[_cells(line, columns) for line in band] for band in _bands(lines, ruling)]
    wraps = Wraps(bands, columns, ruling)
    rules_each_row = len(bands) > 2 and all(_is_one_row(band, wraps) for band in bands)
    has_groups = any(has_values(line) and LABELS not in line for band in bands for line in band)
    labels_each_band = len(bands) > 1 and all(map(has_one_label, bands))
    slots: list[PlacedText] = []
    for band in bands:
        label = centred_label(band, ruling) if len(bands) > 1 and not rules_each_row else []
        rest = [{span: piece for span, piece in line.items() if piece not in label} for line in band]
        groups, floating = ([band], []) if rules_each_row else _interleaved([line for line in rest if line], wraps)
        rows = [_merge(group) for group in (groups if rules_each_row else wraps.join(_with_tails(groups)))]
        places = range(start, start + len(rows))
        found = [
            PlacedText(range(index, index + 1), _widened(span, row, len(columns)), pieces)
            for index, row in enumerate(rows, start)
            for span, pieces in row.items()
        ]
        found += [PlacedText(places, LABELS, label)] if label else []
        found = join_labels([*found, *_spanning(floating, rows, start)], ruling, has_groups=has_groups)
        slots += stretch_labels(found, places, labels_each_band=labels_each_band) if len(bands) > 1 else found
        start += len(rows)
    return with_labels_on_top(slots)


def _bands(lines: Sequence[Line], ruling: RuledText) -> list[list[Line]]:
    bands = [[lines[0]]]
    for upper, lower in pairwise(lines):
        if any(ruling.is_full(rule) and upper[0].middle < rule.middle < lower[0].middle for rule in ruling.rules):
            bands.append([])
        bands[-1].append(lower)
    return bands


def _cells(line: Line, columns: Sequence[Box]) -> Cells:
    cells: Cells = {}
    for piece in line:
        span = place(piece, columns)
        earlier = cells.get(span)
        if earlier and is_value(earlier) and is_value(piece) and earlier.text[-1].isdigit() and piece.text[0].isdigit():
            raise uncertain("two numbers stand in one cell")
        cells[span] = piece_of([*earlier.words, *piece.words]) if earlier else piece
        # In one piece, "71, 5" would be a list.
        if earlier and _BEFORE_COMMA.fullmatch(earlier.text) and piece.text.isdigit():
            cells[span] = replace(cells[span], text=earlier.text + piece.text)
    if any(len(span) > 1 and sum(map(is_value, piece.words)) > 1 for span, piece in cells.items() if len(cells) > 1):
        raise uncertain("numbers run together across columns")
    return cells


def _is_one_row(lines: Sequence[Cells], wraps: Wraps) -> bool:
    if any(map(has_values, lines)):
        return _has_one_set_of_values(lines)
    return not any(wraps.are_rows(upper, lower) for upper, lower in pairwise(lines))


def _has_one_set_of_values(lines: Sequence[Cells]) -> bool:
    valued = [line for line in lines if has_values(line)]
    uppers = ((ends_of(valued[:index], -1), line) for index, line in enumerate(valued))
    return all(upper.keys().isdisjoint(line) or is_tail(upper, line) for upper, line in uppers)


def _interleaved(band: Sequence[Cells], wraps: Wraps) -> tuple[list[list[Cells]], list[Cells]]:
    """Groups the lines whose cells are centred on each other, and finds those that are centred on two rows."""
    floats = {i for i in range(1, len(band) - 1) if _floats(band[i - 1], band[i], band[i + 1], wraps.pitch)}
    runs = [[0]]
    for index in range(1, len(band)):
        if floats.isdisjoint((index - 1, index)) and not _overlap(band[index - 1], band[index]):
            runs.append([])
        runs[-1].append(index)
    groups: list[list[Cells]] = []
    floating: list[Cells] = []
    for run in runs:
        lines = [band[index] for index in run]
        if len(lines) == 1 or _is_centred_row(lines, wraps):
            groups.append(lines)
            continue
        standing = [band[index] for index in run if index not in floats]
        if any(_overlap(upper, lower) for upper, lower in pairwise(standing)) or {*run[1:-1:2]} != floats & {*run}:
            raise uncertain("its lines do not fall into rows")
        groups += ([line] for line in standing)
        floating += (band[index] for index in run if index in floats)
    return groups, floating


def _overlap(upper: Cells, lower: Cells) -> bool:
    return middle_of(lower) - middle_of(upper) < _MIN_LEADING * next(iter(lower.values())).size


def _floats(above: Cells, line: Cells, below: Cells, pitch: float) -> bool:
    """Says whether a line lies halfway between two neighbours, in columns that they leave empty."""
    reach = max(2 * next(iter(line.values())).size, 1.1 * pitch)
    up, down = middle_of(line) - middle_of(above), middle_of(below) - middle_of(line)
    is_halfway = up + down < reach and max(up, down) < 1.7 * min(up, down)
    return is_halfway and not above.keys().isdisjoint(below) and line.keys().isdisjoint({*above, *below})


def _is_centred_row(lines: Sequence[Cells], wraps: Wraps) -> bool:
    """Says whether lines that reach into each other are one row, and not rows that share a cell."""
    if not _has_one_set_of_values(lines):
        return False
    for upper, lower in zip(lines, lines[2:], strict=False):
        pairs = [(span, upper[span], lower[span]) for span in upper if span in lower]
        if is_tail(upper, lower) or any(wraps.runs_on(*pair) for pair in pairs):
            continue
        # With no sign in the wording, only a label is taken to be wrapped, or a cell beside a row's only values.
        is_beside_values = any(map(has_values, lines)) and not has_values(upper) and not has_values(lower)
        if not (len(pairs) < 2 and (is_beside_values or LABELS in upper)) and not has_values(upper) ^ has_values(lower):
            return False
        if any(is_value(first) or is_value(second) for span, first, second in pairs if span != LABELS):
            return False
    return True


def _with_tails(groups: Sequence[list[Cells]]) -> list[list[Cells]]:
    rows: list[list[Cells]] = []
    for group in groups:
        if rows and is_tail(ends_of(rows[-1], -1), group[0]):
            rows[-1] += group
        else:
            rows.append(list(group))
    return rows


def _merge(lines: Sequence[Cells]) -> BodyRow:
    row: BodyRow = {}
    for line in lines:
        for span, piece in line.items():
            row.setdefault(span, []).append(piece)
    if sum(is_value(piece) and piece.text[0].isdigit() for piece in row.get(LABELS, [])) > 1:
        raise uncertain("a cell has numbers on several lines")
    return row


def _widened(span: range, row: BodyRow, width: int) -> range:
    """Words alone in the middle of a row are a heading for the rows below."""
    is_heading = len(row) == 1 and span != LABELS and not is_value(row[span][0])
    return range(width) if is_heading else span


def _spanning(floating: Sequence[Cells], rows: Sequence[BodyRow], start: int) -> Iterator[PlacedText]:
    middles = [around(piece for pieces in row.values() for piece in pieces).middle for row in rows]
    for line in floating:
        for span, piece in line.items():
            below = start + sum(middle < piece.middle for middle in middles)
            yield PlacedText(range(below - 1, below + 1), span, [piece])
