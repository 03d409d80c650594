"""The read stage of photos pairs each annotation of a source with its photo's file."""

from collections.abc import Iterator
from dataclasses import dataclass

from msgspec import Struct

from hopweave.errors import ItemError, SourceError
from hopweave.items import Annotation
from hopweave.services.inputs import (
    InputFile,
    check_media,
    files_at,
    files_under,
    is_folder,
    lies_in,
    match_files,
    parent_of,
)
from hopweave.settings import IMAGES
from hopweave.sources.base import Skipped
from hopweave.sources.names import NameIndex
from hopweave.sources.photos.checks import media_candidates
from hopweave.sources.photos.reading import read_annotations
from hopweave.sources.photos.unannotated import PHOTO_SUFFIXES
from hopweave.sources.registry import uses_plugin
from hopweave.tasks.domains.listing import Listing, list_files, openable
from hopweave.tasks.domains.read import ReadJob
from hopweave.tasks.stage_log import StageLog


class ListedPhoto(Struct):
    """This is a photo that has been found but not yet opened. `name` is its path within the media folder."""

    annotation: Annotation
    name: str
    file: InputFile


@dataclass(frozen=True)
class ReadPhotos(ReadJob[ListedPhoto]):
    version = 3
    entry_type = ListedPhoto
    applies_exclude = True

    def id_of(self, entry: ListedPhoto) -> str:
        return entry.annotation.id

    def list_source(self) -> Listing:
        source, out = self.source, self.settings.out
        if uses_plugin(source):
            return list_files(source, out, PHOTO_SUFFIXES)
        files: dict[str, InputFile] = {}
        if source.format == IMAGES:
            root, found = files_at(source.path)
            folders = [root]
        else:
            files = {file.location: file for file in _annotation_files(source.path)}
            beside = list(dict.fromkeys(map(parent_of, files)))
            media = _media_folders(source.media, beside)
            folders = [*beside, *(folder for folder, _ in media)]
            found = [named for folder, depth in media for named in files_under(folder, depth).items()]
        # `out` often lies beside the photos, and a build must not change its own input.
        photos = [
            (name, file) for name, file in found if _is_photo(name) and not lies_in(file.location, f"{out}/media")
        ]
        if not (files := files or dict(photos)):
            raise SourceError(f"{source.path}: no photo is there; check `path` in [[sources]]")
        return Listing(files, list(files), photos, folders)

    def entries(self, log: StageLog) -> Iterator[ListedPhoto]:
        log.keep(photo=0)
        listing, excluded = self.listing, {id.casefold() for id in self.source.exclude}
        index = NameIndex((name, file.location, (name, file)) for name, file in listing.media)
        for item in read_annotations(self.source, listing.picked, openable(listing.files)):
            if isinstance(item, Skipped):
                log.reject(item.unit, item.id, item.error)
                continue
            try:
                if item.id.casefold() in excluded:
                    raise ItemError("excluded", "listed in the source's `exclude`")
                name, file = _photo_of(item, index)
                listing.check_link("photo", name, file)
            except ItemError as error:
                log.reject("photo", item.id, error)
                continue
            log.keep(photo=1)
            yield ListedPhoto(item, name, file)


def _media_folders(media: str | None, beside: list[str]) -> list[tuple[str, int | None]]:
    """Says where to look, and how deep. The annotations may lie in a home folder, which is too much to search."""
    if media is None:
        nested = [f"{folder}/images" for folder in beside if is_folder(f"{folder}/images")]
        return [(folder, None) for folder in nested] + [(folder, 1) for folder in beside]
    check_media(media)
    return [(media, None)]


def _photo_of(annotation: Annotation, index: NameIndex[tuple[str, InputFile]]) -> tuple[str, InputFile]:
    candidates = media_candidates(annotation)
    for candidate in candidates:
        if found := index.find(candidate):
            name, file = found[0]
            if rival := next((path for path, other in found if path != name and other.size != file.size), None):
                raise ItemError("ambiguous name", f"both {name} and {rival} fit; point `media` at one folder")
            return name, file
    raise ItemError("missing photo", f"{candidates[0]} is not among the photos; check `media` in [[sources]]")


def _annotation_files(path: str) -> list[InputFile]:
    found = match_files(path)
    if files := [file for file in found if not _is_photo(file.location)]:
        return files
    hint = f', or set format = "{IMAGES}" and a `model` to annotate the photos' if found else ""
    raise SourceError(f"{path}: no annotation file is there; check `path` in [[sources]]{hint}")


def _is_photo(name: str) -> bool:
    return name.lower().endswith(PHOTO_SUFFIXES)
