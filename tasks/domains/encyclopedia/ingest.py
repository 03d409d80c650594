"""The ingest stage of articles stores the pictures of each, and gives it a split."""

from collections.abc import Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from hopweave.articles import ArticleImage, IngestedArticle
from hopweave.callbacks import Save
from hopweave.errors import ItemError
from hopweave.settings import Settings, SourceSettings
from hopweave.sources.base import Skipped, SourceFile
from hopweave.sources.encyclopedia.pictures import store_picture
from hopweave.splits import split_of
from hopweave.tasks.domains.encyclopedia.source import FoundArticle
from hopweave.tasks.domains.jobs import IngestJob
from hopweave.tasks.job import Workspace


@dataclass(frozen=True)
class IngestArticles(IngestJob):
    version = 2

    def depends_on(self) -> object:
        source = self.source.values_of("split", "licence", "kind"), sorted(self.source.exclude)
        return self.listed.digest, source, self.settings.values_of("splits")

    def work(self, space: Workspace) -> None:
        arrivals = []
        for listed in space.read(self.listed, FoundArticle):
            for found in ingest_article(listed, self.source, self.settings, space.write_media):
                if isinstance(found, Skipped):
                    space.reject(found.unit, found.id, found.error)
                else:
                    arrivals.append(found)
        space.write("arrivals", arrivals, IngestedArticle)
        space.keep(article=len(arrivals), picture=sum(len(arrival.article.pictures) for arrival in arrivals))


def ingest_article(
    listed: FoundArticle, source: SourceSettings, settings: Settings, save: Save
) -> Iterator[IngestedArticle | Skipped]:
    article = listed.article
    if not {article.id.casefold(), article.title.casefold()}.isdisjoint(map(str.casefold, source.exclude)):
        yield Skipped("article", article.id, "excluded", "listed in the source's `exclude`")
        return
    pictures: list[ArticleImage] = []
    for picture, file in zip(article.pictures, listed.files, strict=True):
        try:
            if picture.aside and not pictures:
                raise ItemError("no main picture", "the page's first picture was lost, and no other can stand for it")
            stored = store_picture(picture, SourceFile(picture.name, file.open), save)
            pictures.append(replace(stored, licence=stored.licence or source.licence))
        except ItemError as error:
            yield Skipped("picture", f"{article.id}: {picture.name}", error.reason, error.detail)
    article = replace(
        article, kind=article.kind or source.kind, licence=article.licence or source.licence, pictures=pictures
    )
    # The picture decides, so that two articles or two sources that share it agree.
    split = source.split or split_of(pictures[0].id if pictures else article.id, settings.splits)
    yield IngestedArticle(article, split, pinned=source.split is not None)
