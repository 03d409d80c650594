"""Photos are opened where they lie, so their images' paths are the source's own files.

In an open domain each batch is a corpus of its own, with other documents than the whole would have.
"""

from collections.abc import Iterator, Sequence

from hopweave.errors import ItemError
from hopweave.graphs.weaving.weave import Weave
from hopweave.items import Photo
from hopweave.records import World
from hopweave.requests import Models, Request
from hopweave.settings import SourceSettings
from hopweave.tasks.domains.photos.corpus import weave_corpus
from hopweave.tasks.domains.photos.dedupe import Claim, find_duplicates
from hopweave.tasks.domains.photos.graph import DOMAIN, build_worlds, weave_photos
from hopweave.tasks.domains.photos.ingest import Arrival, ingest_photo
from hopweave.tasks.domains.photos.source import ListedPhoto, ReadPhotos
from hopweave.tasks.dry_run.rehearsal.base import Woven
from hopweave.tasks.dry_run.rehearsal.woven import WovenRehearsal
from hopweave.tasks.questions.ask import ask


class PhotoRehearsal(WovenRehearsal[ListedPhoto, Arrival]):
    unit = "photo"
    batch = 48

    @property
    def has_rounds(self) -> bool:
        return not self.settings.questions.open_domain

    def find(self, source: SourceSettings) -> Iterator[ListedPhoto]:
        return ReadPhotos(self.settings, source.domain, "", source).entries(self.log)

    def open(self, source: SourceSettings, entries: Sequence[ListedPhoto]) -> Iterator[Arrival]:
        for entry in entries:
            try:
                yield self._open_in_place(source, entry)
            except ItemError as error:
                self._reject(entry.annotation.id, error.reason, error.detail)

    def weave(self, items: Sequence[Arrival], models: Models | None) -> Woven:
        if not self.settings.questions.open_domain:
            return super().weave(items, models)
        return ask(weave_corpus(_distinct(items), self.settings, self.log), self.settings, DOMAIN, self.log)

    def writer_requests(self, items: Sequence[Arrival]) -> Iterator[Request]:
        return iter(()) if self.settings.questions.open_domain else super().writer_requests(items)

    def shapes(self, items: Sequence[Arrival]) -> Iterator[Weave]:
        return (shape for shape, _ in weave_photos(_distinct(items), self.settings, 0, self.log))

    def worlds(self, items: Sequence[Arrival], models: Models | None) -> list[World]:
        return build_worlds(_distinct(items), self.settings_for(models), 0, self.log, models)

    def _open_in_place(self, source: SourceSettings, entry: ListedPhoto) -> Arrival:
        return ingest_photo(entry, source, self.settings.splits, save=lambda _content, _suffix: entry.file.location)

    def _reject(self, id: str, reason: str, detail: str) -> None:
        self.log.reject("photo", id, ItemError(reason, detail))


def _distinct(arrivals: Sequence[Arrival]) -> list[Photo]:
    claims = [Claim.of(arrival, (0, row)) for row, arrival in enumerate(arrivals)]
    dropped = {claim.place for claim, _ in find_duplicates(claims)}
    return [arrival.photo for arrival, claim in zip(arrivals, claims, strict=True) if claim.place not in dropped]
