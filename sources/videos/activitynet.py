"""This module reads ActivityNet Captions: `{id: {timestamps: [[start, end]], sentences: [text]}}`."""

from collections.abc import Iterator, Sequence

from hopweave.sources.base import Files, Skipped
from hopweave.sources.json_stream import records
from hopweave.sources.videos.base import BROKEN_TRACK, Track, TrackReader, without_id


class ActivityNetReader(TrackReader):
    name, version = "activitynet", 1

    def read(self, names: Sequence[str], files: Files) -> Iterator[Track | Skipped]:
        for number, (key, record) in enumerate(records(files[names[0]]), 1):
            yield _track(key.strip(), record) if key else without_id(number)


def _track(id: str, record: object) -> Track | Skipped:
    fields = record if isinstance(record, dict) else {}
    spans, sentences = fields.get("timestamps"), fields.get("sentences")
    if not (isinstance(spans, list) and isinstance(sentences, list)):
        return Skipped("video", id, BROKEN_TRACK, "it needs the lists `timestamps` and `sentences`")
    # One missing entry would put every later sentence at the wrong time.
    if len(spans) != len(sentences):
        return Skipped("video", id, BROKEN_TRACK, f"it has {len(spans)} timestamps for {len(sentences)} sentences")
    track = Track(id)
    for number, (span, sentence) in enumerate(zip(spans, sentences, strict=True), 1):
        match span:
            case [start, end]:
                track.add(f"segment {number}", start, end, sentence)
            case _:
                track.lose(f"segment {number}", "its timestamp should be [start, end]")
    return track
