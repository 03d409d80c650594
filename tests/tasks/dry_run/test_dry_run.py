import tempfile
from pathlib import Path

import pytest

from hopweave.errors import SourceError
from hopweave.settings import Settings
from hopweave.tasks.demo import demo_settings
from hopweave.tasks.dry_run.estimate import estimate
from hopweave.tasks.dry_run.preview import preview
from tests.footage import video_settings, write_activitynet


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    with demo_settings(str(tmp_path_factory.mktemp("demo") / "out")) as settings:
        yield settings


def test_a_preview_takes_the_domains_in_turn_and_its_images_can_be_opened(settings, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    samples = preview(settings, 4)
    assert [world.domain for world, _ in samples] == ["natural", "video", "paper", "natural"]
    assert all(Path(image.path).is_file() for world, _ in samples for image in world.images)
    assert not Path(settings.out).exists()


def test_a_preview_says_why_a_domain_gives_nothing(tmp_path):
    path = write_activitynet(tmp_path, {"talk": ["He says hello."]})
    with pytest.raises(SourceError, match=r"the videos yield no questions\n.*no lasting fact"):
        preview(video_settings(path, tmp_path / "out"), 1)


def test_an_estimate_counts_the_models_of_videos_and_papers(settings):
    models = {"videos": {"model": "a/reader", "vision_model": "a/seer"}, "papers": {"vision_model": "a/charts"}}
    paid = Settings.model_validate(settings.model_dump() | models)
    predicted = estimate(paid, ["video", "paper"])
    requests = {line.model: line.requests for line in predicted.lines}
    assert set(requests) == set(paid.model_names) == {"a/reader", "a/seer", "a/charts"}
    assert requests["a/reader"] == predicted.items["video"]
    assert requests["a/seer"] > requests["a/reader"]
