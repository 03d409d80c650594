"""What a paper reader takes and gives."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from msgspec import Struct

from hopweave.papers import BibliographyEntry, Paragraph
from hopweave.sources.base import Skipped, SourceFile

Files = Mapping[str, SourceFile]


class Bundle(Struct):
    """Files that can be read apart from all others. Names are relative to the source, and `members` includes `main`."""

    name: str
    format: str
    main: str
    members: list[str]


@dataclass(frozen=True)
class Entry:
    """A cell as it is written, before spans give it a place."""

    text: str
    rows: int = 1
    columns: int = 1


@dataclass(frozen=True)
class Layout:
    """A table's rows, which leave out the places that spans cover. `header_rows` is None where nothing marks them."""

    rows: Sequence[Sequence[Entry]]
    header_rows: int | None = None
    lost_columns: Sequence[int] = ()
    """The printed table's columns, counted from 1, that could not be read and are not in `rows`."""
    rules: Collection[tuple[int, int]] | None = None
    """The places in the label columns that have a rule above them. None if the reader has grouped the rows itself."""

    LABEL_COLUMNS: ClassVar = 3


@dataclass(frozen=True, kw_only=True)
class Draft:
    """A table or figure that is not yet read. `layout` and `panels` may raise ItemError, which costs only this one."""

    id: str
    is_table: bool
    label: str | None
    caption: str
    notes: Sequence[str] = ()
    layout: Callable[[], Layout] | None = None
    panels: Callable[[], list[bytes]] | None = None
    continues: bool = False
    """Whether its markup says that it goes on from the one before it."""


@dataclass(frozen=True, kw_only=True)
class Manuscript:
    """A paper as its reader found it. Its texts may still hold the signs that `text` defines."""

    id: str
    title: str
    language: str | None = None
    licence: str | None = None
    paragraphs: list[Paragraph]
    drafts: list[Draft]
    references: list[BibliographyEntry] = field(default_factory=list)


@dataclass(frozen=True)
class PaperFormat:
    """An input format. `find` looks only at the start of a file, and `read` sees only the bundle's members."""

    find: Callable[[Files], Iterator[Bundle]]
    read: Callable[[str, Files], Iterator[Manuscript | Skipped]]
