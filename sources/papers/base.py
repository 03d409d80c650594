"""This module defines what a reader of papers gives: a manuscript, whose tables and figures are not yet read."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from hopweave.papers import BibliographyEntry, Paragraph


@dataclass(frozen=True)
class TableCell:
    """This is a cell as it is written, before spans give it a place."""

    text: str
    rows: int = 1
    columns: int = 1


@dataclass(frozen=True)
class TableLayout:
    """A layout holds a table's rows, less the places that spans cover. `header_rows` is None if it is unknown."""

    rows: Sequence[Sequence[TableCell]]
    header_rows: int | None = None
    lost_columns: Sequence[int] = ()
    """The printed table's columns, counted from 1, that could not be read and are not in `rows`."""
    rules: Collection[tuple[int, int]] | None = None
    """The places in the label columns that have a rule above them. None if the reader has grouped the rows itself."""

    LABEL_COLUMNS: ClassVar = 3


@dataclass(frozen=True, kw_only=True)
class ExhibitDraft:
    """This is an unread table or figure. An ItemError from `layout` or `panels` costs only this one."""

    id: str
    is_table: bool
    label: str | None
    caption: str
    notes: Sequence[str] = ()
    layout: Callable[[], TableLayout] | None = None
    panels: Callable[[], list[bytes]] | None = None
    continues: bool = False
    """Whether its markup says that it goes on from the one before it."""


@dataclass(frozen=True, kw_only=True)
class Manuscript:
    """This is a paper as its reader found it. Its texts may still hold the marks that `papers.text` defines."""

    id: str
    title: str
    language: str | None = None
    licence: str | None = None
    paragraphs: list[Paragraph]
    drafts: list[ExhibitDraft]
    references: list[BibliographyEntry] = field(default_factory=list)
