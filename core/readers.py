"""This module is the public API for writing a reader. `Reader` describes the protocol, and `check_reader` tests one.

The names in `__all__` keep working from release to release. Import them from here, since their own modules may move.
"""

from hopweave.articles import Article, ArticleImage, ArticleLink, ArticleParagraph, FieldValue
from hopweave.errors import ItemError, SourceError
from hopweave.items import Annotation, Thing, ThingRelation
from hopweave.papers import BibliographyEntry, Paragraph
from hopweave.sources.base import Files, Reader, Skipped, SourceFile
from hopweave.sources.encyclopedia.base import Redirect
from hopweave.sources.files import read_text
from hopweave.sources.papers.base import ExhibitDraft, Manuscript, TableCell, TableLayout
from hopweave.sources.plugin_guard import PluginError
from hopweave.sources.videos.base import Track
from hopweave.tasks.domains.reader_check import check_reader

__all__ = [
    "Annotation",
    "Article",
    "ArticleImage",
    "ArticleLink",
    "ArticleParagraph",
    "BibliographyEntry",
    "ExhibitDraft",
    "FieldValue",
    "Files",
    "ItemError",
    "Manuscript",
    "Paragraph",
    "PluginError",
    "Reader",
    "Redirect",
    "Skipped",
    "SourceError",
    "SourceFile",
    "TableCell",
    "TableLayout",
    "Thing",
    "ThingRelation",
    "Track",
    "check_reader",
    "read_text",
]
