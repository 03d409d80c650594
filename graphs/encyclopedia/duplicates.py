"""This module finds the copies of one article in all the sources, and merges them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from msgspec.structs import replace
from networkx.utils import UnionFind

from hopweave.articles import ArticleImage, IngestedArticle
from hopweave.graphs.encyclopedia.names import key
from hopweave.graphs.encyclopedia.summaries import ArticleSummary
from hopweave.splits import strictest

Value = TypeVar("Value")


def copies(cards: Sequence[ArticleSummary]) -> list[list[ArticleSummary]]:
    """Groups the articles by subject, the best copy first. A shared title alone does not make two records one."""
    sets = UnionFind(range(len(cards)))
    first: dict[tuple[str, ...], int] = {}
    for index, card in enumerate(cards):
        for mark in _marks(card):
            sets.union(index, first.setdefault(mark, index))
    for index, alias in _redirects(cards):
        if ("page", alias) in first:
            sets.union(index, first["page", alias])
    return sorted(sorted(cards[index] for index in group) for group in sets.to_sets())


def merge(arrivals: Sequence[IngestedArticle]) -> IngestedArticle:
    """Joins the first copy's text with the fields, names and pictures of all, in the strictest pinned split."""
    best, articles = arrivals[0].article, [arrival.article for arrival in arrivals]
    names = (name for article in articles for name in (article.title, *article.aliases))
    article = replace(
        best,
        kind=next((article.kind for article in articles if article.kind), None),
        aliases=_once(name for name in names if name != best.title),
        categories=_once(category for article in articles for category in article.categories),
        claims=[claim for article in articles for claim in article.claims],
        pictures=_pictures(picture for article in articles for picture in article.pictures),
    )
    pin = strictest(arrival.split for arrival in arrivals if arrival.pinned)
    return IngestedArticle(article, pin or arrivals[0].split, pinned=pin is not None)


def _marks(card: ArticleSummary) -> Iterator[tuple[str, ...]]:
    yield "record", card.id, key(card.title)
    if card.is_page:
        yield "page", key(card.title)
    for picture in card.pictures[:1]:
        yield "picture", picture, card.name


def _redirects(cards: Sequence[ArticleSummary]) -> Iterator[tuple[int, str]]:
    """Yields each page's index with its aliases, except an alias that two titles share."""
    claimants: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for index, card in enumerate(cards):
        for alias in card.aliases if card.is_page else ():
            claimants[alias][key(card.title)] = index
    return ((index, alias) for alias, titles in claimants.items() if len(titles) == 1 for index in titles.values())


def _pictures(pictures: Iterable[ArticleImage]) -> list[ArticleImage]:
    merged: dict[str, ArticleImage] = {}
    for picture in pictures:
        known = merged.get(picture.id, picture)
        merged[picture.id] = replace(
            known,
            caption=known.caption or picture.caption,
            licence=known.licence or picture.licence,
            depicts=_once(known.depicts + picture.depicts),
            lacks=_once(known.lacks + picture.lacks),
        )
    return list(merged.values())


def _once(values: Iterable[Value]) -> list[Value]:
    return list(dict.fromkeys(values))
