"""This module shares out the files of a source of articles among the readers, and streams its articles."""

from collections.abc import Iterator, Sequence

from hopweave.articles import Article
from hopweave.errors import SourceError
from hopweave.settings import SourceSettings
from hopweave.sources.base import Files, Skipped, read_group
from hopweave.sources.encyclopedia.joining import join
from hopweave.sources.encyclopedia.pictures import PictureFiles
from hopweave.sources.files import suffix_of
from hopweave.sources.registry import readers_for


def read_articles(source: SourceSettings, names: Sequence[str], files: Files) -> Iterator[Article | Skipped]:
    """Streams a source's articles. With no `format`, a folder may mix formats.

    Each picture's `name` is one of the source's files, which is not yet opened.
    """
    readers = {format: reader for format, reader in readers_for(source).items() if source.format in (None, format)}
    found = {format: groups for format, reader in readers.items() if (groups := list(reader.find(names, files)))}
    if not found:
        raise SourceError(
            f"{source.path}: none of its {len(names):,} files holds articles. Point `path` at a MediaWiki "
            "dump, wikitext, saved pages, Wikidata JSON or a table of articles, and check `format`."
        )
    formats = sorted(found, key=lambda format: found[format][0][0])
    # Text files beside a collection's tables are its prose.
    if "collection" in found and "wikitext" in found:
        found["wikitext"] = [group for group in found["wikitext"] if suffix_of(group[0]) != ".txt"]
    items = (item for one in formats for group in found[one] for item in read_group(readers[one], group, files))
    return join(items, PictureFiles(files))
