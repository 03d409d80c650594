"""This module gives a group's label all of its rows, where it is written in only some of them."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import pairwise

from msgspec.structs import replace

from hopweave.errors import ItemError
from hopweave.papers import Cell
from hopweave.sources.papers.base import TableLayout
from hopweave.sources.papers.body import Body
from hopweave.sources.papers.wording import is_dangling, is_number, runs_on
from hopweave.sources.papers.wrapped import joined


def span_groups(body: Body) -> None:
    for column in range(TableLayout.LABEL_COLUMNS):
        bands = [(band, _labels(body, band, column)) for band in _bands(body, column)]
        counts = [len(labels) for band, labels in bands if len(band) > 1 or labels]
        is_regular = len(counts) > 1 and set(counts) == {1}
        for band, labels in bands:
            if not labels or not _can_span(body, band, labels):
                continue
            has_names = not any(is_number(cell.text) for row in band if (cell := body.at(row, column + 1)))
            if is_regular and (has_names or labels[0].rows > 1 or labels[0].row > band.start):
                groups: Sequence[range] | None = [band]
            else:
                groups = _share_out(band, labels)
            for label, rows in zip(labels, groups or (), strict=False):
                body.put(replace(label, row=rows.start, rows=len(rows)))
            if groups is None and has_names and column == 0 and body.at(band.start - 1, 0) and band is not bands[0][0]:
                raise ItemError("uncertain table", f"it is not clear which rows {labels[0].text[:40]!r} labels")


def _bands(body: Body, column: int) -> Iterator[range]:
    """Yields the runs of rows that no rule, heading or label further left divides."""
    start = body.rows.start
    for row in range(body.rows.start, body.rows.stop + 1):
        has_values = any(cell.column > column for cell in body.filled(row))
        label = body.at(row, column)
        is_ruled = (row, column) in body.rules and not (label and label.row < row)
        if not has_values or is_ruled or any(body.at(row, left) != body.at(row - 1, left) for left in range(column)):
            if start < row:
                yield range(start, row)
            start = row + (not has_values)


def _labels(body: Body, band: range, column: int) -> list[Cell]:
    """A label that is wrapped over the rows of its group is given as one."""
    labels = list({cell.row: cell for row in band if (cell := body.at(row, column))}.values())
    pairs = list(pairwise(labels))
    if column > 0 or not pairs or not _can_span(body, band, labels):
        return labels
    if any(is_number(cell.text) for row in band if (cell := body.at(row, 1))):
        return labels
    is_wrapped = all(
        lower.row == upper.row + 1
        and (runs_on(upper.text, lower.text) if len(labels) < len(band) else is_dangling(upper.text))
        for upper, lower in pairs
    )
    if not is_wrapped:
        return labels
    body.put(whole := replace(reduce(joined, labels), rows=labels[-1].row + labels[-1].rows - labels[0].row))
    return [whole]


def _can_span(body: Body, band: range, labels: Sequence[Cell]) -> bool:
    """Says whether a cell can be a group's label, whose rows the next column tells apart. No value can."""
    column = labels[0].column
    return all(body.at(row, column + 1) for row in band) and all(
        (label.column, label.columns) == (column, 1)
        and band.start <= label.row <= band.stop - label.rows
        and any(map(str.isalnum, label.text))
        and (column == 0 or (label.rows > 1 and not is_number(label.text)))
        for label in labels
    )


def _share_out(band: range, labels: Sequence[Cell]) -> list[range] | None:
    """Returns the rows of each label, or None unless all stand at the top, the middle or the foot of theirs."""
    starts, stops = [label.row for label in labels], [label.row + label.rows for label in labels]
    gaps = [start - stop for start, stop in zip([*starts, band.stop], [band.start, *stops], strict=True)]
    if not gaps[0]:
        # Rows that are left over at the end, such as a total, belong to a group only if each group has some.
        ends = [*starts[1:], band.stop if all(gaps[1:]) else stops[-1]]
        return [
            range(label.row, end if label.rows > 1 else label.row + 1) for label, end in zip(labels, ends, strict=True)
        ]
    if len(labels) > 1 and not gaps[-1] and all(gaps[:-1]) and all(label.rows > 1 for label in labels):
        return [range(start, stop) for start, stop in pairwise([band.start, *stops])]
    # In a group of an even number of rows, the label stands just above or just below the middle.
    for extra in (0, 1, -1):
        edges = [band.start]
        for start, stop, limit in zip(starts, stops, [*starts[1:], band.stop], strict=True):
            edge = stop + start - edges[-1] + extra
            edges += [edge] if stop <= edge <= limit else []
        if len(edges) > len(labels) and edges[-1] == band.stop and (gaps[-1] or len(labels) > 1):
            return [range(start, stop) for start, stop in pairwise(edges)]
    return None
