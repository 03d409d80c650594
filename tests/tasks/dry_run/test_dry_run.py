import tempfile
from pathlib import Path

import pytest

from hopweave.errors import SourceError
from hopweave.settings import Settings
from hopweave.tasks.demo import demo_settings
from hopweave.tasks.domains.photos import ingest
from hopweave.tasks.domains.photos.pipeline import PhotoPipeline
from hopweave.tasks.dry_run.estimate import estimate
from hopweave.tasks.dry_run.preview import preview
from tests.builds import settings_for, write_gallery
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


@pytest.mark.parametrize(
    ("wanted", "said"),
    [
        ({"kinds": {"count": 1}}, "questions.kinds allows only count; `count` needs a complete annotation"),
        ({"kinds": {"text": 1}, "count": {"test": 5}}, r"questions.count names \(test\).*allows only text"),
    ],
)
def test_settings_that_leave_nothing_to_ask_are_named(tmp_path, wanted, said):
    with pytest.raises(SourceError, match=said):
        preview(settings_for(tmp_path / "out", write_gallery(tmp_path / "photos", range(6)), questions=wanted), 1)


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


def test_an_estimate_counts_every_round_but_each_picture_once(settings):
    def lines(count):
        more = {"papers": {"vision_model": "a/charts"}, "judges": {"models": ["a/judge"]}}
        wanted = {"count": count, "max_per_fact": 100}
        chosen = Settings.model_validate(settings.model_dump() | more | {"questions": wanted})
        predicted = estimate(chosen, ["paper"])
        return predicted.questions, {line.model: line.requests for line in predicted.lines}

    yielded, once = lines(None)
    reached, often = lines(3 * yielded)
    assert (reached, once["a/judge"], often["a/charts"]) == (3 * yielded, 3 * yielded, once["a/charts"])
    assert often["a/judge"] >= 3 * once["a/judge"]


def test_an_estimate_scales_annotated_and_plain_photos_apart(tmp_path, monkeypatch):
    monkeypatch.setattr(PhotoPipeline, "batch_size", 2)
    monkeypatch.setattr("hopweave.tasks.dry_run.estimate.BATCHES", 4)
    graphs = write_gallery(tmp_path / "annotated", range(16))
    plain = {"path": str(write_gallery(tmp_path / "plain", range(20, 25)).parent), "format": "images", "model": "a/eye"}
    predicted = estimate(settings_for(tmp_path / "out", graphs, plain))
    assert (predicted.items, predicted.unannotated) == ({"photo": 21}, 5)
    assert [(line.stage, line.requests) for line in predicted.lines] == [("extract", 5)]
    assert predicted.questions == estimate(settings_for(tmp_path / "out", graphs)).questions > 0
    assert not (tmp_path / "out").exists()


def test_a_preview_opens_only_the_first_photos_of_each_source(tmp_path, monkeypatch):
    opened, load = [], ingest.load_photo
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(PhotoPipeline, "batch_size", 6)
    monkeypatch.setattr(ingest, "load_photo", lambda one, *more, **kw: opened.append(one.id) or load(one, *more, **kw))
    sources = [{"path": str(write_gallery(tmp_path / str(n), range(n, n + 9))), "split": "test"} for n in (10, 20)]
    assert len(preview(settings_for(tmp_path / "out", *sources), 1)) == 1
    assert sorted(opened) == ["10", "11", "12", "20", "21", "22"]
