"""This module chooses the reader for each file of a source of videos, and streams its tracks."""

from collections.abc import Iterator, Sequence
from functools import partial
from io import BytesIO

from hopweave.settings import SourceSettings
from hopweave.sources.base import Files, Reader, Skipped, SourceFile, read_group
from hopweave.sources.registry import readers_for
from hopweave.sources.videos.base import HEAD_BYTES, Track


def read_tracks(source: SourceSettings, names: Sequence[str], files: Files) -> Iterator[tuple[str, Track | Skipped]]:
    """Streams a source's tracks in its own order, each after the name of its file."""
    for reader, group in _find(source, names, files):
        for track in read_group(reader, group, files):
            yield group[0], track


def _find(source: SourceSettings, names: Sequence[str], files: Files) -> Iterator[tuple[Reader[Track], Sequence[str]]]:
    readers = readers_for(source)
    if source.format:
        yield from ((readers[source.format], group) for group in readers[source.format].find(names, files))
        return
    for name in names:
        # Every reader looks at the start of the file, which is fetched only once.
        with files[name].open() as stream:
            start = {name: SourceFile(files[name].name, partial(BytesIO, stream.read(HEAD_BYTES)))}
        yield from ((reader, group) for reader in readers.values() for group in reader.find([name], start))
