from typing import get_args

import pytest

from hopweave.domains import CAPABILITIES, DomainName
from hopweave.settings import Settings
from hopweave.tasks.domains.registry import pipeline_of


def test_the_settings_accept_just_the_domains_that_declare_what_they_offer():
    assert set(get_args(DomainName)) == set(CAPABILITIES)


@pytest.mark.parametrize("domain", CAPABILITIES)
def test_a_domain_has_the_common_shape_and_the_jobs_for_what_it_offers(domain):
    pipeline, offers = pipeline_of(domain), CAPABILITIES[domain]
    folder = pipeline.__module__.removesuffix(".pipeline")
    first = pipeline.read_job, pipeline.ingest_job, pipeline.dedupe_job
    assert [job.__module__ for job in first] == [f"{folder}.{file}" for file in ("source", "ingest", "dedupe")]
    assert hasattr(pipeline, "graph_job") == bool(offers.world)
    assert hasattr(pipeline, "corpus_job") == bool(offers.corpus)
    assert offers.table in {None, *Settings.model_fields}
