import tempfile
from pathlib import Path

from hopweave.tasks.dry_run.estimate import estimate
from hopweave.tasks.dry_run.preview import preview
from tests.builds import settings_for
from tests.encyclopedia import write_catalogue


def test_a_preview_stores_nothing_and_overlooks_a_category_that_it_has_not_met(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    quotas = {"paintings": 16, "birds": 5}
    samples = preview(settings_for(tmp_path / "out", *write_catalogue(tmp_path), encyclopedia={"quotas": quotas}), 3)
    assert len(samples) == 3
    assert all(Path(world.images[0].path).is_file() for world, _ in samples)
    assert not (tmp_path / "out").exists()


def test_an_estimate_counts_a_request_for_each_article_each_picture_and_each_doubt(tmp_path):
    models = {"model": "a/reader", "vision_model": "a/seer"}
    predicted = estimate(settings_for(tmp_path / "out", *write_catalogue(tmp_path), encyclopedia=models))
    # Each of an artist's two paintings is asked about the other's animal.
    assert {line.model: line.requests for line in predicted.lines} == {"a/reader": 16, "a/seer": 16 + 16}
