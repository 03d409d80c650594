"""A stage that reads a setting which its key leaves out would serve stale rows from the cache."""

from dataclasses import replace

import pytest

from hopweave.tasks.domains.photos.dedupe import DedupePhotos
from hopweave.tasks.domains.photos.graph import WeavePhotos
from hopweave.tasks.domains.photos.ingest import IngestPhotos
from hopweave.tasks.domains.photos.source import ReadPhotos
from hopweave.tasks.questions.stages import FilterQuestions, SampleQuestions, WriteText
from tests.builds import settings_for


def digests(job):
    outcome = job.run(job.key())
    return {name: file.digest for name, file in outcome.tables.items()}, outcome.rejects.digest


@pytest.fixture(scope="module")
def jobs(gallery, tmp_path_factory):
    """One job of each stage, run without Prefect."""
    settings = settings_for(tmp_path_factory.mktemp("stages"), gallery)
    scope, (source,) = (settings, "natural", "all"), settings.sources
    done = []

    def run(job, table):
        done.append(job)
        return job.run(job.key()).tables[table]

    arrivals = run(IngestPhotos(*scope, source, run(ReadPhotos(*scope, source), "all")), "arrivals")
    graphs = run(WeavePhotos(*scope, run(DedupePhotos(*scope, (arrivals,)), "all"), 0), "worlds")
    worlds = run(WriteText(*scope, graphs), "worlds")
    run(FilterQuestions(*scope, worlds, run(SampleQuestions(*scope, worlds), "questions")), "questions")
    return [(job, digests(job)) for job in done]


@pytest.mark.parametrize(
    "change",
    [
        {"seed": 1},
        {"shard_size": 8},
        {"worlds": {"min_images": 3, "max_images": 3}},
        {"questions": {"hops": {2: 1}}},
        {"questions": {"per_world": 1}},
        {"questions": {"unanswerable": 0.3}},
        {"questions": {"max_per_fact": 1}},
        {"questions": {"kinds": {"attribute": 1}}},
        {"splits": {"train": 0, "validation": 0, "test": 1}},
        {"writer": {"styles": ["diary"]}},
        {"workers": 1, "questions": {"count": 3, "max_rounds": 1}},
    ],
    ids=str,
)
def test_the_same_key_means_the_same_rows(jobs, gallery, change):
    for job, before in jobs:
        changed = replace(job, settings=settings_for(job.settings.out, gallery, **change))
        assert changed.key() != job.key() or digests(changed) == before, job.stage
