"""The encyclopedia's stages as jobs. Each sees the whole domain, because any article may name any other."""

from collections.abc import Iterator
from dataclasses import dataclass

from hopweave.articles import IngestedArticle
from hopweave.errors import ItemError, SourceError
from hopweave.graphs.encyclopedia.choice import choose
from hopweave.manifest import TableFile
from hopweave.prompts.templates import Prompts
from hopweave.records import World
from hopweave.services.spool import into_shards
from hopweave.tasks.domains.encyclopedia import graph
from hopweave.tasks.domains.encyclopedia.models import PROMPTS
from hopweave.tasks.job import Job, Workspace


@dataclass(frozen=True)
class ChooseArticles(Job):
    """Writes one table of arrivals per shard."""

    stage = "choose"
    version = 2

    arrivals: tuple[TableFile, ...]

    def depends_on(self) -> object:
        chosen = self.settings.values_of("seed", "shard_size", "encyclopedia.quotas")
        return sorted(file.digest for file in self.arrivals), chosen

    def work(self, space: Workspace) -> None:
        articles = pictures = 0
        for shard, arrivals in into_shards(self._kept(space), IngestedArticle, self.settings.shard_size):
            space.write(shard, arrivals, IngestedArticle)
            articles += len(arrivals)
            pictures += sum(len(arrival.article.pictures) for arrival in arrivals)
        space.keep(article=articles, picture=pictures)

    def _kept(self, space: Workspace) -> Iterator[tuple[str, IngestedArticle]]:
        def read() -> Iterator[IngestedArticle]:
            return (arrival for file in self.arrivals for arrival in space.read(file, IngestedArticle))

        for found in choose(read, self.settings.encyclopedia.quotas, self.settings.seed):
            if isinstance(found, IngestedArticle):
                yield found.article.title, found
            else:
                space.reject(found.unit, found.id, ItemError(found.reason, found.detail))


@dataclass(frozen=True)
class BuildEntries(Job):
    """Writes one table of entries per shard, and one for the entities that have no article."""

    stage = "graph"
    version = graph.VERSION

    arrivals: tuple[TableFile, ...]

    @property
    def uses_models(self) -> bool:
        return bool(self.settings.encyclopedia.model or self.settings.encyclopedia.vision_model)

    def depends_on(self) -> object:
        chosen = self.settings.encyclopedia.values_of("same", "model", "vision_model", "max_characters")
        prompts = self.uses_models and [Prompts(self.settings.prompts).source(name) for name in PROMPTS]
        return [file.digest for file in self.arrivals], chosen, prompts

    def work(self, space: Workspace) -> None:
        def read() -> Iterator[list[IngestedArticle]]:
            return (space.read(file, IngestedArticle) for file in self.arrivals)

        count, is_askable = 0, False
        models = self.models(space)
        for number, entries in enumerate(graph.build_entries(read, self.settings, models)):
            space.write(f"entries{number}", entries, World)
            count, is_askable = count + len(entries), is_askable or graph.shows_anything(entries)
        if not is_askable:
            raise SourceError(graph.NOTHING_SEEN)
        space.keep(subject=count)
