"""Figures stay unread, so only tables that exist as text give questions."""

from collections.abc import Iterator, Sequence

from hopweave.errors import ItemError
from hopweave.requests import Models, Request
from hopweave.settings import SourceSettings
from hopweave.tasks.domains.papers.models import facts_request, picture_request
from hopweave.tasks.domains.papers.source import Arrival, ListedPaper, ReadPapers, ingest_entry
from hopweave.tasks.domains.papers.weave import weave_papers
from hopweave.tasks.dry_run.rehearsal.base import Rehearsal, Woven


class PaperRehearsal(Rehearsal[ListedPaper, Arrival]):
    unit = "paper"
    batch = 4

    def find(self, source: SourceSettings) -> Iterator[ListedPaper]:
        return ReadPapers(self.settings, source.domain, "", source).entries(self.log)

    def open(self, source: SourceSettings, entries: Sequence[ListedPaper]) -> Iterator[Arrival]:
        for found in (found for entry in entries for found in ingest_entry(entry, source, self.settings, self.save)):
            if isinstance(found, Arrival):
                yield found
            else:
                self.log.reject(found.unit, found.id, ItemError(found.reason, found.detail))

    def weave(self, items: Sequence[Arrival], models: Models | None) -> Woven:
        worlds, questions, rejects = weave_papers(items, self.settings_for(models), self.save, models)
        for one in rejects:
            self.log.reject(one.unit, one.id, ItemError(one.reason, one.detail))
        return worlds, questions

    def writer_requests(self, items: Sequence[Arrival]) -> Iterator[Request]:
        return (facts_request(world, self.settings) for world in self.weave(items, None)[0])

    def reader_requests(self, entries: Sequence[ListedPaper], items: Sequence[Arrival]) -> Iterator[Request]:
        if self.settings.papers.vision_model:
            exhibits = (exhibit for arrival in items for exhibit in arrival.paper.exhibits)
            yield from (picture_request(one, self.settings) for one in exhibits if one.picture and not one.cells)
