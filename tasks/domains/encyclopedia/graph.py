"""The graph stage of articles makes the entries of the whole corpus, a shard at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from hopweave.articles import IngestedArticle
from hopweave.errors import ItemError, SourceError
from hopweave.graphs.encyclopedia.depictions import tagged
from hopweave.graphs.encyclopedia.directory import Directory
from hopweave.prompts.templates import Prompts
from hopweave.records import World
from hopweave.requests import Models
from hopweave.settings import Settings
from hopweave.tasks.domains.encyclopedia.entries import CorpusBuilder
from hopweave.tasks.domains.encyclopedia.models import PROMPTS, look, read_prose
from hopweave.tasks.domains.jobs import CorpusJob
from hopweave.tasks.job import Workspace

NOTHING_SEEN = (
    "no picture is known to show anything, so nothing can be asked; "
    "give the pictures `depicts` tags, or set `vision_model` in [encyclopedia]"
)


def build_entries(
    shards: Callable[[], Iterable[Sequence[IngestedArticle]]], settings: Settings, models: Models | None
) -> Iterator[list[World]]:
    """Reads the shards twice: to learn who is who, and to make their entries. Those with no article come last."""
    chosen = settings.encyclopedia
    directory = Directory((arrival.article for shard in shards() for arrival in shard), chosen.same)
    sights = tagged(directory)
    if models and chosen.vision_model:
        look(directory, sights, settings, models)
    entries = CorpusBuilder(directory, sights)
    for shard in shards():
        articles = [arrival.article for arrival in shard]
        yield entries.of(shard, read_prose(articles, settings, models) if models and chosen.model else {})
    yield list(entries.unwritten())


def shows_anything(entries: Iterable[World]) -> bool:
    return any(fact.seen_in == "image" and not fact.negated for entry in entries for fact in entry.facts)


@dataclass(frozen=True)
class BuildEntries(CorpusJob):
    """Writes one table of entries per shard, and one for the entities that have no article."""

    version = 7

    @property
    def uses_models(self) -> bool:
        return bool(self.settings.encyclopedia.model or self.settings.encyclopedia.vision_model)

    def depends_on(self) -> object:
        chosen = self.settings.encyclopedia.values_of("same", "model", "vision_model", "max_characters")
        prompts = self.uses_models and [Prompts(self.settings.prompts).source(name) for name in PROMPTS]
        return [file.digest for file in self.items], chosen, prompts

    def work(self, space: Workspace) -> None:
        def read() -> Iterator[list[IngestedArticle]]:
            return (space.read(file, IngestedArticle) for file in self.items)

        count, is_askable = 0, False
        models = self.models(space)
        for number, entries in enumerate(build_entries(read, self.settings, models)):
            space.write(f"entries{number}", entries, World)
            count, is_askable = count + len(entries), is_askable or shows_anything(entries)
        if self.is_whole and not is_askable:
            raise SourceError(NOTHING_SEEN)
        if count and not is_askable:
            space.reject("corpus", "of the first articles", ItemError("nothing seen", NOTHING_SEEN))
        space.keep(subject=count)
