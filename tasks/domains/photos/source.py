"""One `[[sources]]` entry on disk or on S3: its annotations, each paired with its photo's file."""

from collections.abc import Iterator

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
from hopweave.settings import IMAGES, SourceSettings
from hopweave.sources.base import SourceFile, Unreadable
from hopweave.sources.names import NameIndex
from hopweave.sources.photos.checks import media_candidates
from hopweave.sources.photos.registry import read_annotations

PHOTO_SUFFIXES = (".avif", ".bmp", ".gif", ".jfif", ".jpeg", ".jpg", ".mpo", ".png", ".tif", ".tiff", ".webp")


class Entry(Struct):
    """A photo that has been found but not yet opened. `name` is its path within the media folder."""

    annotation: Annotation
    name: str
    file: InputFile


class Source:
    """Making one lists the files, and reads none of them."""

    def __init__(self, settings: SourceSettings, out: str) -> None:
        self._settings = settings
        self.files: list[InputFile] = []
        if settings.format == IMAGES:
            root, found = files_at(settings.path)
            self._own_folders = [root]
        else:
            self.files = _annotation_files(settings.path)
            beside = list(dict.fromkeys(parent_of(file.location) for file in self.files))
            media = self._media_folders(beside)
            self._own_folders = [*beside, *(folder for folder, _ in media)]
            found = [named for folder, depth in media for named in files_under(folder, depth).items()]
        # `out` often lies beside the photos, and a build must not change its own input.
        self.photos = [
            (name, file) for name, file in found if _is_photo(name) and not lies_in(file.location, f"{out}/media")
        ]
        if not (self.files or self.photos):
            raise SourceError(f"{settings.path}: no photo is there; check `path` in [[sources]]")

    def entries(self) -> Iterator[Entry | Unreadable]:
        """Streams the source, in its own order."""
        excluded = {id.casefold() for id in self._settings.exclude}
        index = NameIndex((name, file.location, (name, file)) for name, file in self.photos)
        for item in self._annotations():
            if isinstance(item, Unreadable):
                yield item
            elif item.id.casefold() in excluded:
                yield Unreadable(item.id, "excluded", "listed in the source's `exclude`")
            else:
                try:
                    yield self._pair(item, index)
                except ItemError as error:
                    yield Unreadable(item.id, error.reason, error.detail)

    def _annotations(self) -> Iterator[Annotation | Unreadable]:
        if self._settings.format == IMAGES:
            return (Annotation(id=name, file=name, things=[], relations=[], origin="model") for name, _ in self.photos)
        return read_annotations([SourceFile(file.location, file.open) for file in self.files], self._settings.format)

    def _media_folders(self, beside: list[str]) -> list[tuple[str, int | None]]:
        """Where to look, and how deep. The annotations may lie in a home folder, which is too much to search."""
        media = self._settings.media
        if media is None:
            nested = [f"{folder}/images" for folder in beside if is_folder(f"{folder}/images")]
            return [(folder, None) for folder in nested] + [(folder, 1) for folder in beside]
        check_media(media)
        return [(media, None)]

    def _pair(self, annotation: Annotation, index: NameIndex[tuple[str, InputFile]]) -> Entry:
        candidates = media_candidates(annotation)
        for candidate in candidates:
            if found := index.find(candidate):
                name, file = found[0]
                if rival := next((path for path, other in found if path != name and other.size != file.size), None):
                    raise ItemError("ambiguous name", f"both {name} and {rival} fit; point `media` at one folder")
                if file.link_to and not any(lies_in(file.link_to, folder) for folder in self._own_folders):
                    raise ItemError("photo outside the source", f"{name} is a link; give the real folder instead")
                return Entry(annotation, name, file)
        raise ItemError("missing photo", f"{candidates[0]} is not among the photos; check `media` in [[sources]]")


def _annotation_files(path: str) -> list[InputFile]:
    found = match_files(path)
    if files := [file for file in found if not _is_photo(file.location)]:
        return files
    hint = f', or set format = "{IMAGES}" and a `model` to annotate the photos' if found else ""
    raise SourceError(f"{path}: no annotation file is there; check `path` in [[sources]]{hint}")


def _is_photo(name: str) -> bool:
    return name.lower().endswith(PHOTO_SUFFIXES)
