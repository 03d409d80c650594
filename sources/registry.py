"""This module finds the readers that a `[[sources]]` entry needs, whether they are built in or another package's."""

import logging
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from hopweave.config import suggest
from hopweave.errors import SettingsError, SourceError
from hopweave.hashing import digest
from hopweave.sections import Section
from hopweave.settings import IMAGES, SourceSettings
from hopweave.sources import plugins
from hopweave.sources.base import Reader

if TYPE_CHECKING:
    from hopweave.sources.plugin_guard import Plugin

# Each is imported on first use, because the readers of papers and articles would slow down every command.
BUILT_IN: dict[str, dict[str, str]] = {
    "natural": {
        "gqa": "photos.gqa:GqaReader",
        "visual_genome": "photos.visual_genome:VisualGenomeReader",
        "coco": "photos.coco:CocoReader",
        IMAGES: "photos.unannotated:UnannotatedReader",
    },
    "video": {
        "activitynet": "videos.activitynet:ActivityNetReader",
        "youcook2": "videos.youcook2:YouCook2Reader",
        "webvtt": "videos.subtitles:WebVttReader",
        "srt": "videos.subtitles:SrtReader",
    },
    # The best reading comes first: an archive that holds an article as both XML and PDF is read as XML.
    "paper": {
        "jats": "papers.jats.reader:JatsReader",
        "latex": "papers.latex.reader:LatexReader",
        "spiqa": "papers.spiqa:SpiqaReader",
        "pdf": "papers.pdf.reader:PdfReader",
    },
    "encyclopedia": {
        "collection": "encyclopedia.collection:CollectionReader",
        "mediawiki": "encyclopedia.mediawiki:MediaWikiReader",
        "wikitext": "encyclopedia.wikitext:WikitextReader",
        "html": "encyclopedia.html:HtmlReader",
        "wikidata": "encyclopedia.wikidata:WikidataReader",
    },
}

Readers = dict[str, Reader[Any]]

_log = logging.getLogger(__name__)


def readers_for(source: SourceSettings) -> Readers:
    """Returns the readers among which a source's files are shared out, by name.

    The built-in ones come together even if `format` names one, so that a wrong `format` can be told as such. Photos
    with no annotations and the formats of other packages are never detected, so installing one changes no build.
    """
    if uses_plugin(source):
        return {str(source.format): _plugin(source)}
    paths = BUILT_IN[source.domain]
    names = [name for name in paths if (name == IMAGES) == (source.format == IMAGES)]
    return {name: resolve_name(f"hopweave.sources.{paths[name]}")(source, Section()) for name in names}


def uses_plugin(source: SourceSettings) -> bool:
    return source.format is not None and domain_of(source.format) is None


def domain_of(format: str) -> str | None:
    """Returns the domain of a built-in format, or None for any other."""
    return next((domain for domain, names in BUILT_IN.items() if format in names), None)


def reader_key(source: SourceSettings) -> str:
    """Returns a digest of the source's readers, their versions and their settings, for a cache key."""
    layout = source.values_of("format", "files", "columns", "fields", "separator", "language"), list(source.fields)
    if uses_plugin(source):
        return digest(layout, _plugin(source).key)
    return digest(layout, [[reader.name, reader.version] for reader in readers_for(source).values()])


def check_same_readers(source: SourceSettings, key: str) -> None:
    """Raises unless this process has the readers that `key` was made with. A worker on a cluster may lack them."""
    advice = "install the same release of its package here and on every worker"
    try:
        same = reader_key(source) == key
    except SettingsError as error:
        raise SourceError(f'a worker cannot load the reader "{source.format}" ({error}); {advice}') from None
    if not same:
        raise SourceError(f'a worker has another version of the reader "{source.format}", or other options; {advice}')


def check_format(source: SourceSettings) -> None:
    """Raises `SettingsError` for a wrong `format` or `options`. Each line of its message starts with the key."""
    name = source.format
    offered = plugins.entry_points_by_name() if name else {}
    if name is not None and uses_plugin(source):
        if name not in offered:
            raise SettingsError(f'format: "{name}" is not known; {suggest(name, [*BUILT_IN[source.domain], *offered])}')
        _plugin(source)
        return
    if name is not None and name not in BUILT_IN[source.domain]:
        raise SettingsError(f'format: "{name}" is not known; set domain = "{domain_of(name)}" to use it')
    for entry_point in offered.get(str(name), []):
        package = plugins.package_of(entry_point)
        _log.warning('The format "%s" is built in, so the reader of that name in %s is not used.', name, package)
    if source.options:
        raise SettingsError("options: are for a reader from another package; name it in `format`, or remove them")


def _plugin(source: SourceSettings) -> "Plugin":
    """The guard is imported only here, because it needs the records of every domain."""
    from hopweave.sources.plugin_guard import Plugin

    return Plugin(source)
