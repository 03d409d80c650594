"""The table of input formats, and the choice among them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from hopweave.errors import SourceError
from hopweave.items import Annotation
from hopweave.sources.base import Format, SourceFile, Unreadable
from hopweave.sources.json_stream import NotJsonError, open_json
from hopweave.sources.photos import coco, gqa, visual_genome

FORMATS: Mapping[str, Format] = {
    "gqa": Format(gqa.recognises, gqa.read),
    "visual_genome": Format(visual_genome.recognises, visual_genome.read),
    "coco": Format(coco.recognises, coco.read),
}

# More than one, so that a broken first record does not hide the format.
_ENTRIES_TO_DETECT = 50


def read_annotations(files: Sequence[SourceFile], format: str | None) -> Iterator[Annotation | Unreadable]:
    """Stream a source's photos, passing over its unrelated files. With no `format`, the files' contents decide.

    A fault of a whole file raises `SourceError`, which may come after some photos: a cut shows only at the end.
    """
    if format is not None and format not in FORMATS:
        raise SourceError(f"There is no format {format!r}. Set `format` to one of {', '.join(FORMATS)}.")
    if not files:
        raise SourceError("The source has no files. Point `path` at an annotation file, or at a folder of them.")
    found = _by_format(files)
    format = _choose(found, format, files)
    empty = True
    for item in FORMATS[format].read(found[format]):
        empty = False
        yield item
    if empty:
        raise SourceError(f"{_listed(found[format])} describes no photos. Download or export it again.")


def detect_format(file: SourceFile) -> str | None:
    """The format that the start of the file shows, if any."""
    with open_json(file) as document:
        for key in islice(document.entries(), _ENTRIES_TO_DETECT):
            # The key is tried alone first, because its value may be a table too large to hold.
            if name := _recognised(key, None) or _recognised(key, document.value()):
                return name
    return None


def _recognised(key: str | None, value: object) -> str | None:
    return next((name for name, format in FORMATS.items() if format.recognises(key, value)), None)


def _by_format(files: Sequence[SourceFile]) -> dict[str, list[SourceFile]]:
    found: dict[str, list[SourceFile]] = {}
    for file in files:
        try:
            if name := detect_format(file):
                found.setdefault(name, []).append(file)
        except NotJsonError:
            # A README beside the annotations is no fault. An empty relationships.json is.
            if len(files) == 1 or file.name.lower().endswith(".json"):
                raise
    return found


def _choose(found: Mapping[str, Sequence[SourceFile]], stated: str | None, files: Sequence[SourceFile]) -> str:
    if stated is not None and stated in found:
        return stated
    if not found:
        raise SourceError(
            f"{_listed(files)} holds no annotations in a known format ({', '.join(FORMATS)}). "
            "Point `path` at scene graphs or COCO instances."
        )
    name = next(iter(found))
    looks = " and ".join(f"{_listed(group)} looks like {other}" for other, group in found.items())
    if stated is not None:
        raise SourceError(f'{looks}, not {stated}. Set format = "{name}", or leave `format` out.')
    if len(found) > 1:
        raise SourceError(f"{looks}. Set `format`, or give each format a source of its own.")
    return name


def _listed(files: Sequence[SourceFile]) -> str:
    return files[0].name if len(files) == 1 else f"{files[0].name} (with {len(files) - 1} more)"
