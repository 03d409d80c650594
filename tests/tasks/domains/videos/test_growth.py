import sys

from hopweave.tasks.domains.videos import ingest
from hopweave.tasks.domains.videos.graph import WeaveClips
from hopweave.videos import Clip
from tests.footage import film, shot, video_settings
from tests.stages import ingested

SENTENCES = ["A man is sitting and holding a cup.", "The woman is kneeling.", "He is walking.", "The dog is sleeping."]


def lines_run(work, *arguments):
    """How many lines of Hopweave's own code some work runs."""
    count = 0

    def trace(frame, event, _):
        nonlocal count
        count += event == "line"
        return trace if frame.f_globals.get("__name__", "").startswith("hopweave") else None

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        work(*arguments)
    finally:
        sys.settrace(before)
    return count


def test_the_work_from_a_track_to_its_worlds_grows_in_step_with_its_cues(tmp_path, monkeypatch):
    monkeypatch.setattr(ingest, "_REMEMBERED", 3)
    monkeypatch.setattr("hopweave.sources.videos.frames.SAMPLES", 2)

    def build(count):
        folder = tmp_path / str(count)
        film(folder / "a.mp4", [picture for seed in range(count) for picture in shot(seed, 1)[:1] * 5])
        cues = (f"{n // 60}:{n % 60:02}.0 --> {n // 60}:{n % 60:02}.9\n{SENTENCES[n % 4]}\n\n" for n in range(count))
        (folder / "a.srt").write_text("".join(cues))
        run, clips = ingested(video_settings(folder), "video")
        assert len(run.read(clips.values(), Clip)[0].frames) == count
        run.pipeline.map(WeaveClips, clips, 0)

    build(8)
    few, some, many = (lines_run(build, count) for count in (20, 60, 100))
    assert many - some < 1.01 * (some - few)
