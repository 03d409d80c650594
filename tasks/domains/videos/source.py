"""One `[[sources]]` entry of videos, on disk or on S3: its tracks, each paired with its video's file."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from msgspec import Struct

from hopweave.errors import ItemError, SourceError
from hopweave.services.inputs import InputFile, check_media, files_at, files_under, is_folder, lies_in, parent_of
from hopweave.settings import SourceSettings
from hopweave.sources.base import SourceFile, Unreadable
from hopweave.sources.videos.base import Track
from hopweave.sources.videos.registry import TRACK_SUFFIXES, VIDEO_SUFFIXES, read_tracks
from hopweave.tasks.domains.videos.pairing import VideoIndex, bare_id
from hopweave.tasks.stage_log import StageLog
from hopweave.videos import Cue


class Entry(Struct):
    """A video that has been found but not yet opened. `name` is its path within the media folder."""

    id: str
    name: str
    file: InputFile
    cues: list[Cue]


class VideoSource:
    """Making one lists the files, and reads none of them."""

    def __init__(self, settings: SourceSettings) -> None:
        self._settings = settings
        root, found = files_at(settings.path)
        # A file that is named outright is a track, whatever its suffix.
        is_named = len(found) == 1 and not is_folder(settings.path) and not _is_video(found[0][0])
        self.tracks = [(name, file) for name, file in found if is_named or name.lower().endswith(TRACK_SUFFIXES)]
        if not self.tracks:
            raise SourceError(f"{settings.path}: no JSON, WebVTT or SRT file is there; check `path` in [[sources]]")
        if settings.media:
            check_media(settings.media)
        self._folders = [root, settings.media or root]
        self.videos = [(name, file) for name, file in self._media() if _is_video(name)]

    def entries(self, log: StageLog) -> Iterator[Entry]:
        """Streams the source, in its own order."""
        excluded = {bare_id(id) for id in self._settings.exclude}
        index = VideoIndex(self.videos)
        for name, file in self.tracks:
            for track in read_tracks(SourceFile(file.location, file.open), self._settings.format):
                if isinstance(track, Unreadable):
                    log.reject("video", track.id, ItemError(track.reason, track.detail))
                    continue
                id = track.id or name
                try:
                    if bare_id(id) in excluded:
                        raise ItemError("excluded", "listed in the source's `exclude`")
                    entry = Entry(id, *self._video_of(track, PurePosixPath(name), index), track.cues)
                except ItemError as error:
                    log.reject("video", id, error)
                    continue
                for fault in track.faults:
                    log.reject("cue", f"{id} {fault.id}", ItemError(fault.reason, fault.detail))
                log.keep(video=1, cue=len(entry.cues))
                yield entry

    def _media(self) -> list[tuple[str, InputFile]]:
        """The tracks may lie in a home folder, which is too much to search, so only what is beside them counts."""
        if self._settings.media:
            return list(files_under(self._settings.media).items())
        found: dict[str, InputFile] = {}
        for place, folder in {
            PurePosixPath(name).parent: parent_of(file.location) for name, file in self.tracks
        }.items():
            found |= {str(place / name): file for name, file in files_under(folder, 1).items()}
            if is_folder(f"{folder}/videos"):
                found |= {str(place / "videos" / name): file for name, file in files_under(f"{folder}/videos").items()}
        return list(found.items())

    def _video_of(self, track: Track, path: PurePosixPath, index: VideoIndex) -> tuple[str, InputFile]:
        name, file = index.with_id(track.id) if track.id else index.described_by(path)
        if file.link_to and not any(lies_in(file.link_to, folder) for folder in self._folders):
            raise ItemError("video outside the source", f"{name} is a link; give the real folder instead")
        return name, file


def _is_video(name: str) -> bool:
    return name.lower().endswith(VIDEO_SUFFIXES)
