"""This module reads a MediaWiki XML dump or export, one page at a time."""

from collections.abc import Iterator, Sequence

from lxml import etree

from hopweave.errors import ItemError
from hopweave.sources.base import Files, Skipped
from hopweave.sources.encyclopedia.base import ArticleReader, PageItem, Redirect
from hopweave.sources.encyclopedia.markup import NAMESPACES
from hopweave.sources.encyclopedia.text import tidy, title_of
from hopweave.sources.encyclopedia.wikitext import read_page
from hopweave.sources.files import unpacked


class MediaWikiReader(ArticleReader):
    name, version, suffixes = "mediawiki", 1, (".xml",)

    def read(self, names: Sequence[str], files: Files) -> Iterator[PageItem]:
        (name,) = names
        namespaces = dict(NAMESPACES)
        pages = 0
        with unpacked(files[name]) as stream:
            # An entity could name any file of this machine, so none is resolved.
            events = etree.iterparse(
                stream, tag=("{*}namespace", "{*}page"), resolve_entities=False, load_dtd=False, no_network=True
            )
            try:
                for _, element in events:
                    if etree.QName(element).localname == "page":
                        pages += 1
                        yield from _read_page(element, namespaces)
                        _forget(element)
                    elif element.text and (key := element.get("key", "").strip()).removeprefix("-").isdecimal():
                        namespaces[tidy(element.text).lower()] = int(key)
            except etree.XMLSyntaxError as error:
                raise ItemError(
                    "broken file", f"its XML breaks after {pages:,} pages ({error.msg}); fetch it again"
                ) from None
        if not pages:
            raise ItemError("no pages", "it is XML, but no MediaWiki export")


def _read_page(page: etree._Element, namespaces: dict[str, int]) -> Iterator[PageItem]:
    title = tidy(page.findtext("{*}title") or "")
    prefix, colon, _ = title.partition(":")
    namespace = tidy(page.findtext("{*}ns") or str(namespaces.get(prefix.lower(), 0) if colon else 0))
    redirect = page.find("{*}redirect")
    latest = max(reversed(page.findall("{*}revision")), key=_age, default=page)
    if not title:
        yield Skipped("article", f"line {page.sourceline}", "no title")
    elif namespace != "0":
        yield Skipped("article", title, "not an article", f"it is in namespace {namespace}")
    elif next(page.iter(etree.Entity), None) is not None:
        yield Skipped("article", title, "broken markup", "it uses an XML entity, which no dump does")
    elif latest.find("{*}text[@deleted]") is not None:
        yield Skipped("article", title, "deleted revision", "the text of its latest revision was deleted from the wiki")
    elif redirect is not None and (target := redirect.get("title")):
        yield Redirect(title, title_of(target))
    else:
        yield from read_page(title, latest.findtext("{*}text") or "", namespaces)


def _age(revision: etree._Element) -> tuple[str, str]:
    """Sorts revisions from the oldest to the latest. Two may be saved in one second."""
    return (revision.findtext("{*}timestamp") or "").strip(), (revision.findtext("{*}id") or "").strip().zfill(20)


def _forget(page: etree._Element) -> None:
    page.clear()
    while (parent := page.getparent()) is not None and page.getprevious() is not None:
        del parent[0]
