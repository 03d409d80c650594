"""This module reads a Wikipedia page as a browser saves it, or as the REST API and Kiwix give it."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from lxml import etree
from lxml.html import HtmlElement, HTMLParser, document_fromstring

from hopweave.articles import Article, ArticleImage
from hopweave.errors import ItemError
from hopweave.sources.base import Files, Skipped
from hopweave.sources.encyclopedia.base import DISAMBIGUATION, ArticleReader, PageItem, Redirect
from hopweave.sources.encyclopedia.marks import (
    FORMULA,
    HEADING,
    ITEM,
    fraction,
    lost,
    lowered,
    mark_link,
    raised,
    unmarked,
)
from hopweave.sources.encyclopedia.markup import CATEGORY, NAMESPACES
from hopweave.sources.encyclopedia.page import add_field, add_pictures, add_prose, caption_of
from hopweave.sources.encyclopedia.text import distinct, tidy, title_of
from hopweave.sources.encyclopedia.visible import remove_hidden
from hopweave.sources.files import read_text, stem_of

_FURNITURE = frozenset(
    {
        "reference", "references", "reflist", "mw-editsection", "mw-ref", "navbox", "sidebar", "hatnote", "metadata",
        "noprint", "toc", "sistersitebox", "shortdescription", "geo-nondefault", "geo-multi-punct", "ambox",
        "mw-collapsible-toggle",
    }
)  # fmt: skip
_LINES = frozenset({"br", "hr", "div", "p", "tr", "dd", "dt", "center", "blockquote"})
_ABOVE_THEIR_VALUES = ("Conservation status", "Binomial name")
_PROSE = (
    "(.//h2 | .//h3 | .//h4 | .//p | .//*[contains(@class, 'mwe-math-element') or self::math][not(ancestor::p)])"
    "[not(ancestor::table or ancestor::figure or ancestor::li)]"
)
_PAGE = re.compile(r"(?:(?:https?:)?//[^/]*wikipedia\.org)?/wiki/([^?]+)|(?:\./)?([^/:?#][^/:?]*|[A-Z][^/?]*)")


class HtmlReader(ArticleReader):
    name, version, suffixes = "html", 1, (".html", ".htm", ".xhtml")

    def read(self, names: Sequence[str], files: Files) -> Iterator[PageItem]:
        (name,) = names
        try:
            page = document_fromstring(read_text(files[name]).encode(), HTMLParser(encoding="utf-8"))
        except etree.LxmlError as error:
            raise ItemError("broken file", f"it is not HTML ({error})") from None
        categories = _categories(page)
        try:
            remove_hidden(page)
        except RecursionError:
            raise ItemError("broken file", "its styles are nested too deeply to be parsed") from None
        heading = _first(page, "//*[@id='firstHeading']", "//h1", "//title")
        title = tidy(heading.text_content()).removesuffix(" - Wikipedia") if heading is not None else ""
        title = title or title_of(stem_of(name))
        redirect = _first(page, "//*[@class='redirectText']//a", "//link[@rel='mw:PageProp/redirect']")
        if redirect is not None:
            yield Redirect(title, _target(redirect))
        elif page.xpath("//*[@id='disambigbox'] | //meta[@property='mw:PageProp/disambiguation']"):
            yield Skipped("article", title, *DISAMBIGUATION)
        elif _is_in_namespace(title):
            yield Skipped("article", title, "not an article", "its title has the prefix of another namespace")
        else:
            article = Article(id=title, title=title, categories=categories)
            yield from _read_article(article, page, posixpath.dirname(name))
            yield article


def _categories(page: HtmlElement) -> list[str]:
    links = page.xpath("//*[@id='mw-normal-catlinks']//li/a | //link[@rel='mw:PageProp/Category']")
    named = ((link.tag, *_target(link).partition(":")) for link in links)
    return distinct(name for tag, prefix, _, name in named if tag == "a" or NAMESPACES.get(prefix.lower()) == CATEGORY)


def _read_article(article: Article, page: HtmlElement, folder: str) -> Iterator[Skipped]:
    article.licence = next(iter(page.xpath("//link[@rel='license']/@href")), "").strip() or None
    body = _first(page, "//*[@id='mw-content-text']", "//body")
    if body is None:
        return
    for element in list(body.iterdescendants(etree.Element)):
        if not _FURNITURE.isdisjoint(element.classes):
            element.drop_tree()
    for infobox in body.find_class("infobox")[:1]:
        yield from _read_infobox(article, infobox)
    blocks = (HEADING * (each.tag in ("h2", "h3", "h4")) + _marked(each) for each in body.xpath(_PROSE))
    yield from add_prose(article, blocks)
    images = body.xpath(".//img[@src][not(starts-with(@src, 'data:'))]")
    add_pictures(article, [_picture(image, folder) for image in images])


def _read_infobox(article: Article, infobox: HtmlElement) -> Iterator[Skipped]:
    for row in infobox.iter("tr"):
        match [_marked(cell) for cell in row.xpath("self::*[not(.//table)]/*[self::th or self::td]")]:
            case [name, value] if unmarked(name) and not row.xpath("*[1]//img"):
                yield from add_field(article, name, value)
            case [name] if unmarked(name) in _ABOVE_THEIR_VALUES:
                for cell in row.xpath("following-sibling::tr[1]/td"):
                    yield from add_field(article, name, _marked(cell).strip().partition("\n")[0])


def _marked(element: HtmlElement) -> str:
    """Returns marked text. The file's line breaks mean nothing, and the layout's separate an infobox's values."""
    classes = set(element.classes)
    if element.tag == "math" or "mwe-math-element" in classes:
        return FORMULA
    if "error" in classes:
        return lost("an error message")
    text = re.sub(r"\s+", " ", element.text or "")
    for child in element:
        text += (_marked(child) if isinstance(child.tag, str) else "") + re.sub(r"\s+", " ", child.tail or "")
    if classes & {"frac", "sfrac"}:
        return _fraction(element, text)
    if element.tag == "a" and not _is_in_namespace(target := _target(element)):
        return mark_link(target, text)
    if element.tag in ("sup", "sub"):
        return raised(text) if element.tag == "sup" else lowered(text)
    if element.tag == "li":
        return f"{ITEM}{text}{ITEM}"
    # Two lines that are stacked within a line, as an upper and a lower error are, belong to one value.
    if element.tag == "span" and re.search("inline-block.*vertical-align", element.get("style", "")):
        return " " + text.replace("\n", " ") if "\n" in text else text
    return f"\n{text}\n" if element.tag in _LINES else text


