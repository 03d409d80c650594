"""The built-in extractor reads the captions, whichever the settings name."""

from collections.abc import Iterator, Sequence

from hopweave.graphs.videos.claims import claims_of
from hopweave.graphs.weaving.weave import Weave
from hopweave.records import World
from hopweave.requests import Models, Request
from hopweave.services.encoder import load_image_encoder
from hopweave.settings import BUILTIN, SourceSettings
from hopweave.tasks.domains.videos.confirm import confirm_request
from hopweave.tasks.domains.videos.dedupe import distinct
from hopweave.tasks.domains.videos.describe import describe
from hopweave.tasks.domains.videos.graph import build_worlds, weave_clips
from hopweave.tasks.domains.videos.ingest import Ingester
from hopweave.tasks.domains.videos.reading import captions_request
from hopweave.tasks.domains.videos.source import ListedVideo, ReadTracks
from hopweave.tasks.dry_run.rehearsal.woven import WovenRehearsal
from hopweave.videos import Clip


class VideoRehearsal(WovenRehearsal[ListedVideo, Clip]):
    unit = "video"
    batch = 24

    def find(self, source: SourceSettings) -> Iterator[ListedVideo]:
        return ReadTracks(self.settings, source.domain, "", source).entries(self.log)

    def open(self, source: SourceSettings, entries: Sequence[ListedVideo]) -> Iterator[Clip]:
        name = self.settings.videos.encoder
        ingester = Ingester(source, self.settings.splits, self.save, load_image_encoder(name) if name else None)
        return iter(ingester.clips(describe(entries, self.settings, self.log), self.log))

    def shapes(self, items: Sequence[Clip]) -> Iterator[Weave]:
        return (shape for _, shape, _ in weave_clips(distinct(items, self.log), self.settings, 0, self.log))

    def worlds(self, items: Sequence[Clip], models: Models | None) -> list[World]:
        return build_worlds(distinct(items, self.log), self.settings_for(models), 0, self.log, models)

    def reader_requests(self, entries: Sequence[ListedVideo], items: Sequence[Clip]) -> Iterator[Request]:
        if self.settings.videos.model != BUILTIN:
            yield from (captions_request(entry.cues, self.settings) for entry in entries if entry.cues)
        if self.settings.videos.vision_model:
            for frame in (frame for clip in items for frame in clip.frames):
                yield from (confirm_request(frame, claim, self.settings) for claim in claims_of(frame.caption))
