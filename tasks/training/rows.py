"""This module lays out a trainer's rows: a TRL export in a chosen order, with general rows among them."""

import random
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from hopweave.tasks.training.general import GeneralData, Row


class RowLocation(NamedTuple):
    """Where a row is found: in the general data, or else in the export."""

    is_general: bool
    row: int


def shuffled(count: int, seed: int) -> Iterator[int]:
    """Passes over `count` rows without end, each in a new order."""
    generator = random.Random(seed)
    while True:
        yield from generator.sample(range(count), count)


def mix(order: Sequence[int], total: int, general: int, seed: int) -> list[RowLocation]:
    """Fills `order` up to `total` with some of `general` rows, evenly, so that every stretch has the same share."""
    added = total - len(order)
    own, others = iter(order), islice(shuffled(general, seed), added)
    turns = ((n + 1) * added // total > n * added // total for n in range(total))
    return [RowLocation(is_general, next(others if is_general else own)) for is_general in turns]


def dataset_of(
    places: Sequence[RowLocation], exported: Any, general: GeneralData | None, columns: Sequence[str]
) -> Any:
    """Makes a dataset that reads rows on demand, so no image is copied and the sources need no shared schema."""
    from datasets import Dataset

    def read(place: RowLocation) -> Row:
        return general[place.row] if general and place.is_general else dict(exported[place.row])

    def read_batch(batch: dict[str, list[int]]) -> dict[str, list[Any]]:
        rows = [read(places[number]) for number in batch["place"]]
        return {column: [row.get(column) for row in rows] for column in columns}

    return Dataset.from_dict({"place": range(len(places))}).with_transform(read_batch)
