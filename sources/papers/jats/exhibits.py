"""This module finds an article's tables and figures."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial

from hopweave.errors import ItemError
from hopweave.sources.base import Files
from hopweave.sources.papers.base import ExhibitDraft
from hopweave.sources.papers.files import read_whole, stem_of, suffix_of
from hopweave.sources.papers.jats.document import Element, link_of
from hopweave.sources.papers.jats.inline import render, text_of
from hopweave.sources.papers.jats.tables import read_table
from hopweave.sources.papers.pictures import is_picture
from hopweave.sources.papers.text import marked

_BARE_NUMBER = re.compile(r"(?:[A-Z][.-]?)?\d|[IVX]+\b")
_ADDRESS = re.compile(r"doi:|https?://\S+$", re.IGNORECASE)
_CONTINUED = re.compile(r"continu(?:ed|ation)", re.IGNORECASE)
_DOI_LINK = re.compile(r"^info:doi/.*/(journal\.)?")


def find_drafts(article: Element, files: Files) -> Iterator[ExhibitDraft]:
    for number, element in enumerate(article.iter("table-wrap", "fig"), 1):
        # Pandoc puts a table's id on a box around it, and SciELO a figure's on its group of translations.
        holder = next(element.iterancestors("boxed-text", "fig-group"), element)
        alone = len(list(holder.iter("table-wrap", "fig"))) == 1
        label = text_of(element.find("label"))
        tables = element.xpath("table | alternatives/table[1]")
        yield ExhibitDraft(
            id=element.get("id") or (alone and holder.get("id")) or f"exhibit-{number}",
            is_table=element.tag == "table-wrap",
            label=f"{'Figure' if element.tag == 'fig' else 'Table'} {label}" if _BARE_NUMBER.match(label) else label,
            caption=_caption(element),
            notes=list(_notes(element)),
            layout=partial(read_table, tables) if tables else None,
            continues=bool(_CONTINUED.search(f"{element.get('content-type')} {element.get('specific-use')}")),
            panels=partial(_panels, element, files),
        )


def _caption(element: Element) -> str:
    title = render(element.find("caption/title")).strip()
    # Publishers add the exhibit's own DOI as a last paragraph.
    parts = [text for part in element.iterfind("caption/p") if not _ADDRESS.match(text := render(part).strip())]
    if title and parts and title[-1] not in ".?!:":
        title += "."
    return " ".join([title, *parts]).strip() or render(element.find("caption"))


def _notes(element: Element) -> Iterator[str]:
    for note in element.xpath("table-wrap-foot/p | table-wrap-foot//fn"):
        label = note.find("label")
        body = " ".join(render(part) for part in note.iterfind("p")) if note.tag == "fn" else render(note)
        yield body if label is None else marked("".join(label.itertext())) + body


def _panels(element: Element, files: Files) -> list[bytes]:
    choices = [[graphic] for graphic in element.xpath("graphic | p/graphic")]
    choices += [graphics for group in element.iterfind("alternatives") if (graphics := group.findall("graphic"))]
    return [_picture([link_of(graphic) for graphic in graphics], files) for graphics in choices]


def _picture(links: list[str], files: Files) -> bytes:
    """Publishers link to a picture by its DOI, with no suffix, or with that of another copy."""
    for link in links:
        wanted = posixpath.basename(_DOI_LINK.sub("", link)).lower()
        stem = stem_of(wanted) if is_picture(wanted) else wanted
        names = [name for name in files if is_picture(name) and stem_of(name).lower().removeprefix("journal.") == stem]
        if names:
            # Beside a full picture, a GIF or a .PNG_S is a thumbnail.
            best = min(names, key=lambda name: (not name.endswith(link), suffix_of(name) in (".gif", ".png_s"), name))
            return read_whole(files[best])
    raise ItemError("missing picture", f"no file beside the article matches {links[0]!r}")
