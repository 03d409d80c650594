"""This module declares the paper domain, whose items are papers with their tables and figures."""

from hopweave.tasks.domains.papers.dedupe import DedupePapers
from hopweave.tasks.domains.papers.graph import BuildPaperGraph
from hopweave.tasks.domains.papers.ingest import IngestPapers
from hopweave.tasks.domains.papers.source import ReadPapers
from hopweave.tasks.domains.papers.text import WritePaperText
from hopweave.tasks.domains.pipeline import Pipeline


class PaperPipeline(Pipeline):
    unit = "paper"
    batch_size = 4
    read_job = ReadPapers
    ingest_job = IngestPapers
    dedupe_job = DedupePapers
    graph_job = BuildPaperGraph
    text_job = WritePaperText
