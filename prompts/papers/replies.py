"""This module holds a model's replies about a paper's text and pictures, and decides how much of them to believe."""

from collections.abc import Iterator

from pydantic import BaseModel, ConfigDict

from hopweave.graphs.papers.labels import names
from hopweave.graphs.papers.prose import sentences
from hopweave.graphs.papers.statements import DESCRIBES, Entity, Statement
from hopweave.graphs.papers.tables import LABEL, TableIndex
from hopweave.papers import Cell

_MIN_DESCRIPTION_WORDS = 2


class _Reply(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True, coerce_numbers_to_str=True)


class Description(_Reply):
    """`words` are the text's own, and describe what `label` names."""

    label: str
    words: str


class Descriptions(_Reply):
    descriptions: list[Description]


class Value(_Reply):
    row: str
    column: str
    value: str


class Values(_Reply):
    """What is printed in a figure or in the picture of a table."""

    values: list[Value]


def verified(reply: Descriptions, tables: TableIndex) -> Iterator[Statement]:
    """The descriptions that stand, letter for letter, in a sentence that also names their label."""
    labels = set(tables.labels())
    spans = [(index, span) for index, passage in enumerate(tables.world.passages) for span in sentences(passage.text)]
    for found in reply.descriptions:
        if found.label not in labels or len(found.words.split()) < _MIN_DESCRIPTION_WORDS:
            continue
        holding = [place for place in spans if found.words in tables.world.passages[place[0]].text[slice(*place[1])]]
        # Words that stand in two sentences may describe two things.
        if len(holding) == 1 and not names(found.words, found.label):
            [(index, span)] = holding
            if names(tables.world.passages[index].text[slice(*span)], found.label):
                yield Statement(Entity("description", found.words), DESCRIBES, Entity(LABEL, found.label), index, span)


def cells_of(reply: Values) -> list[Cell]:
    """The values as a grid under one header row. A place that the model fills in two ways is left empty."""
    given: dict[tuple[str, str], set[str]] = {}
    for found in reply.values:
        if found.row and found.column and found.value:
            given.setdefault((found.row, found.column), set()).add(found.value)
    rows = {name: index for index, name in enumerate(dict.fromkeys(row for row, _ in given), 1)}
    columns = {name: index for index, name in enumerate(dict.fromkeys(column for _, column in given), 1)}
    return [
        *(Cell(row=0, column=index, text=name) for name, index in columns.items()),
        *(Cell(row=index, column=0, text=name) for name, index in rows.items()),
        *(
            Cell(row=rows[row], column=columns[column], text=min(values))
            for (row, column), values in given.items()
            if len(values) == 1
        ),
    ]
