"""This module finds a domain's pipeline by the domain's name."""

from pkgutil import resolve_name

from hopweave.tasks.domains.pipeline import Pipeline

# Each is imported on first use, so that a build of photos does not wait for the readers of papers.
_PIPELINES = {
    "natural": "photos.pipeline:PhotoPipeline",
    "video": "videos.pipeline:VideoPipeline",
    "paper": "papers.pipeline:PaperPipeline",
    "encyclopedia": "encyclopedia.pipeline:EncyclopediaPipeline",
}


def pipeline_of(domain: str) -> type[Pipeline]:
    pipeline: type[Pipeline] = resolve_name(f"{__package__}.{_PIPELINES[domain]}")
    return pipeline
