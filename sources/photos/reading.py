"""This module chooses the reader for a source of photos, and streams its annotations."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from hopweave.errors import SourceError
from hopweave.items import Annotation
from hopweave.settings import SourceSettings
from hopweave.sources.base import Files, Skipped, read_group
from hopweave.sources.registry import readers_for


def read_annotations(source: SourceSettings, names: Sequence[str], files: Files) -> Iterator[Annotation | Skipped]:
    """Streams a source's photos, and passes over its unrelated files. With no `format`, the files' contents decide.

    A fault of a whole file raises `SourceError`, which may come after some photos, as a cut shows only at the end.
    """
    readers = readers_for(source)
    groups = {format: list(reader.find(names, files)) for format, reader in readers.items()}
    found = {format: [name for group in own for name in group] for format, own in groups.items() if own}
    format = _choose(dict(sorted(found.items(), key=lambda pair: pair[1][0])), source.format, names, readers)
    empty = True
    for group in groups[format]:
        for item in read_group(readers[format], group, files):
            empty = False
            yield item
    if empty:
        raise SourceError(f"{_listed(found[format])} describes no photos. Download or export it again.")


def _choose(
    found: Mapping[str, Sequence[str]], stated: str | None, names: Sequence[str], known: Collection[str]
) -> str:
    if stated is not None and stated in found:
        return stated
    if not found:
        raise SourceError(
            f"{_listed(names)} holds no annotations in a known format ({', '.join(known)}). "
            "Point `path` at scene graphs or COCO instances."
        )
    name = next(iter(found))
    looks = " and ".join(f"{_listed(group)} looks like {other}" for other, group in found.items())
    if stated is not None:
        raise SourceError(f'{looks}, not {stated}. Set format = "{name}", or leave `format` out.')
    if len(found) > 1:
        raise SourceError(f"{looks}. Set `format`, or give each format a source of its own.")
    return name


def _listed(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{names[0]} (with {len(names) - 1} more)"
