"""This module defines the records that paper readers give to the pipeline. They are never published."""

from msgspec import Struct


class Cell(Struct, kw_only=True):
    """A cell at its top left place in the grid. `text` is plain, and `marks` has its footnote marks apart from it."""

    row: int
    column: int
    rows: int = 1
    columns: int = 1
    text: str
    marks: list[str] = []


class Exhibit(Struct, kw_only=True):
    """A table or a figure. A table has `cells`, unless it exists only as a picture; a figure has a `picture`."""

    id: str
    is_table: bool
    label: str | None = None
    caption: str = ""
    notes: list[str] = []
    cells: list[Cell] = []
    header_rows: int = 0
    picture: str | None = None
    """The picture's path in the store."""
    width: int | None = None
    height: int | None = None


class Paragraph(Struct, kw_only=True):
    """A paragraph in plain text, with no markup. `about` has the ids of the exhibits that it refers to."""

    text: str
    section: str = ""
    about: list[str] = []


class BibliographyEntry(Struct, kw_only=True):
    """An entry of the bibliography. `mark` is how the text cites it, such as "[12]" or "Smith et al. (2010)"."""

    mark: str
    authors: list[str] = []
    year: str | None = None
    title: str | None = None


class Paper(Struct, kw_only=True):
    """A paper. Its `id` is its DOI in lower case, or else its arXiv id, or else its file's name."""

    id: str
    title: str
    format: str
    language: str | None = None
    licence: str | None = None
    paragraphs: list[Paragraph]
    exhibits: list[Exhibit]
    references: list[BibliographyEntry] = []