def _fraction(element: HtmlElement, text: str) -> str:
    """Only a screen reader is given the space before a fraction, and the stroke of a stacked one."""
    parts = element.xpath(".//*[@class='num' or @class='den']") or element.xpath(
        ".//*[contains(@style, 'block')][not(*)]"
    )
    if len(parts) != 2:
        return text if "frac" in element.classes else FORMULA
    numerator, denominator = (unmarked(_marked(part)) for part in parts)
    whole = unmarked(text).removesuffix(denominator).rstrip("/\u2044 ").removesuffix(numerator)
    return fraction(whole.rstrip("+ "), numerator, denominator)


def _target(link: HtmlElement) -> str:
    address = link.get("href", "").strip()
    if "redlink=1" in address and (missing := re.search(r"title=([^&]+)|^\./([^?]+)", address)):
        return title_of(missing[1] or missing[2])
    page = _PAGE.fullmatch(address.partition("#")[0])
    return title_of((page[1] or page[2]).removesuffix(".html")) if page else ""


def _is_in_namespace(title: str) -> bool:
    prefix, colon, _ = title.partition(":")
    return bool(colon) and prefix.lower() in NAMESPACES


def _picture(image: HtmlElement, folder: str) -> ArticleImage:
    address = image.get("src", "").strip()
    # A picture that was not saved with the page may be in `media`, under its name.
    if re.match(r"(https?:)?//", address):
        folder, address = "", posixpath.basename(address.partition("?")[0])
    name = posixpath.join(folder, unquote(address))
    caption = _first(
        image,
        "ancestor::figure[1]/figcaption",
        "ancestor::*[contains(@class, 'gallerybox')][1]//*[@class='gallerytext']",
        "ancestor::*[contains(@class, 'tsingle')][1]//*[contains(@class, 'thumbcaption')]",
        "ancestor::*[contains(@class, 'thumbinner')][1]/*[contains(@class, 'thumbcaption')]",
        "ancestor::td[1]//*[@class='infobox-caption']",
    )
    return ArticleImage(name=name, caption="" if caption is None else caption_of(_marked(caption)))


def _first(element: HtmlElement, *paths: str) -> HtmlElement | None:
    return next((found for path in paths for found in element.xpath(path)), None)
