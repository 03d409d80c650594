import json

import pytest

from hopweave.errors import SettingsError, SourceError
from hopweave.services import encoder
from hopweave.tasks.domains.videos import ingest
from hopweave.tasks.domains.videos.dedupe import distinct
from hopweave.tasks.domains.videos.source import ReadTracks
from hopweave.tasks.preflight import prepare
from hopweave.tasks.stage_log import StageLog
from hopweave.videos import Clip
from tests.footage import film, shot, video_settings, write_activitynet
from tests.reading import entries_of
from tests.stages import ingested

TRACK = "WEBVTT\n\n00:00.000 --> 00:02.000\nA man is sitting and holding a cup.\n"


def clips_of(path, source=None, **more):
    settings = video_settings(path, source=source, **more)
    run, shards = ingested(settings, "video")
    return run.read(shards.values(), Clip), [(reject.unit, reject.id, reject.reason) for reject in run.rejects]


def pairs(folder, names, **source):
    for name in names:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(TRACK)
    found, rejects = entries_of(ReadTracks, video_settings(folder, source=source).sources[0])
    return {entry.id: entry.name for entry in found} | {reject.id: reject.reason for reject in rejects}


def test_a_track_goes_with_its_namesake_or_the_only_video_beside_it(tmp_path):
    names = ["a.mp4", "a.ad.en.vtt", "b.MKV", "b.srt", "c.vtt", "d/a.webm", "d/a.vtt", "d/notes.vtt", "e.vtt", "e.mp4"]
    assert pairs(tmp_path, names, exclude=["e.vtt"]) == {
        "a.ad.en.vtt": "a.mp4",
        "b.srt": "b.MKV",
        "c.vtt": "missing video",
        "d/a.vtt": "d/a.webm",
        "d/notes.vtt": "d/a.webm",
        "e.vtt": "excluded",
    }


@pytest.mark.parametrize(
    ("track", "video"),
    [
        ("park-descriptions.vtt", "park.mp4"),
        ("park_en.vtt", "park.mp4"),
        ("park (1).vtt", "park.mp4"),
        ("park_720p.vtt", "park.mp4"),
        ("PARK.EN.VTT", "park.mp4"),
        ("park-north_en.srt", "videos/park-north.MOV"),
        ("park-northern.srt", "park.mp4"),
        ("park-3.en.vtt", "park-3.mp4"),
        ("caf\u00e9 ad.vtt", "cafe\u0301.mp4"),
        ("park2.vtt", "missing video"),
        ("park-31.vtt", "missing video"),
        ("parking.vtt", "missing video"),
    ],
)
def test_a_track_goes_with_the_longest_name_that_begins_its_own(tmp_path, track, video):
    videos = ["park.mp4", "videos/park-north.MOV", "park-3.mp4", "cafe\u0301.mp4"]
    assert pairs(tmp_path, [*videos, track]) == {track: video}


@pytest.mark.parametrize(
    ("track", "video"), [("park2", "park"), ("park_2.en", "park"), ("s01e12", "s01e11"), ("2", "1")]
)
def test_the_only_video_is_not_taken_for_another_of_its_series(tmp_path, track, video):
    assert pairs(tmp_path, [f"{track}.vtt", f"{video}.mp4"]) == {f"{track}.vtt": "missing video"}


def test_a_part_of_a_name_does_not_lead_away_from_the_only_video_beside_a_track(tmp_path):
    found = pairs(tmp_path, ["a/video.mp4", "a/video.vtt", "b/park.mp4", "b/video-descriptions.vtt"])
    assert found["b/video-descriptions.vtt"] == "b/park.mp4"


