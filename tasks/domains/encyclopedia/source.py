"""The read and ingest stages: a source's articles, cut into shards, and then the pictures of each."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass

from msgspec import Struct
from msgspec.structs import replace

from hopweave.articles import Article, ArticleImage, IngestedArticle
from hopweave.callbacks import Save
from hopweave.errors import ItemError
from hopweave.manifest import TableFile
from hopweave.services.inputs import InputFile
from hopweave.settings import Settings, SourceSettings
from hopweave.sources.base import Skipped, SourceFile
from hopweave.sources.encyclopedia.pictures import store_picture
from hopweave.sources.encyclopedia.reading import read_articles
from hopweave.splits import split_of
from hopweave.tasks.domains.listing import openable
from hopweave.tasks.domains.read import ReadJob
from hopweave.tasks.job import Job, Workspace
from hopweave.tasks.stage_log import StageLog


class ListedArticle(Struct):
    """An article whose pictures are not yet opened. `files[i]` is `article.pictures[i]`."""

    article: Article
    files: list[InputFile]


def ingest_article(
    listed: ListedArticle, source: SourceSettings, settings: Settings, save: Save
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


@dataclass(frozen=True)
class ReadArticles(ReadJob[ListedArticle]):
    version = 3
    entry_type = ListedArticle

    def id_of(self, entry: ListedArticle) -> str:
        return entry.article.id

    def entries(self, log: StageLog) -> Iterator[ListedArticle]:
        log.keep(article=0, picture=0)
        files, picked = self.listing.files, self.listing.picked
        if picked:
            # A table may name a file in `media` by the way there from its own folder.
            root = files[picked[0]].location.removesuffix(picked[0])
            files = {posixpath.relpath(file.location, root): file for file in files.values()} | files
        for found in read_articles(self.source, picked, openable(files)):
            if isinstance(found, Skipped):
                log.reject(found.unit, found.id, found.error)
            else:
                log.keep(article=1, picture=len(found.pictures))
                yield ListedArticle(found, [files[picture.name] for picture in found.pictures])


@dataclass(frozen=True)
class IngestArticles(Job):
    """Writes the table `arrivals`."""

    stage = "ingest"
    version = 2

    source: SourceSettings
    listed: TableFile

    def depends_on(self) -> object:
        source = self.source.values_of("split", "licence", "kind"), sorted(self.source.exclude)
        return self.listed.digest, source, self.settings.values_of("splits")

    def work(self, space: Workspace) -> None:
        arrivals = []
        for listed in space.read(self.listed, ListedArticle):
            for found in ingest_article(listed, self.source, self.settings, space.write_media):
                if isinstance(found, Skipped):
                    space.reject(found.unit, found.id, found.error)
                else:
                    arrivals.append(found)
        space.write("arrivals", arrivals, IngestedArticle)
        space.keep(article=len(arrivals), picture=sum(len(arrival.article.pictures) for arrival in arrivals))
