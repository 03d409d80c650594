"""This module reads YouCook2: `{database: {id: {annotations: [{segment: [start, end], sentence}]}}}`."""

from collections.abc import Iterator, Sequence

from hopweave.sources.base import Files, Skipped
from hopweave.sources.json_stream import open_json
from hopweave.sources.videos.base import BROKEN_TRACK, Track, TrackReader, without_id


def _is_database(key: str | None) -> bool:
    return key is not None and key.strip().lower() == "database"


class YouCook2Reader(TrackReader):
    name, version = "youcook2", 1

    def read(self, names: Sequence[str], files: Files) -> Iterator[Track | Skipped]:
        with open_json(files[names[0]]) as document:
            for key in document.entries():
                if _is_database(key) and document.at_container:
                    for number, id in enumerate(document.entries(), 1):
                        record = document.value()
                        yield _track(id.strip(), record) if id else without_id(number)
                else:
                    document.value()
            document.finish()


def _track(id: str, record: object) -> Track | Skipped:
    steps = record.get("annotations") if isinstance(record, dict) else None
    if not isinstance(steps, list):
        return Skipped("video", id, BROKEN_TRACK, "it needs the list `annotations`")
    track = Track(id)
    for number, step in enumerate(steps, 1):
        match step:
            case {"segment": [start, end], "sentence": sentence}:
                track.add(f"segment {number}", start, end, sentence)
            case _:
                track.lose(f"segment {number}", "it needs a `segment` of [start, end] and a `sentence`")
    return track
