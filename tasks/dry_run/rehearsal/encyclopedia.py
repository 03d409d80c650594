"""Each batch of articles is a corpus of its own, so a question of a preview may not survive the whole corpus."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from hopweave.articles import IngestedArticle
from hopweave.errors import ItemError
from hopweave.graphs.encyclopedia.choice import choose
from hopweave.graphs.encyclopedia.depictions import doubts, tagged
from hopweave.graphs.encyclopedia.directory import Directory
from hopweave.graphs.encyclopedia.entry import DOMAIN
from hopweave.requests import Models, Request
from hopweave.settings import SourceSettings
from hopweave.sources.base import Skipped
from hopweave.tasks.domains.encyclopedia.graph import NOTHING_SEEN, build_entries, shows_anything
from hopweave.tasks.domains.encyclopedia.models import facts_request, picture_requests, presence_requests
from hopweave.tasks.domains.encyclopedia.source import ListedArticle, ReadArticles, ingest_article
from hopweave.tasks.dry_run.rehearsal.base import Rehearsal, Woven
from hopweave.tasks.questions.ask import ask

Found = TypeVar("Found", ListedArticle, IngestedArticle)


class EncyclopediaRehearsal(Rehearsal[ListedArticle, IngestedArticle]):
    unit = "article"
    batch = 400

    def find(self, source: SourceSettings) -> Iterator[ListedArticle]:
        return ReadArticles(self.settings, source.domain, "", source).entries(self.log)

    def open(self, source: SourceSettings, entries: Sequence[ListedArticle]) -> Iterator[IngestedArticle]:
        found = (found for listed in entries for found in ingest_article(listed, source, self.settings, self.save))
        return self._unskipped("ingest", found)

    def weave(self, items: Sequence[IngestedArticle], models: Models | None) -> Woven:
        chosen = self._chosen(items)
        entries = [entry for shard in build_entries(lambda: [chosen], self.settings, None) for entry in shard]
        if entries and not shows_anything(entries):
            self.log.reject("article", str(entries[0].style), ItemError("nothing seen", NOTHING_SEEN))
        return ask(entries, self.settings, DOMAIN, self.log)

    def writer_requests(self, items: Sequence[IngestedArticle]) -> Iterator[Request]:
        return iter(())

    def reader_requests(self, entries: Sequence[ListedArticle], items: Sequence[IngestedArticle]) -> Iterator[Request]:
        settings, articles = self.settings, [arrival.article for arrival in self._chosen(items)]
        if settings.encyclopedia.model:
            yield from (facts_request(article, settings) for article in articles if article.paragraphs)
        if settings.encyclopedia.vision_model:
            directory = Directory(articles, settings.encyclopedia.same)
            yield from picture_requests(directory, settings)
            yield from presence_requests(directory, doubts(directory, tagged(directory)), settings)

    def _chosen(self, items: Sequence[IngestedArticle]) -> list[IngestedArticle]:
        """A category that this batch lacks may well come later."""
        found = choose(lambda: items, self.settings.encyclopedia.quotas, self.settings.seed, is_whole=False)
        return [one for one in found if isinstance(one, IngestedArticle)]

    def _unskipped(self, stage: str, stream: Iterable[Found | Skipped]) -> Iterator[Found]:
        for found in stream:
            if isinstance(found, Skipped):
                self.log.reject(found.unit, found.id, ItemError(found.reason, found.detail))
            else:
                yield found
