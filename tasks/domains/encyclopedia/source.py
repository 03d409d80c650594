"""The read stage of articles lists those of a source, each with the files of its pictures."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass

from msgspec import Struct

from hopweave.articles import Article
from hopweave.services.inputs import InputFile
from hopweave.sources.base import Skipped
from hopweave.sources.encyclopedia.reading import read_articles
from hopweave.tasks.domains.listing import openable
from hopweave.tasks.domains.read import ReadJob
from hopweave.tasks.stage_log import StageLog


class FoundArticle(Struct):
    """This is an article whose pictures are not yet opened. `files[i]` is `article.pictures[i]`."""

    article: Article
    files: list[InputFile]


@dataclass(frozen=True)
class ReadArticles(ReadJob[FoundArticle]):
    version = 3
    entry_type = FoundArticle

    def id_of(self, entry: FoundArticle) -> str:
        return entry.article.id

    def entries(self, log: StageLog) -> Iterator[FoundArticle]:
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
                yield FoundArticle(found, [files[picture.name] for picture in found.pictures])
