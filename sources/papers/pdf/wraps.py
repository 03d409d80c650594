"""This module tells which lines of a table's body make one row, because a cell is wrapped over them."""

import re
from collections.abc import Sequence
from itertools import pairwise, starmap

from hopweave.sources.papers.pdf.geometry import Box, TextRun, around
from hopweave.sources.papers.pdf.ruling import MAX_WRAP_LEADING, RuledText, is_value, uncertain
from hopweave.sources.papers.wording import is_aside, is_dangling, starts_small

Cells = dict[range, TextRun]
"""A line's text by the columns that it lies in."""
LABELS = range(1)

_OPEN_VALUE = re.compile(r"\d ?([-\u2013±,;/]|to)$")
# How much speaks for a wrap: the upper line is full, the lines are closer than rows are, or the wording runs on.
_FULL, _CLOSE, _RUNS_ON = 1, 2, 4


def has_values(line: Cells) -> bool:
    return any(is_value(piece) for span, piece in line.items() if span.start > 0)


def middle_of(line: Cells) -> float:
    return around(line.values()).middle


def stops_short(piece: TextRun) -> bool:
    return is_dangling(piece.text) and not is_value(piece)


def is_tail(upper: Cells, lower: Cells) -> bool:
    """Says whether a line only holds the rest of the values above it, such as their spreads."""
    shared = [span for span in lower if span in upper and span != LABELS and is_value(lower[span])]
    if LABELS in upper and LABELS in lower:
        first, second = upper[LABELS], lower[LABELS]
        if not (
            stops_short(first) or second.text[0] == "(" or (starts_small(second.text) and not starts_small(first.text))
        ):
            return False
    return bool(shared) and all(_completes(upper[span].text, lower[span].text) for span in shared)


def _completes(upper: str, lower: str) -> bool:
    return bool(_OPEN_VALUE.search(upper) or is_aside(upper, lower))


def ends_of(row: Sequence[Cells], end: int) -> Cells:
    """Returns the first (0) or last (-1) line of each of a row's cells."""
    return {span: piece for line in (row if end else reversed(row)) for span, piece in line.items()}


