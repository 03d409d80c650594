import json
import os
import re

import pytest

import hopweave
from hopweave.sources.videos.demo import write_demo_videos
from hopweave.tasks.upkeep.audit_report import audit_dataset
from tests.builds import rows
from tests.footage import video_settings, write_activitynet
from tests.scripted import ScriptedServer, prompt_of

pytestmark = pytest.mark.usefixtures("prefect_server")


def test_the_demo_clips_build_pass_the_audit_and_are_opened_only_once(tmp_path):
    source = write_demo_videos(tmp_path / "clips")
    settings = hopweave.Settings(out=str(tmp_path / "out"), sources=(source,))
    hopweave.build(settings)
    worlds, questions, _ = first = rows(settings.out)
    assert audit_dataset(hopweave.open_dataset(settings.out)).passed
    assert all(image["time"] and image["source"] for world in worlds for image in world["images"])
    assert any(op["predicate"] == "same as" for question in questions for op in question["program"])

    # With its size and time unchanged, only a build that opened the video could tell.
    video = tmp_path / "clips/fair.mp4"
    stats = video.stat()
    video.write_bytes(bytes(stats.st_size))
    os.utime(video, ns=(stats.st_atime_ns, stats.st_mtime_ns))
    hopweave.build(settings)
    assert rows(settings.out) == first


def reply(body):
    """Reads "Someone grips a <thing>", adds a hat of its own, and sees everything but the lantern."""
    prompt = prompt_of(body)
    if held := re.search(r"grips a (\w+)", prompt):
        seen = [{"id": n, "name": name, "attributes": ["red"]} for n, name in enumerate(("Lady", held[1], "hat"))]
        relations = [{"subject": 0, "predicate": "holding", "object": n} for n in (1, 9)]
        return json.dumps({"captions": [{"number": 1, "several_events": False, "seen": seen, "relations": relations}]})
    shown = re.search(r"(\d)\. .* the (wrench|trowel)$", prompt, re.MULTILINE)
    return json.dumps({"statement": int(shown[1]) if shown else None})


def test_a_model_reads_the_captions_and_a_vision_model_checks_them(tmp_path):
    path = write_activitynet(tmp_path, {name: [f"Someone grips a {name}."] for name in ("wrench", "trowel", "lantern")})
    with ScriptedServer(reply) as server:
        models = {"model": "openai/reader", "vision_model": "openai/seer", "api_base": server.url}
        hopweave.build(video_settings(path, tmp_path / "out", videos=models))
    (world,), questions, rejects = rows(tmp_path / "out")
    assert {question["answer"] for question in questions} == {"wrench", "trowel"}
    assert not any(fact["value"] for fact in world["facts"])
    unconfirmed = [(reject["unit"], reject["id"]) for reject in rejects if reject["reason"] == "unconfirmed"]
    assert sorted(unconfirmed) == [("fact", "lantern at 1 s"), ("video", "lantern")]
    assert len(server.requests) == 6


def test_the_real_clips_yield_questions_across_time(shared_data, tmp_path):
    hopweave.build(video_settings(shared_data / "video/activitynet_with_videos", tmp_path))
    _, questions, rejects = rows(tmp_path)
    assert len(questions) >= 10
    assert any("later frame" in question["question"] for question in questions)
    assert "duplicate video" in {reject["reason"] for reject in rejects}
