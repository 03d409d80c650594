"""The entries of a whole domain, a shard at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from hopweave.articles import IngestedArticle
from hopweave.graphs.encyclopedia.depictions import tagged
from hopweave.graphs.encyclopedia.directory import Directory
from hopweave.records import World
from hopweave.requests import Models
from hopweave.settings import Settings
from hopweave.tasks.domains.encyclopedia.entries import Entries
from hopweave.tasks.domains.encyclopedia.models import look, read_prose

VERSION = 4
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
    entries = Entries(directory, sights)
    for shard in shards():
        articles = [arrival.article for arrival in shard]
        yield entries.of(shard, read_prose(articles, settings, models) if models and chosen.model else {})
    yield list(entries.unwritten())


def shows_anything(entries: Iterable[World]) -> bool:
    return any(fact.seen_in == "image" and not fact.negated for entry in entries for fact in entry.facts)
