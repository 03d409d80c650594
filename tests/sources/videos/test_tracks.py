import json
from io import BytesIO

import pytest

from hopweave.sources.base import SourceFile
from hopweave.videos import Cue
from tests.sources.samples import tracks_in

VTT = """WEBVTT FILE
Kind: descriptions

NOTE 00:00 to 00:01 is the title

first
00:01.500 --> 00:04.000 line:0
<v Audio Description>A man &amp; a dog
sit in a café.

01:00:05.000 --> 01:00:05.005
<c.play>He waves.</c>
"""
CUES = [Cue(1.5, 4, "A man & a dog sit in a café."), Cue(3605, 3605.005, "He waves.")]


def read(content, name="track"):
    content = content.encode() if isinstance(content, str) else content
    return tracks_in(SourceFile(name, lambda: BytesIO(content)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_webvtt_is_read_however_it_was_saved(encoding, line_end):
    (track,) = read(VTT.replace("\n", line_end).encode(encoding))
    assert (track.cues, track.faults) == (CUES, [])


def test_what_is_not_printed_is_no_part_of_a_cue():
    (track,) = read(VTT.replace("He waves.", "\x1b[32mHe waves.\x1b[0m\x00"))
    assert track.cues == CUES


def test_srt_may_have_short_times_and_no_blank_lines():
    (track,) = read("0\n00:00:00,1 --> 00:00:04\n{\\an8}One\n1\n00:00:04 --> 00:00:07\n<i>Two</i>\n")
    assert track.cues == [Cue(0.1, 4, "One"), Cue(4, 7, "Two")]


@pytest.mark.parametrize(
    "cue", ["00:0x.000 --> 00:09.000\nText", "00:09.000 --> 00:08.000\nText", "00:08.000 --> 00:09.000"]
)
def test_a_malformed_cue_costs_that_cue(cue):
    (track,) = read(f"{VTT}\n{cue}\n")
    assert track.cues == CUES
    assert [(fault.id, fault.reason) for fault in track.faults] == [("line 14", "malformed cue")]


@pytest.mark.parametrize(
    ("content", "reason"), [(VTT.replace("descriptions", "captions"), "speech track"), ("Some notes.", "broken track")]
)
def test_a_track_that_describes_nothing_is_refused(content, reason):
    assert [lost.reason for lost in read(content)] == [reason]


def test_activitynet_keeps_its_order_and_loses_only_what_is_broken():
    good = {"timestamps": [[5, 9], ["0", 6.5], [1, None], [3]], "sentences": ["B", " A", "C", "D"]}
    track, lost = read(json.dumps({"v_a": good, "v_b": {"timestamps": [[0, 1]], "sentences": []}}))
    assert (track.id, track.cues) == ("v_a", [Cue(5, 9, "B"), Cue(0, 6.5, "A")])
    assert [fault.id for fault in track.faults] == ["segment 3", "segment 4"]
    assert (lost.id, lost.detail) == ("v_b", "it has 1 timestamps for 0 sentences")


def test_youcook2_is_told_by_its_database():
    steps = [{"segment": [90, 102], "id": 0, "sentence": "fry the egg"}, {"sentence": "serve"}]
    (track,) = read(json.dumps({"version": 2, "database": {"aB": {"annotations": steps}}}))
    assert (track.id, track.cues, len(track.faults)) == ("aB", [Cue(90, 102, "fry the egg")], 1)


@pytest.mark.parametrize(
    ("name", "videos", "cues"),
    [
        ("activitynet_captions_annotations/val_1.json", 4917, 17505),
        ("youcook2_annotations/youcookii_annotations_trainval.json", 1790, 13829),
        ("youcook2_annotations/yc2_val.json", 457, 3492),
        ("plan9_trailer/plan-9-trailer--ad.en.vtt", 1, 11),
        ("tracks_only/videojs_elephants_dream/descriptions.en.vtt", 1, 63),
        ("tracks_only/sintel/sintel_en.srt", 1, 26),
        ("tracks_only/mediaelement/mediaelement.srt", 1, 15),
    ],
)
def test_real_files_give_all_their_cues(shared_data, name, videos, cues):
    tracks = read((shared_data / "video" / name).read_bytes())
    assert (len(tracks), sum(len(track.cues) for track in tracks)) == (videos, cues)
