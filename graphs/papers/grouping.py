"""This module decides which of a paper's tables and figures share a world."""

from collections.abc import Mapping
from random import Random

from hopweave.graphs.papers.grid import Table
from hopweave.papers import Paper

MIN_ROWS = 2
"""With fewer, a row has no decoy."""
_MIN_SHARED_NAMES = 2


def group_exhibits(paper: Paper, tables: Mapping[str, Table], most: int, rng: Random) -> list[list[str]]:
    """Groups of the ids in `tables`, in the paper's order. A picture that no group has room for is in none.

    Tables that name the same rows go together, so that a question can step from one to the other. An exhibit that has
    no rows joins the group that the same paragraphs speak of.
    """
    pending = [id for id, table in tables.items() if len(table.rows) >= MIN_ROWS and table.columns]
    pictures = [id for id in tables if id not in pending]
    rng.shuffle(pending)
    groups = []
    while pending:
        host = pending.pop()
        shared = {id: _shared_names(tables[host], tables[id]) for id in pending}
        partners = sorted((id for id in pending if shared[id] >= _MIN_SHARED_NAMES), key=lambda id: -shared[id])
        groups.append([host, *partners[: most - 1]])
        pending = [id for id in pending if id not in groups[-1]]
    for id in pictures:
        neighbours = [other for paragraph in paper.paragraphs if id in paragraph.about for other in paragraph.about]
        if roomy := [group for group in groups if len(group) < most]:
            max(roomy, key=lambda group: (sum(map(neighbours.count, group)), -len(group))).append(id)
    order = [exhibit.id for exhibit in paper.exhibits]
    return [sorted(group, key=order.index) for group in groups]


def _shared_names(one: Table, other: Table) -> int:
    """The rows of either that the other mentions, in any cell."""

    def mentioned(table: Table, by: Table) -> int:
        texts = {cell.text for row in by.grid for cell in row if cell and any(map(str.isalpha, cell.text))}
        return sum(row.name in texts for row in table.rows)

    return max(mentioned(one, other), mentioned(other, one))
