"""The read stage of videos pairs each track of a source with its video's file."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from msgspec import Struct

from hopweave.errors import ItemError, SourceError
from hopweave.services.inputs import InputFile, check_media, files_at, files_under, is_folder, parent_of
from hopweave.sources.base import Skipped, SourceFile
from hopweave.sources.registry import uses_plugin
from hopweave.sources.videos.base import TRACK_SUFFIXES, VIDEO_SUFFIXES
from hopweave.sources.videos.reading import read_tracks
from hopweave.tasks.domains.listing import Listing, list_files
from hopweave.tasks.domains.read import ReadJob
from hopweave.tasks.domains.videos.pairing import VideoIndex, bare_id
from hopweave.tasks.stage_log import StageLog
from hopweave.videos import Cue


class ListedVideo(Struct):
    """This is a video that has been found but not yet opened. `name` is its path within the media folder."""

    id: str
    name: str
    file: InputFile
    cues: list[Cue]


@dataclass(frozen=True)
class ReadTracks(ReadJob[ListedVideo]):
    version = 3
    entry_type = ListedVideo
    cost = 20
    applies_exclude = True

    def id_of(self, entry: ListedVideo) -> str:
        return entry.id

    def list_source(self) -> Listing:
        source = self.source
        if uses_plugin(source):
            return list_files(source, self.settings.out, VIDEO_SUFFIXES)
        root, found = files_at(source.path)
        # A file that is named outright is a track, whatever its suffix.
        is_named = len(found) == 1 and not is_folder(source.path) and not _is_video(found[0][0])
        tracks = {name: file for name, file in found if is_named or name.lower().endswith(TRACK_SUFFIXES)}
        if not tracks:
            raise SourceError(f"{source.path}: no JSON, WebVTT or SRT file is there; check `path` in [[sources]]")
        if source.media:
            check_media(source.media)
        near = files_under(source.media) if source.media else _beside(tracks)
        videos = [(name, file) for name, file in near.items() if _is_video(name)]
        return Listing(tracks, list(tracks), videos, [root, source.media or root])

    def entries(self, log: StageLog) -> Iterator[ListedVideo]:
        log.keep(video=0)
        listing, excluded = self.listing, {bare_id(id) for id in self.source.exclude}
        index = VideoIndex(listing.media)
        files = {name: SourceFile(file.location, file.open) for name, file in listing.files.items()}
        for path, track in read_tracks(self.source, listing.picked, files):
            if isinstance(track, Skipped):
                log.reject(track.unit, track.id, track.error)
                continue
            id = track.id or path
            try:
                if bare_id(id) in excluded:
                    raise ItemError("excluded", "listed in the source's `exclude`")
                name, file = index.with_id(track.id) if track.id else index.described_by(PurePosixPath(path))
                listing.check_link("video", name, file)
            except ItemError as error:
                log.reject("video", id, error)
                continue
            for fault in track.faults:
                log.reject(fault.unit, f"{id} {fault.id}", fault.error)
            log.keep(video=1, cue=len(track.cues))
            yield ListedVideo(id, name, file, track.cues)


def _beside(tracks: dict[str, InputFile]) -> dict[str, InputFile]:
    """The tracks may lie in a home folder, which is too much to search, so only what is beside them counts."""
    found: dict[str, InputFile] = {}
    for place, folder in {
        PurePosixPath(name).parent: parent_of(file.location) for name, file in tracks.items()
    }.items():
        found |= {str(place / name): file for name, file in files_under(folder, 1).items()}
        if is_folder(f"{folder}/videos"):
            found |= {str(place / "videos" / name): file for name, file in files_under(f"{folder}/videos").items()}
    return found


def _is_video(name: str) -> bool:
    return name.lower().endswith(VIDEO_SUFFIXES)