def test_an_id_may_be_a_path_from_any_system_but_must_fit_one_video(tmp_path):
    expected = {
        "train\\v_a.mp4": "train/a.mp4",
        "./val/a": "val/a.mp4",
        "videos\\val\\CAF\u00c9": "val/cafe\u0301.MP4",
        "a": "ambiguous name",
        "..\\private": "missing video",
    }
    for size, name in enumerate(["videos/train/a.mp4", "videos/val/a.mp4", "videos/val/cafe\u0301.MP4", "private.mp4"]):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(bytes(size))
    (tmp_path / "a.json").write_text(json.dumps({id: {"timestamps": [], "sentences": []} for id in expected}))
    assert pairs(tmp_path, [], media=str(tmp_path / "videos")) == expected


def test_a_link_cannot_lead_out_of_the_source(tmp_path):
    (tmp_path / "source").mkdir()
    (tmp_path / "source/a.mp4").symlink_to(film(tmp_path / "private.mp4", shot(1)))
    assert pairs(tmp_path / "source", ["a.vtt"]) == {"a.vtt": "video outside the source"}


def test_a_source_without_tracks_fails(tmp_path):
    with pytest.raises(SourceError, match="no JSON, WebVTT or SRT file"):
        clips_of(film(tmp_path / "a.mp4", shot(1)))


def test_a_bad_video_or_cue_costs_only_itself(tmp_path):
    sentences = ["A man is sitting.", "He stands and then dances.", "He is kneeling."]
    path = write_activitynet(tmp_path, {"v_a": sentences, "b": sentences[:1], "c": ["Credits roll."]})
    (tmp_path / "v_a.mp4").rename(tmp_path / "a.mp4")
    (tmp_path / "b.mp4").write_bytes(b"not a video")
    (clip,), rejects = clips_of(path)
    assert [(frame.image.source, frame.image.time) for frame in clip.frames] == [("a.mp4", 1), ("a.mp4", 5)]
    assert sorted(rejects) == [
        ("cue", "b at 0 s", "corrupt video"),
        ("cue", "c at 0 s", "no lasting fact"),
        ("cue", "v_a at 2 s", "several events"),
        ("video", "b", "corrupt video"),
        ("video", "c", "no lasting fact"),
    ]


def test_a_video_that_arrives_twice_stays_in_the_stricter_split(tmp_path):
    clips = []
    for name, seed, split in (("a.mp4", 1, "train"), ("b.webm", 1, "test"), ("c.mp4", 2, "train")):
        track = film(tmp_path / name, shot(seed)).with_suffix(".vtt")
        track.write_text(TRACK)
        clips += clips_of(track, source={"split": split})[0]
    log = StageLog("video", "dedupe")
    assert {(clip.id, clip.split) for clip in distinct(clips, log)} == {("b.vtt", "test"), ("c.vtt", "train")}
    assert [(reject.id, reject.reason) for reject in log.rejects] == [("a.vtt", "duplicate video")]


class Believer:
    """An encoder that prefers later pictures, and texts with its word."""

    def __init__(self, word):
        self.word = word

    def score(self, pictures, texts):
        return [[number + (self.word in text) for text in texts] for number, _ in enumerate(pictures)]


def test_an_encoder_picks_the_frame_and_drops_what_it_does_not_see(tmp_path, monkeypatch):
    path = write_activitynet(tmp_path, {"a": ["A man is sitting and holding a cup.", "He is kneeling."]})
    monkeypatch.setattr(ingest, "load_image_encoder", Believer)
    (clip,), rejects = clips_of(path, videos={"encoder": "sitting"})
    (frame,) = clip.frames
    assert (frame.image.time, frame.caption.relations, frame.caption.fact_count) == (1.8, [], 1)
    assert rejects == [("cue", "a at 2 s", "unconfirmed")]


def test_a_missing_extra_is_named_before_any_work(tmp_path, monkeypatch):
    monkeypatch.setattr(encoder, "find_spec", lambda name: None)
    with pytest.raises(SettingsError, match=r"pip install '\.\[encoder\]'"):
        prepare(video_settings(tmp_path, videos={"encoder": "google/siglip-base-patch16-224"}))
