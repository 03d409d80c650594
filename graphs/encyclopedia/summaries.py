"""This module summarises an article without its text, so that a whole domain's articles fit in memory."""

from typing import NamedTuple, Self

from hopweave.articles import IngestedArticle
from hopweave.graphs.encyclopedia.fields import FieldEntity, kind_of, statements
from hopweave.graphs.encyclopedia.names import bare, key
from hopweave.hashing import digest


class ArticleSummary(NamedTuple):
    """An article without its text. The best copy of an article sorts first. `place` is its index in the input."""

    brevity: int
    tiebreak: str
    place: int
    id: str
    title: str
    kind: str | None
    aliases: frozenset[str]
    categories: frozenset[str]
    pictures: tuple[str, ...]
    is_tagged: bool
    named: tuple[FieldEntity, ...]

    @classmethod
    def of(cls, arrival: IngestedArticle, place: int) -> Self:
        article = arrival.article
        stated = statements(article)
        return cls(
            brevity=-sum(len(paragraph.text) for paragraph in article.paragraphs),
            tiebreak=digest(arrival),
            place=place,
            id=article.id,
            title=article.title,
            kind=kind_of(article, stated),
            aliases=frozenset(map(key, article.aliases)),
            categories=frozenset(map(key, article.categories)),
            pictures=tuple(picture.id for picture in article.pictures),
            is_tagged=any(picture.depicts for picture in article.pictures),
            named=tuple(one.object for one in stated if isinstance(one.object, FieldEntity)),
        )

    @property
    def name(self) -> str:
        return key(bare(self.title))

    @property
    def is_page(self) -> bool:
        """Tells whether this is a wiki's page, known by its title, and not a catalogue's numbered record."""
        return self.brevity < 0 or key(self.id) == key(self.title)
