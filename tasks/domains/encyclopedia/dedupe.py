"""This stage keeps each article once, and only as many of each category as its quota allows."""

from collections.abc import Iterator
from dataclasses import dataclass

from hopweave.articles import IngestedArticle
from hopweave.errors import ItemError
from hopweave.graphs.encyclopedia.choice import choose
from hopweave.services.spool import into_shards
from hopweave.tasks.domains.jobs import DedupeJob
from hopweave.tasks.job import Workspace


@dataclass(frozen=True)
class ChooseArticles(DedupeJob):
    stage = "choose"
    version = 2

    def depends_on(self) -> object:
        chosen = self.settings.values_of("seed", "shard_size", "encyclopedia.quotas")
        return sorted(file.digest for file in self.items), chosen

    def work(self, space: Workspace) -> None:
        articles = pictures = 0
        for shard, arrivals in into_shards(self._kept(space), IngestedArticle, self.settings.shard_size):
            space.write(shard, arrivals, IngestedArticle)
            articles += len(arrivals)
            pictures += sum(len(arrival.article.pictures) for arrival in arrivals)
        space.keep(article=articles, picture=pictures)

    def _kept(self, space: Workspace) -> Iterator[tuple[str, IngestedArticle]]:
        def read() -> Iterator[IngestedArticle]:
            return (arrival for file in self.items for arrival in space.read(file, IngestedArticle))

        for found in choose(read, self.settings.encyclopedia.quotas, self.settings.seed, is_whole=self.is_whole):
            if isinstance(found, IngestedArticle):
                yield found.article.title, found
            else:
                space.reject(found.unit, found.id, ItemError(found.reason, found.detail))
