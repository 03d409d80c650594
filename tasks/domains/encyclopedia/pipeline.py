"""This module declares the encyclopedia domain, whose items are articles and which is always a corpus."""

from hopweave.tasks.domains.encyclopedia.dedupe import ChooseArticles
from hopweave.tasks.domains.encyclopedia.graph import BuildEntries
from hopweave.tasks.domains.encyclopedia.ingest import IngestArticles
from hopweave.tasks.domains.encyclopedia.source import ReadArticles
from hopweave.tasks.domains.pipeline import Pipeline


class EncyclopediaPipeline(Pipeline):
    unit = "article"
    batch_size = 400
    read_job = ReadArticles
    ingest_job = IngestArticles
    dedupe_job = ChooseArticles
    corpus_job = BuildEntries
