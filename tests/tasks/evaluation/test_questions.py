from collections import Counter

import pytest

from hopweave.errors import SettingsError
from hopweave.prompts.asking import prompt_of, request_of
from hopweave.prompts.evaluation import parts_of
from hopweave.requests import RequestImage
from hopweave.tasks.evaluation.questions import spread
from hopweave.tasks.evaluation.settings import settings_from
from tests.scenes import make, random_photo


@pytest.fixture(scope="module")
def samples():
    worlds, questions = make([random_photo(n, "test") for n in range(20)], questions={"per_world": 4})
    by_id = {world.id: world for world in worlds}
    return [(by_id[question.world_id], question) for question in questions]


def ids(samples):
    return [question.id for _, question in samples]


def test_a_limit_spreads_over_worlds_whatever_the_order_and_a_higher_one_keeps_its_questions(samples):
    worlds = len({world.id for world, _ in samples})
    few = spread(samples, worlds + 1)
    assert sorted(Counter(world.id for world, _ in few).values()) == [1] * (worlds - 1) + [2]
    assert ids(spread(reversed(samples), worlds + 1)) == ids(few)
    assert set(ids(few)) < set(ids(spread(samples, worlds + 3)))
    assert sorted(ids(spread(samples, None))) == sorted(ids(samples))


@pytest.mark.parametrize(
    ("setting", "has_text", "has_images"),
    [("closed-book", False, False), ("text-only", True, False), ("images-only", False, True), ("both", True, True)],
)
def test_a_setting_shows_all_of_a_modality_or_none_of_it(samples, setting, has_text, has_images):
    world, question = samples[0]
    parts = parts_of(world, question, setting, "cot")
    text = "".join(part for part in parts if isinstance(part, str))
    assert {passage.text in text for passage in world.passages} == {has_text}
    assert [part.path for part in parts if isinstance(part, RequestImage)] == [
        one.path for one in world.images
    ] * has_images
    assert text.endswith(request_of(question, "cot"))


def test_with_both_the_prompt_is_the_one_of_training(samples):
    trained = [part if isinstance(part, str) else RequestImage(part.path) for part in prompt_of(*samples[0], "direct")]
    assert list(parts_of(*samples[0], "both", "direct")) == trained


@pytest.mark.parametrize(
    ("options", "limits", "message"),
    [
        ({"setting": ["text"]}, {}, '--setting: "text" is not known; did you mean "text-only"'),
        ({"limit": 0}, {}, "--limit: must be greater"),
        ({"api_base": "localhost:8000"}, {}, "--api-base: must be a URL"),
        ({"to": "dataset/evaluation"}, {}, "only read"),
        ({"source": "nowhere"}, {}, "no such file"),
        ({"metrics": {"alpha": 2}}, {}, "alpha is 2"),
        ({}, {"cap_dollars": 1}, "the price of tiny is not known"),
    ],
)
def test_a_wrong_option_is_named(options, limits, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "dataset").mkdir()
    with pytest.raises(SettingsError, match=message):
        settings_from({"source": "dataset", "model": ["tiny"]} | options, limits)


def test_options_go_over_the_limits_in_a_file(tmp_path):
    (file := tmp_path / "hopweave.toml").write_text(
        "seed = 1\n[models]\nconcurrency = 3\ntimeout = 5\n", encoding="utf-16"
    )
    settings = settings_from({"source": str(file), "model": ["tiny"]}, {"concurrency": 2, "cap_tokens": None}, file)
    assert (settings.models.concurrency, settings.models.timeout) == (2, 5)
