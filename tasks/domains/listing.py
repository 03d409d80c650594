"""The files of a source whose items draw on other files, as papers and articles do."""

from hopweave.errors import SourceError
from hopweave.services.inputs import InputFile, check_media, files_at, files_under, is_folder, lies_in
from hopweave.services.versions import COPIES
from hopweave.settings import SourceSettings

Listing = tuple[dict[str, InputFile], set[str]]
"""The files that a source's items may draw on, by name, and the names of those that `path` picks."""


def list_files(source: SourceSettings, out: str) -> Listing:
    root, picked = files_at(source.path)
    if not picked:
        raise SourceError(f"{source.path}: no file is there; check `path` in [[sources]]")
    # An article's figures and a document's \input files lie beside it. A PDF is whole, and may lie in a home folder.
    alone = is_folder(source.path) or all(name.lower().endswith((".pdf", ".zip", ".gz", ".tgz")) for name, _ in picked)
    files = dict(picked) if alone else files_under(root)
    if source.media:
        check_media(source.media)
        files = files_under(source.media) | files
    # `out` often lies among the source's files, and a build must not change its own input.
    holds_source = all(lies_in(file.location, out) for _, file in picked)
    ours = [f"{out}/{folder}" for folder in ("media", "stages", "versions", COPIES)] if holds_source else [out]
    usable = {
        name: file
        for name, file in files.items()
        if not any(lies_in(file.location, folder) for folder in ours)
        and (file.link_to is None or any(lies_in(file.link_to, folder) for folder in (root, source.media or root)))
    }
    return usable, {name for name, _ in picked if name in usable}
