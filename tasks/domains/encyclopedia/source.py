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
from hopweave.services.spool import into_shards
from hopweave.settings import Settings, SourceSettings
from hopweave.sources.base import Skipped, SourceFile
from hopweave.sources.encyclopedia.pictures import store_picture
from hopweave.sources.encyclopedia.registry import Source, read_articles
from hopweave.splits import split_of
from hopweave.tasks.domains.listing import Listing, list_files
from hopweave.tasks.job import Job, ReadJob, Workspace


class Listed(Struct):
    """An article whose pictures are not yet opened. `files[i]` is `article.pictures[i]`."""

    article: Article
    files: list[InputFile]


def list_articles(source: SourceSettings, out: str) -> Iterator[Listed | Skipped]:
    return _articles_in(source, list_files(source, out))


def _articles_in(source: SourceSettings, listing: Listing) -> Iterator[Listed | Skipped]:
    files, picked = listing
    if first := min(picked, default=None):
        # A table may name a file in `media` by the way there from its own folder.
        root = files[first].location.removesuffix(first)
        files = {posixpath.relpath(file.location, root): file for file in files.values()} | files
    openable = {name: SourceFile(name, file.open) for name, file in files.items()}
    for found in read_articles(sorted(picked), Source(source, openable)):
        yield found if isinstance(found, Skipped) else Listed(found, [files[each.name] for each in found.pictures])


def ingest_article(
    listed: Listed, source: SourceSettings, settings: Settings, save: Save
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
class ReadArticles(ReadJob[Listing]):
    """Writes one table of listed articles per shard."""

    version = 3

    def list_source(self) -> Listing:
        return list_files(self.source, self.settings.out)

    def depends_on(self) -> object:
        files, picked = self.found
        layout = self.source.values_of("format", "files", "columns", "fields", "separator", "language")
        return files, sorted(picked), layout, list(self.source.fields), self.settings.shard_size

    def work(self, space: Workspace) -> None:
        articles = pictures = 0
        for shard, part in into_shards(self._listed(space), Listed, self.settings.shard_size):
            space.write(shard, part, Listed)
            articles, pictures = articles + len(part), pictures + sum(len(listed.files) for listed in part)
        space.keep(article=articles, picture=pictures)

    def _listed(self, space: Workspace) -> Iterator[tuple[str, Listed]]:
        for found in _articles_in(self.source, self.found):
            if isinstance(found, Skipped):
                space.reject(found.unit, found.id, ItemError(found.reason, found.detail))
            else:
                yield found.article.id, found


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
        for listed in space.read(self.listed, Listed):
            for found in ingest_article(listed, self.source, self.settings, space.write_media):
                if isinstance(found, Skipped):
                    space.reject(found.unit, found.id, ItemError(found.reason, found.detail))
                else:
                    arrivals.append(found)
        space.write("arrivals", arrivals, IngestedArticle)
        space.keep(article=len(arrivals), picture=sum(len(arrival.article.pictures) for arrival in arrivals))
