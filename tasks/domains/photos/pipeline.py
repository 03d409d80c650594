"""This module declares the natural domain, whose items are photos."""

from hopweave.tasks.domains.photos.confirm import ConfirmQuestions
from hopweave.tasks.domains.photos.corpus import WeaveCorpus
from hopweave.tasks.domains.photos.dedupe import DedupePhotos
from hopweave.tasks.domains.photos.extract import ExtractScenes
from hopweave.tasks.domains.photos.graph import WeavePhotos
from hopweave.tasks.domains.photos.ingest import IngestPhotos
from hopweave.tasks.domains.photos.source import ReadPhotos
from hopweave.tasks.domains.pipeline import Pipeline, Shards
from hopweave.tasks.job import Outcome


class PhotoPipeline(Pipeline):
    """The stages `extract` and `confirm` run only if a model annotates some of the photos."""

    unit = "photo"
    batch_size = 48
    read_job = ReadPhotos
    ingest_job = IngestPhotos
    dedupe_job = DedupePhotos
    graph_job = WeavePhotos
    corpus_job = WeaveCorpus

    def annotate(self, items: Shards) -> Shards:
        return self.map(ExtractScenes, items) if self.settings.annotators(self.domain) else items

    def confirm(self, shards: list[Outcome]) -> list[Outcome]:
        return self.sift(ConfirmQuestions, shards) if self.settings.annotators(self.domain) else shards
