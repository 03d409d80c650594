import json

import pytest

import hopweave
from hopweave.tasks.upkeep.audit_report import audit_dataset
from hopweave.tasks.upkeep.export import export
from tests.builds import settings_for
from tests.encyclopedia import write_catalogue


@pytest.mark.slow
def test_catalogues_become_one_corpus_with_proven_questions(prefect_server, tmp_path):
    sources = [source | {"licence": "CC BY-SA 4.0"} for source in write_catalogue(tmp_path)]
    dataset = hopweave.open_dataset(hopweave.build(settings_for(tmp_path / "out", *sources)).out)
    assert {"t2v", "v2t", "v2t2v"} <= set(dataset.questions()["mode"])
    assert dataset.images().height == 16
    assert dataset.documents()["title"].n_unique() == 16 + 8
    assert "duplicate article" in dataset.rejects()["reason"]
    assert audit_dataset(dataset).passed

    licences = dict(dataset.documents(["title", "licence"]).rows())
    assert licences["Opus 10"] == "CC BY-SA 4.0"
    export(dataset, "hf", tmp_path / "hf")
    credited = map(json.loads, (tmp_path / "hf" / "sources.jsonl").read_text().splitlines())
    quoted = {passage.title for world, _ in dataset.samples() for passage in world.passages}
    assert {row["source"]: row["licence"] for row in credited if row["documents"]} == {
        title: licences[title] for title in quoted
    }
