"""A fault that passes leaves nothing behind."""

import json
import shutil

import pytest

import hopweave
from hopweave.cli.reports import show_build, show_status
from hopweave.errors import SourceChangedError
from hopweave.flows import runner
from hopweave.flows.launch import launch
from hopweave.hashing import fraction
from hopweave.services.inputs import match_files
from hopweave.tasks.domains.photos.source import ReadPhotos
from hopweave.tasks.upkeep.status import status_of
from tests.builds import rows, settings_for
from tests.scripted import ScriptedServer, failure, prompt_of

pytestmark = pytest.mark.usefixtures("prefect_server")
ABSTAINS = json.dumps({"reasoning": "", "answer": None})
TOO_LONG = "This model's maximum context length is 2048 tokens"


@pytest.fixture
def photos(gallery, tmp_path):
    return shutil.copytree(gallery.parent, tmp_path / "photos")


@pytest.fixture
def judged(gallery, tmp_path):
    def build(script, **more):
        with ScriptedServer(script) as server:
            judges = {"models": ["judge"], "api_base": server.url}
            settings = settings_for(tmp_path / "out", gallery, judges=judges, questions={"per_world": 3}, **more)
            return launch(settings), [prompt_of(body) for body in server.requests]

    return build


def refusing(share):
    return lambda body: failure(400, TOO_LONG) if fraction(prompt_of(body)) < share else ABSTAINS


def test_photos_that_are_away_during_a_build_are_all_there_in_the_next(photos, first_build, tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "run_job", runner.run_job.with_options(retries=0))
    settings = settings_for(tmp_path / "out", photos / "graphs.json", shard_size=24)

    def take_away(step, done, _):
        if (step, done) == ("natural: ingest", 0):
            (photos / "images").rename(photos / "away")

    assert "was moved or removed during the build" in launch(settings, listener=take_away).failures["natural"]
    (photos / "away").rename(photos / "images")
    assert rows(launch(settings).out)[1] == rows(first_build.out)[1]


def test_a_read_stage_works_on_the_listing_that_its_key_names(photos, tmp_path):
    settings = settings_for(tmp_path / "out", photos / "graphs.json")
    job = ReadPhotos(settings, "natural", "source0", settings.sources[0])
    key = job.key()
    (photos / "images").rename(tmp_path / "away")
    assert [tally.kept for tally in job.run(key).tallies] == [39]


def test_a_file_that_is_being_copied_is_not_taken_for_a_damaged_one(photos):
    (listed,) = match_files(str(photos / "images/1.jpg"))
    (photos / "images/1.jpg").write_bytes(b"\xff\xd8")
    with pytest.raises(SourceChangedError, match=r"1\.jpg was changed during the build"):
        listed.open()


@pytest.mark.parametrize("words", ["Billing hard limit has been reached", TOO_LONG])
def test_a_judge_that_is_mostly_refused_fails_the_build_and_the_next_one_heals(judged, words):
    answered = []

    def twenty_times(body):
        if len(answered) >= 20:
            return failure(400, words)
        answered.append(prompt_of(body))
        return ABSTAINS

    stopped, _ = judged(twenty_times)
    assert stopped.version is None
    assert words in stopped.failures["natural"]
    healed, asked = judged(lambda _: ABSTAINS)
    assert len(asked) + len(answered) == 3 * healed.version.question_count
    assert not set(asked) & set(answered)


def test_a_few_refusals_are_reported_and_they_alone_are_asked_again(judged, capsys):
    first, asked = judged(refusing(0.05))
    refused = sorted(prompt for prompt in asked if fraction(prompt) < 0.05)
    votes = [vote for question in rows(first.out)[1] for vote in question["votes"]]
    assert sum(not vote["answers"] for vote in votes) == len(refused) > 0
    show_build(first)
    show_status(status_of(hopweave.open_dataset(first.out)))
    shown = " ".join("".join(capsys.readouterr()).split())
    assert shown.count(f"judge gave no usable reply to {len(refused)} of {len(asked)} judge requests") == 2
    assert TOO_LONG in shown

    same, again = judged(refusing(0.05))
    assert (same.is_new, sorted(again)) == (False, refused)
    healed, again = judged(refusing(0))
    assert (healed.is_new, sorted(again)) == (True, refused)
    assert [row.unanswered for row in healed.version.domains["natural"].turnout] == [0]
    assert judged(refusing(0))[0].tasks_run == 0


def test_the_gate_holds_back_what_a_judge_left_unjudged(judged):
    held, _ = judged(lambda _: "I would rather not.")
    assert held.version is None
    assert "held back, because the judge judge gave no usable reply" in held.failures["natural"]
    allowed, asked = judged(lambda _: ABSTAINS, gate={"max_unjudged": 1})
    assert (allowed.failures, asked) == ({}, [])
    assert judged(lambda _: ABSTAINS)[0].failures == {}
