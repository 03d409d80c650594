"""This module lists a source's files, on disk or on S3, and reads none of them."""

from collections.abc import Mapping

from msgspec import Struct

from hopweave.errors import ItemError, SourceError
from hopweave.services.inputs import InputFile, check_media, files_at, files_under, is_folder, lies_in
from hopweave.services.versions import COPIES
from hopweave.settings import SourceSettings
from hopweave.sources.base import SourceFile
from hopweave.sources.registry import uses_plugin


class Listing(Struct):
    """A listing holds the files that a source's readers may open, and the names of those that its `path` picks.

    `media` has the files among which photos and videos are looked for. A link must lead into one of the `folders`.
    """

    files: dict[str, InputFile]
    picked: list[str]
    media: list[tuple[str, InputFile]]
    folders: list[str]

    def check_link(self, unit: str, name: str, file: InputFile) -> None:
        if file.link_to and not any(lies_in(file.link_to, folder) for folder in self.folders):
            raise ItemError(f"{unit} outside the source", f"{name} is a link; give the real folder instead")


def openable(files: Mapping[str, InputFile]) -> dict[str, SourceFile]:
    return {name: SourceFile(name, file.open) for name, file in files.items()}


def list_files(source: SourceSettings, out: str, media_suffixes: tuple[str, ...] = ()) -> Listing:
    """Lists what `path` picks, with all that lies beside it and in `media`, since an item may draw on any of it."""
    root, picked = files_at(source.path)
    if not picked:
        raise SourceError(f"{source.path}: no file is there; check `path` in [[sources]]")
    # An article's figures and a document's \input files lie beside it. A PDF is whole, and may lie in a home folder.
    whole = not uses_plugin(source) and all(
        name.lower().endswith((".pdf", ".zip", ".gz", ".tgz")) for name, _ in picked
    )
    files = dict(picked) if whole or is_folder(source.path) else files_under(root)
    if source.media:
        check_media(source.media)
        files = files_under(source.media) | files
    # `out` often lies among the source's files, and a build must not change its own input.
    holds_source = all(lies_in(file.location, out) for _, file in picked)
    ours = [f"{out}/{folder}" for folder in ("media", "stages", "versions", COPIES)] if holds_source else [out]
    folders = [root, source.media or root]
    usable = {
        name: file
        for name, file in files.items()
        if not any(lies_in(file.location, folder) for folder in ours)
        and (file.link_to is None or any(lies_in(file.link_to, folder) for folder in folders))
    }
    media = [(name, file) for name, file in usable.items() if name.lower().endswith(media_suffixes)]
    return Listing(usable, sorted(name for name, _ in picked if name in usable), media, folders)
