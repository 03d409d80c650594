"""This module finds the bundles in a source of papers, and reads each apart from the others."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from hopweave.callbacks import Save
from hopweave.errors import ItemError, SourceError
from hopweave.papers import Paper
from hopweave.settings import SourceSettings
from hopweave.sources.base import Files, Skipped, SourceFile
from hopweave.sources.papers import archives
from hopweave.sources.papers.files import suffix_of
from hopweave.sources.papers.finish import finish
from hopweave.sources.papers.identity import id_from_name
from hopweave.sources.papers.jats import reader as jats
from hopweave.sources.registry import Readers, readers_for, uses_plugin

_PACKED_SUFFIXES = {"latex": {".tex"}, "jats": set(jats.SUFFIXES), "pdf": {".pdf"}}


class Bundle(Struct):
    """A bundle is a group of files that can be read apart from all others, or one archive, which is `packed`."""

    format: str
    members: list[str]
    packed: bool = False

    @property
    def main(self) -> str:
        return self.members[0]


def find_bundles(source: SourceSettings, names: Sequence[str], files: Files) -> list[Bundle]:
    """Returns the bundles whose main files are among `names`. With no `format`, a folder may mix formats."""
    format, readers = source.format, readers_for(source)
    if uses_plugin(source):
        return _find_loose(readers, names, files)
    # Whether a PDF is a paper or a figure shows only from the documents beside it, so all the files are looked at.
    found = _find_loose(readers, list(files), files)
    for name, file in files.items():
        if archives.is_archive(name, file) and (packed := _packed_format(file, format)):
            found.append(Bundle(packed, [name], packed=True))
    if bundles := [bundle for bundle in found if format in (None, bundle.format)]:
        picked = set(names)
        return sorted((bundle for bundle in bundles if bundle.main in picked), key=lambda bundle: bundle.main)
    if found:
        others = " and ".join(sorted({bundle.format for bundle in found}))
        raise SourceError(f"The source has no {format} papers, but it has {others}. Correct `format`, or leave it out.")
    raise SourceError(
        f"No paper is among the source's {len(files):,} files. "
        "Point `path` at JATS articles, LaTeX sources, SPIQA's JSON or PDFs, or at a folder that holds them."
    )


def read_bundle(source: SourceSettings, bundle: Bundle, files: Files, save: Save) -> Iterator[Paper | Skipped]:
    """Yields the bundle's papers, each after what was skipped in it. `save(content, suffix)` stores a picture."""
    return _read(readers_for(source), bundle, files, save)


def _read(readers: Readers, bundle: Bundle, files: Files, save: Save) -> Iterator[Paper | Skipped]:
    try:
        if bundle.packed:
            yield from _read_archive(readers, bundle, files[bundle.main], save)
            return
        for found in readers[bundle.format].read(bundle.members, {name: files[name] for name in bundle.members}):
            yield from [found] if isinstance(found, Skipped) else finish(found, bundle.format, save)
    except ItemError as error:
        yield Skipped("paper", id_from_name(bundle.main), error.reason, error.detail)
    except RecursionError:
        yield Skipped("paper", id_from_name(bundle.main), "broken paper", "its markup is nested too deeply")


def _find_loose(readers: Readers, names: Sequence[str], files: Files) -> list[Bundle]:
    found = [Bundle(format, list(group)) for format, reader in readers.items() for group in reader.find(names, files)]
    parts = {name for bundle in found for name in bundle.members if name != bundle.main}
    return [bundle for bundle in found if bundle.format != "pdf" or bundle.main not in parts]


def _packed_format(file: SourceFile, stated: str | None) -> str | None:
    names = archives.peek(file)
    if names is None:
        return stated or "latex"
    suffixes = {suffix_of(name) for name in names}
    return next((format for format, wanted in _PACKED_SUFFIXES.items() if wanted & suffixes), None)


def _read_archive(readers: Readers, bundle: Bundle, file: SourceFile, save: Save) -> Iterator[Paper | Skipped]:
    members = archives.unpack(bundle.main, file)
    found = _find_loose(readers, list(members), members)
    if not found:
        raise ItemError("no paper", f"{file.name} holds no JATS article, LaTeX document or PDF")
    format = bundle.format if any(inner.format == bundle.format for inner in found) else found[0].format
    for inner in found:
        if inner.format == format:
            yield from _read(readers, inner, members, save)
