"""This module parses an article's XML without loading a DTD, expanding an entity or touching the network."""

import html.entities
import re

from lxml import etree

from hopweave.errors import ItemError
from hopweave.sources.base import SourceFile
from hopweave.sources.papers.files import MAX_MARKUP_BYTES, read_text
from hopweave.sources.papers.jats.hidden import remove_hidden
from hopweave.sources.papers.text import LOST

Element = etree._Element

_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)([A-Za-z_][\w.-]*;)")
_DECLARATION = re.compile(r"^\s*<\?xml[^>]*>")


def parse(file: SourceFile) -> Element:
    """Parses the article, and drops its tags' namespaces and the reviews and translations bound with it."""
    text = _ENTITY.sub(_characters, _DECLARATION.sub("", read_text(file, MAX_MARKUP_BYTES)))
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError as error:
        raise ItemError("broken paper", f"{file.name} is not well-formed XML: {error.msg}") from error
    for element in root.iter(etree.Element):
        element.tag = etree.QName(element).localname
    etree.strip_elements(root, "sub-article", "response", "object-id", with_tail=False)
    remove_hidden(root)
    return root


def _characters(entity: re.Match[str]) -> str:
    """The JATS DTD names its characters as HTML does. Any other entity is a hole in the text."""
    return "".join(f"&#{ord(character)};" for character in html.entities.html5.get(entity[1], LOST))


def link_of(element: Element) -> str:
    return element.get("{http://www.w3.org/1999/xlink}href") or element.get("href") or ""
