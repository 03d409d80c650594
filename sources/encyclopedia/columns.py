"""This module reads a collection's rows through the column mapping in its settings."""

import re
from collections.abc import Iterable, Iterator
from typing import get_args

from hopweave.articles import ArticleImage, FieldValue
from hopweave.config import suggest
from hopweave.errors import SourceError
from hopweave.settings import Column, SourceSettings
from hopweave.sources.encyclopedia.tables import CollectionRow
from hopweave.sources.encyclopedia.text import distinct, field_of, tidy
from hopweave.sources.sheets import heading

_ALSO: dict[Column, tuple[str, ...]] = {
    "categories": ("category",),
    "image": ("images",),
    "licence": ("license",),
    "links": ("link", "target"),
}
_BLANKS = frozenset({"n/a", "#n/a", "nan", "null", "-", "?"})
_THOUSANDS = re.compile(r"(?<![\w,])\d{1,3}(?:,\d{3})+(?!\d)")
_NAMES = ("id", "title", "article")


class Columns:
    """This maps the columns of one source to what they mean."""

    def __init__(self, settings: SourceSettings) -> None:
        self._settings = settings
        self._names: dict[Column, tuple[str, ...]] = {
            column: (column, *_ALSO.get(column, ())) for column in get_args(Column)
        }
        self._names |= {column: (heading(name),) for column, name in settings.columns.items()}
        self._taken = {name.partition(".")[0] for names in self._names.values() for name in names}

    def names(self, *columns: Column) -> list[str]:
        return distinct(name for column in columns for name in self._names[column])

    def check(self, rows: Iterable[CollectionRow]) -> None:
        """Raises if the settings name a column that no row has, which would otherwise read as an empty one."""
        present = sorted({name for row in rows for name in row.cells})
        for name in (*self._settings.columns.values(), *self._settings.fields.values()):
            if heading(name) not in present:
                raise SourceError(f'{self._settings.path} has no column "{name}"; {suggest(name, present)}')

    def raw(self, row: CollectionRow, column: Column) -> list[str]:
        return [value for name in self._names[column] for value in row.cells.get(name, ())]

    def one(self, row: CollectionRow, column: Column) -> str:
        """A record may really be called "Null", so a name is never taken for a blank."""
        values = filter(None, map(_value, self.raw(row, column)))
        return next((value for value in values if column in _NAMES or value.lower() not in _BLANKS), "")

    def many(self, row: CollectionRow, column: Column) -> list[str]:
        return self._split(self.raw(row, column))

    def claims(self, row: CollectionRow) -> list[FieldValue]:
        """Returns the columns that `fields` names, or else all those that mean nothing else."""
        fields = {field: heading(name) for field, name in self._settings.fields.items()} or {
            name.removeprefix("fields."): name
            for name in row.cells
            if name and name.partition(".")[0] not in self._taken
        }
        return [
            FieldValue(field=field_of(field), value=value)
            for field, name in fields.items()
            for value in self._split(map(_with_whole_numbers, row.cells.get(name, ())))
        ]

    def pictures(self, row: CollectionRow) -> Iterator[ArticleImage]:
        """What a row says of a picture holds for its first one only."""
        for index, name in enumerate(self.many(row, "image")):
            yield (
                ArticleImage(name=name, licence=self.one(row, "licence") or None) if index else self.picture(name, row)
            )
        for name in self._names["image"]:
            for inner in row.nested.get(name, ()):
                yield from self.pictures(inner)

    def picture(self, name: str, row: CollectionRow) -> ArticleImage:
        return ArticleImage(
            name=name,
            caption=self.one(row, "caption"),
            licence=self.one(row, "licence") or None,
            depicts=self.many(row, "depicts"),
            lacks=self.many(row, "lacks"),
        )

    def _split(self, cells: Iterable[str]) -> list[str]:
        # Lists that are split at commas write a comma within a value in its full-width form.
        parts = (part for cell in cells for part in cell.split(self._settings.separator))
        values = (_value(part).replace("\N{FULLWIDTH COMMA}", ",") for part in parts)
        return distinct(value for value in values if value.lower() not in _BLANKS)


def _with_whole_numbers(cell: str) -> str:
    """Keeps a number such as 12,500 whole in a list that is split at commas."""
    return _THOUSANDS.sub(lambda number: number[0].replace(",", "\N{FULLWIDTH COMMA}"), cell)


def _value(cell: str) -> str:
    """Returns the same text whether a spreadsheet wrote an id or a year as 1880 or as 1880.0."""
    return re.sub(r"^(\d+)\.0$", r"\1", tidy(cell))
