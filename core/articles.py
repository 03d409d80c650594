"""This module defines the records that encyclopedia readers give to the pipeline. They are never published."""

from msgspec import Struct

from hopweave.records import Split


class ArticleParagraph(Struct, kw_only=True):
    """A paragraph in plain text, with no markup or captions. An article's lead has no `section`."""

    text: str
    section: str = ""


class ArticleLink(Struct, kw_only=True):
    """A link to the article whose title is `target`, after redirects. It is `dead` if the source lacks that article."""

    target: str
    paragraph: int | None = None
    span: tuple[int, int] | None = None
    """Where the paragraph names the target, in characters. A link that only a table of links states may have none."""
    dead: bool = False


class FieldValue(Struct, kw_only=True):
    """One value of an infobox field, a column or a Wikidata property. A field with three values gives three."""

    field: str
    """In lower case and with spaces, as in "artist" or "birth place"."""
    value: str
    target: str | None = None
    """The title of the article that the value links to, after redirects."""


class ArticleImage(Struct, kw_only=True):
    """An image of an article. It is not known whether it shows a subject in neither `depicts` nor `lacks`."""

    name: str
    """Its file, as the source names it."""
    caption: str = ""
    licence: str | None = None
    depicts: list[str] = []
    lacks: list[str] = []
    """What it is known not to show."""
    aside: bool = False
    """It illustrates a part of the text, and cannot stand for the subject."""
    id: str = ""
    """The hash of its content. This and the fields below are set when it is stored."""
    path: str = ""
    width: int = 0
    height: int = 0


class Article(Struct, kw_only=True):
    """An article, or a record with no prose. The first picture is the one that stands for its subject."""

    id: str
    """The source's own id for it, or else its title. Two records may have the same title."""
    title: str
    kind: str | None = None
    """A common noun for its subject, such as "painting", where the source gives one."""
    aliases: list[str] = []
    categories: list[str] = []
    paragraphs: list[ArticleParagraph] = []
    claims: list[FieldValue] = []
    links: list[ArticleLink] = []
    pictures: list[ArticleImage] = []
    licence: str | None = None


class IngestedArticle(Struct):
    """An article whose pictures are stored, in its split, which is `pinned` if its source chose it."""

    article: Article
    split: Split
    pinned: bool
