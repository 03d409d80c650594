"""This module reads a user's own table of articles, with the tables of links, categories and images beside it."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

from hopweave.articles import Article, ArticleLink
from hopweave.errors import ItemError, SourceError
from hopweave.settings import Column, Companion, SourceSettings
from hopweave.sources.base import Files, Skipped
from hopweave.sources.encyclopedia.base import ArticleReader, PageItem
from hopweave.sources.encyclopedia.columns import Columns
from hopweave.sources.encyclopedia.prose import read_prose
from hopweave.sources.encyclopedia.tables import CollectionRow, rows_in
from hopweave.sources.encyclopedia.text import distinct, link_to, normal_path, tidy, title_of
from hopweave.sources.files import read_text, stem_of, suffix_of

SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson")
_SIDE_TABLES: dict[Companion, Column] = {"categories": "categories", "links": "links", "images": "image"}
_Named = TypeVar("_Named")


class CollectionReader(ArticleReader):
    name, version, suffixes = "collection", 1, SUFFIXES
    reads_together = True

    def read(self, names: Sequence[str], files: Files) -> Iterator[PageItem]:
        columns = Columns(self.source)
        sides = {companion: name for companion in _SIDE_TABLES if (name := _side_table(companion, self.source, files))}
        mains = [name for name in names if name not in sides.values()]
        keys, unheaded = columns.names("id", "title"), [] if self.source.columns else ["id"]
        mains = [name for name in mains if stem_of(name).lower() == "articles"] or mains
        tables = [rows_in(files[name], keys, unheaded if suffix_of(name) == ".tsv" else []) for name in mains]
        side_rows = {
            companion: rows_in(
                files[name],
                columns.names("article", "id", "title"),
                [columns.names(column)[0] for column in ("article", _SIDE_TABLES[companion])],
            )
            for companion, name in sides.items()
        }
        rows = [row for table in (*tables, *side_rows.values()) for row in table]
        columns.check(row for row in rows if isinstance(row, CollectionRow))
        yield from (row for row in rows if isinstance(row, Skipped))
        empty = (name for name, table in zip(mains, tables, strict=True) if not table)
        yield from (Skipped("file", name, "broken file", "it has no rows; export it again") for name in empty)

        texts = _texts(self.source, files)
        records = [row for table in tables for row in table if isinstance(row, CollectionRow)]
        titled = any(columns.raw(row, "title") for row in records)
        articles, origins = [], []
        for row in records:
            try:
                articles.append(_article(row, columns, texts, files, titled=titled))
                origins.append(row)
            except ItemError as error:
                yield Skipped("article", row.place, error.reason, error.detail)
        by_name = _by_name(articles)
        for table in side_rows.values():
            yield from _attach([row for row in table if isinstance(row, CollectionRow)], columns, by_name)
        for article, row in zip(articles, origins, strict=True):
            # The record may say what its picture shows, and leave the file's name to the table of images.
            if article.pictures and not columns.one(row, "image"):
                article.pictures.insert(1, columns.picture(article.pictures[0].name, row))
            titles = (_linked_title(link.target, by_name) for link in article.links)
            article.links = [link_to(title, article.paragraphs) for title in distinct(titles)]
            yield article


def _side_table(companion: Companion, source: SourceSettings, files: Files) -> str | None:
    if (stated := source.files.get(companion)) is None:
        return next((name for suffix in SUFFIXES if (name := companion + suffix) in files), None)
    if not (found := [name for name in files if tidy(name) == tidy(normal_path(stated))]):
        raise SourceError(f'"{stated}" is not beside {source.path}; check `{companion}` in [sources.files]')
    return found[0]


def _texts(source: SourceSettings, files: Files) -> dict[str, str]:
    """Returns the files of prose, by the titles or ids that they are named for."""
    stated = source.files.get("texts")
    folder = tidy(normal_path(stated or "texts"))
    texts = {stem_of(name): name for name in files if tidy(posixpath.dirname(name)) == folder}
    if stated and not texts:
        raise SourceError(f'"{stated}" is no folder beside {source.path}; check `texts` in [sources.files]')
    return {_loosely(stem): name for stem, name in texts.items()} | texts


def _article(row: CollectionRow, columns: Columns, texts: dict[str, str], files: Files, *, titled: bool) -> Article:
    id, title = columns.one(row, "id"), columns.one(row, "title")
    if not titled:
        id = title = _loosely(id)
    if not title:
        raise ItemError("no title", f"fill in its {columns.names('title')[0]}")
    text = "\n\n".join(columns.raw(row, "text"))
    if not text.strip() and (name := _find(id, texts) or _find(title, texts)):
        text = read_text(files[name])
    paragraphs, claims = read_prose(text)
    return Article(
        id=id or title,
        title=title,
        kind=columns.one(row, "kind").lower() or None,
        aliases=columns.many(row, "aliases"),
        categories=columns.many(row, "categories"),
        paragraphs=paragraphs,
        claims=columns.claims(row) + claims,
        links=[ArticleLink(target=target) for target in columns.many(row, "links")],
        pictures=list(columns.pictures(row)),
        licence=columns.one(row, "licence") or None,
    )


def _by_name(articles: Sequence[Article]) -> dict[str, list[Article]]:
    """An id comes before a title, which several records may share."""
    by_title: dict[str, list[Article]] = {}
    for article in articles:
        by_title.setdefault(_loosely(article.title), []).append(article)
    by_id = {article.id: [article] for article in reversed(articles)}
    return by_title | {_loosely(id): found for id, found in by_id.items()} | by_id


def _loosely(name: str) -> str:
    """Normalises a name as a wiki does a title, except that the sign in "Study #2" is part of the name."""
    return title_of(name.replace("#", "%23"))


def _find(name: str, known: Mapping[str, _Named]) -> _Named | None:
    """Looks a name up as it is written, and only then loosely, since "xQ7" and "XQ7" may be two ids."""
    return known.get(name) or known.get(_loosely(name))


def _linked_title(target: str, by_name: dict[str, list[Article]]) -> str:
    """A link may point into an article, as "Lion#Diet" does."""
    known = _find(target, by_name) or _find(re.sub(r"(?<=\S)#.*", "", target), by_name)
    return known[0].title if known else target


def _attach(rows: Sequence[CollectionRow], columns: Columns, by_name: dict[str, list[Article]]) -> Iterator[Skipped]:
    for row in rows:
        name = columns.one(row, "article") or columns.one(row, "id") or columns.one(row, "title")
        match _find(name, by_name):
            case [article]:
                article.categories = distinct(article.categories + columns.many(row, "categories"))
                article.links += [ArticleLink(target=target) for target in columns.many(row, "links")]
                article.pictures += columns.pictures(row)
            case None:
                yield Skipped("row", row.place, "unknown article", f'no article has the id or title "{name}"')
            case _:
                yield Skipped("row", row.place, "ambiguous article", f'several have the title "{name}"; give the id')
