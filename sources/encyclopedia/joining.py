"""This module follows redirects, and finds dead links and repeated articles, all of which take the whole source."""

import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator

import msgspec
from msgspec.structs import replace

from hopweave.articles import Article, ArticleImage
from hopweave.errors import ItemError
from hopweave.sources.base import Skipped
from hopweave.sources.encyclopedia.base import PageItem, Redirect
from hopweave.sources.encyclopedia.pictures import PictureFiles
from hopweave.sources.encyclopedia.text import distinct

_LONGEST_CHAIN = 8


class _Titles:
    def __init__(self) -> None:
        self.articles: set[str] = set()
        self.redirects: dict[str, str] = {}

    def follow(self, title: str) -> str:
        for _ in range(_LONGEST_CHAIN):
            if title in self.articles or title not in self.redirects:
                break
            title = self.redirects[title]
        return title


def join(found: Iterable[PageItem], pictures: PictureFiles) -> Iterator[Article | Skipped]:
    """Only titles are held in memory. The articles wait in a temporary file until the last title is known."""
    titles, ids = _Titles(), set[str]()
    with tempfile.TemporaryFile() as spool:
        for item in found:
            if isinstance(item, Skipped):
                yield item
            elif isinstance(item, Redirect):
                titles.redirects[item.title] = item.target
            elif item.id in ids:
                yield Skipped("article", item.id, "duplicate", "an earlier article of the source has its id")
            elif not (item.paragraphs or item.claims or item.pictures):
                yield Skipped("article", item.id, "empty article", "it has no prose, no field and no picture")
            else:
                ids.add(item.id)
                titles.articles.add(item.title)
                spool.write(msgspec.json.encode(item) + b"\n")

        aliases = defaultdict(list)
        for title in sorted(titles.redirects):
            if (target := titles.follow(title)) in titles.articles:
                aliases[target].append(title)
                yield Skipped("article", title, "redirect", f'it is now an alias of "{target}"')
            else:
                yield Skipped("article", title, "dead redirect", f'the source has no article "{target}"')

        spool.seek(0)
        for line in spool:
            article = msgspec.json.decode(line, type=Article)
            article.aliases = [
                name for name in distinct(article.aliases + aliases[article.title]) if name != article.title
            ]
            _follow_links(article, titles)
            yield from _find_pictures(article, pictures)
            yield article


def _follow_links(article: Article, titles: _Titles) -> None:
    for link in article.links:
        link.target = titles.follow(link.target)
        link.dead = link.target not in titles.articles
    article.links = [link for link in article.links if link.target != article.title]
    for claim in article.claims:
        if claim.target:
            claim.target = titles.follow(claim.target)
        elif claim.value in titles.articles and claim.value != article.title:
            claim.target = claim.value


def _find_pictures(article: Article, files: PictureFiles) -> Iterator[Skipped]:
    """A picture that is listed twice, as in a table with a row for each thing that it depicts, becomes one."""
    kept: dict[str, ArticleImage] = {}
    for picture in article.pictures:
        try:
            name = files.find(picture.name)
        except ItemError as error:
            yield Skipped("picture", f"{article.id}: {picture.name}", error.reason, error.detail)
            continue
        first = kept.setdefault(name, replace(picture, name=name))
        first.caption, first.licence = first.caption or picture.caption, first.licence or picture.licence
        first.depicts, first.lacks = distinct(first.depicts + picture.depicts), distinct(first.lacks + picture.lacks)
    for picture in kept.values():
        both = set(map(str.casefold, picture.depicts)) & set(map(str.casefold, picture.lacks))
        picture.depicts = [label for label in picture.depicts if label.casefold() not in both]
        picture.lacks = [label for label in picture.lacks if label.casefold() not in both]
        for label in sorted(both):
            yield Skipped("claim", f"{article.id}: {label}", "contradiction", "it is in both `depicts` and `lacks`")
    article.pictures = list(kept.values())