class Wraps:
    """This judges lines by their table's habits: how far apart its rows are, and how its cells start and wrap."""

    def __init__(self, bands: Sequence[Sequence[Cells]], columns: Sequence[Box], ruling: RuledText) -> None:
        self._columns, self._ruling = columns, ruling
        self._is_sectioned = _is_sectioned(bands)
        # The columns whose cells may start with a small letter.
        self._small = {span for band in bands for span, piece in band[0].items() if starts_small(piece.text)}
        pairs = [pair for band in bands for pair in pairwise(band)]
        rows = [pair for pair in pairs if self.are_rows(*pair)]
        self._small |= {span for _, lower in rows for span, piece in lower.items() if starts_small(piece.text)}
        self.pitch = min(starmap(_step, rows), default=max(starmap(_step, pairs), default=0))
        # Whether a row's fuller line is its upper one, wherever the wording shows a wrap.
        self._alignments = {
            len(upper) > len(lower)
            for upper, lower in pairs
            if len(upper) != len(lower) and not self.are_rows(upper, lower)
            if any(self.runs_on(span, upper[span], lower[span]) for span in upper if span in lower)
        }

    def are_rows(self, upper: Cells, lower: Cells) -> bool:
        """Says whether two lines that follow each other are plainly two rows."""
        if upper.keys().isdisjoint(lower):
            return False
        if has_values(lower):
            return has_values(upper) and not is_tail(upper, lower)
        is_complete = len(lower) == len(self._columns) and (len(lower) > 2 or len(upper) == 2)
        return is_complete and not any(self.runs_on(span, upper[span], lower[span]) for span in upper if span in lower)

    def runs_on(self, span: range, upper: TextRun, lower: TextRun) -> bool:
        is_small = starts_small(lower.text) and span not in self._small
        return stops_short(upper) or is_small or is_aside(upper.text, lower.text)

    def join(self, rows: list[list[Cells]]) -> list[list[Cells]]:
        """Joins neighbours that a cell is wrapped over, the surest first. A row never gets two lines of values."""
        weights = [self._weigh(rows, index) for index in range(len(rows) - 1)]
        for weight in range(_FULL + _CLOSE + _RUNS_ON, 0, -1):
            index, has_grown = 0, False
            while index < len(weights):
                # A neighbour that has grown since may have become a row of its own.
                if weights[index] == weight and self._weigh(rows, index):
                    if weight == _RUNS_ON and self._may_head(rows, index + 1):
                        raise _unclear(rows[index + 1][0])
                    rows[index : index + 2] = [rows[index] + rows[index + 1]]
                    del weights[index]
                    has_grown = True
                elif weights[index] == weight and has_grown:
                    raise _unclear(rows[index][-1])
                else:
                    index, has_grown = index + 1, False
        for index, row in enumerate(rows):
            if self._may_be_wrapped(rows, index):
                raise _unclear(row[0])
        return rows

    def _weigh(self, rows: Sequence[list[Cells]], index: int) -> int:
        upper, lower = ends_of(rows[index], -1), ends_of(rows[index + 1], 0)
        pairs = [(span, upper[span], lower[span]) for span in upper if span in lower]
        if not pairs or self.are_rows(upper, lower) or (has_values(upper) and has_values(lower)):
            return 0
        # The line without values only adds to cells that the other has.
        if not any(len(pairs) == len(line) and not has_values(line) for line in (upper, lower)):
            return 0
        if not all(self._may_wrap(first, second) for _, first, second in pairs):
            return 0
        running = [self.runs_on(*pair) for pair in pairs]
        if any(is_value(first) or is_value(second) for span, first, second in pairs if span != LABELS):
            return _RUNS_ON * (all(running) and not has_values(lower))
        is_close = all(second.middle - first.middle < self.pitch - 0.1 * first.size for _, first, second in pairs)
        is_heading = self._is_heading(rows, index) or self._is_heading(rows, index + 1)
        alignments = self._alignments or ({True, False} if pairs[0][0] == LABELS else {True})
        is_usual = (len(upper) > len(lower)) in alignments
        is_full = is_usual and not is_heading and len(upper) != len(lower) and all(self._fills(*p, 1) for p in pairs)
        # A label that starts afresh starts a row, whatever the cells beside it do.
        labels_go_on = all(self.runs_on(*pair) or self._fills(*pair, 1) for pair in pairs if pair[0] == LABELS)
        return _RUNS_ON * (any(running) and labels_go_on) + _CLOSE * is_close + _FULL * is_full

    def _may_wrap(self, upper: TextRun, lower: TextRun) -> bool:
        reach = max(MAX_WRAP_LEADING * lower.size, self.pitch + 0.1 * lower.size)
        is_alike = upper.is_bold == lower.is_bold and not upper.text.endswith(":")
        return is_alike and lower.middle - upper.middle <= reach and not self._ruling.rule_between(upper, lower)

    def _fills(self, span: range, upper: TextRun, lower: TextRun, share: float) -> bool:
        """Says whether the next word would not have fitted in this share of the column."""
        room = around(self._columns[span.start : span.stop]).width * share
        is_long = len(upper.words) > 1 or upper.width > max(0.6 * room, 4 * upper.size)
        return is_long and upper.width + lower.words[0].width > room - lower.size

    def _is_heading(self, rows: Sequence[list[Cells]], index: int) -> bool:
        """Says whether a label with no values is set apart as the heading of the rows under it."""
        row = rows[index]
        if any(line.keys() != {LABELS} for line in row) or index + 1 == len(rows):
            return False
        label, below = row[0][LABELS], ends_of(rows[index + 1], 0).get(LABELS)
        if below is None or self._is_sectioned or label.text.endswith(":") or label.text.isupper():
            return True
        further = ends_of(rows[index + 2], 0).get(LABELS) if index + 2 < len(rows) else None
        is_indented = below.left > label.left + 0.3 * label.size and abs((further or below).left - below.left) < 1
        return is_indented or (label.font, label.is_bold) != (below.font, below.is_bold)

    def _may_head(self, rows: Sequence[list[Cells]], index: int) -> bool:
        """Says whether only its lower case ties a lone label to the row above, while it could head the next row."""
        above, line = ends_of(rows[index - 1], -1), ends_of(rows[index], 0)
        below = ends_of(rows[index + 1], 0) if index + 1 < len(rows) else {}
        if line.keys() != {LABELS} or LABELS not in below or not has_values(above) or not has_values(below):
            return False
        if sum(LABELS in each for each in rows[index - 1]) > 1:  # It is wrapped already, so it is no short name.
            return False
        upper, lower = above[LABELS], line[LABELS]
        if stops_short(upper) or is_aside(upper.text, lower.text) or self._ruling.rule_between(lower, below[LABELS]):
            return False
        return upper.font != lower.font or not self._fills(LABELS, upper, lower, 1)

    def _may_be_wrapped(self, rows: Sequence[list[Cells]], index: int) -> bool:
        """Says whether a label that is left with no values could still be a part of the one above or below it."""
        if any(line.keys() != {LABELS} for line in rows[index]) or self._is_heading(rows, index):
            return False
        pairs = [
            (ends_of(upper, -1).get(LABELS), ends_of(lower, 0).get(LABELS))
            for upper, lower in pairwise(rows[max(index - 1, 0) : index + 2])
        ]
        return any(a and b and self._may_wrap(a, b) and self._fills(LABELS, a, b, 0.6) for a, b in pairs)


def _is_sectioned(bands: Sequence[Sequence[Cells]]) -> bool:
    """Says whether the body is, from its start, a series of lone labels that each have several rows under them."""
    shape = "".join(
        "h" if line.keys() == {LABELS} and not starts_small(line[LABELS].text) else "r" if len(line) > 1 else ""
        for band in bands
        for line in band
    )
    return bool(re.fullmatch(r"(hrr+){2,}", shape))


def _step(upper: Cells, lower: Cells) -> float:
    return middle_of(lower) - middle_of(upper)


def _unclear(line: Cells) -> Exception:
    return uncertain(f'it is unclear which row "{next(iter(line.values())).text}" belongs to')
