"""This module joins a value that is set over several columns under one heading, such as 71 | .5 or 71.5 | ± | 0.3."""

import re
from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from hopweave.papers import Cell

# What the left cell ends with, what the right one starts with, and what goes between them.
_HALVES = [
    (re.compile(rf"(?:{left})\n(?:{right})"), joint)
    for left, right, joint in [
        (r"^[-+\u2212\u2013<>]?[\d,]*", r"[.·]\d|[.·]$|,\d", ""),
        (r"\d[.·,]", r"\d", ""),
        (r"\d%?", r"±", " "),
        (r"±", r"[\d.]", " "),
        (r"\d", r"[-\u2013]$", ""),
        (r"\d[-\u2013]", r"[-\u2212]?[\d.]", ""),
        (r"^[-+\u2212<>≤≥]", r"[\d.]", ""),
    ]
]


def join_split_values(cells: Sequence[Cell], header_rows: int) -> list[Cell]:
    """The text of a right half moves to the left, and leaves its column empty."""
    columns: defaultdict[int, dict[int, Cell]] = defaultdict(dict)
    for cell in cells:
        columns[cell.column][cell.row] = cell
    left: dict[int, Cell] = {}
    for index in sorted(columns):
        right = columns[index]
        if not _are_halves(left, right, header_rows):
            left = right
            continue
        for row, half in right.items():
            if half.text or half.marks:
                first = left[row]
                text = first.text + (_joint(first, half) or "") + half.text
                left[row] = replace(first, text=text, marks=[*first.marks, *half.marks])
                right[row] = replace(half, text="", marks=[])
    return sorted((cell for column in columns.values() for cell in column.values()), key=lambda c: (c.row, c.column))


def _are_halves(left: dict[int, Cell], right: dict[int, Cell], header_rows: int) -> bool:
    halves = [cell for cell in right.values() if cell.text or cell.marks]
    if not halves or not left or next(iter(left.values())).column == 0:
        return False
    if any(half.row < header_rows or half.columns > 1 or half.row not in left for half in halves):
        return False
    joints = [_joint(left[half.row], half) for half in halves if half.text]
    return all(left[half.row].rows == half.rows for half in halves) and bool(joints) and None not in joints


def _joint(left: Cell, right: Cell) -> str | None:
    pair = f"{left.text[-40:]}\n{right.text[:40]}"
    return next((joint for pattern, joint in _HALVES if pattern.search(pair)), None)
