"""This module declares the video domain, whose items are clips with timed captions."""

from hopweave.tasks.domains.pipeline import Pipeline, Shards
from hopweave.tasks.domains.videos.confirm import ConfirmFacts
from hopweave.tasks.domains.videos.dedupe import DedupeClips
from hopweave.tasks.domains.videos.describe import DescribeVideos
from hopweave.tasks.domains.videos.graph import WeaveClips
from hopweave.tasks.domains.videos.ingest import IngestVideos
from hopweave.tasks.domains.videos.source import ReadTracks


class VideoPipeline(Pipeline):
    """The stage `confirm` runs only if the settings name a vision model."""

    unit = "video"
    batch_size = 24
    # One clip is often a source of its own, and may well have nothing to ask.
    allows_barren_source = True
    read_job = ReadTracks
    ingest_job = IngestVideos
    dedupe_job = DedupeClips
    graph_job = WeaveClips

    def describe(self, listed: Shards) -> Shards:
        return self.map(DescribeVideos, listed)

    def annotate(self, items: Shards) -> Shards:
        return self.map(ConfirmFacts, items) if self.settings.videos.vision_model else items
