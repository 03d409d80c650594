"""This module reads a page of wikitext."""

import re
from collections.abc import Iterator, Mapping, Sequence

from mwparserfromhell.nodes import Template
from mwparserfromhell.parser import ParserError
from mwparserfromhell.wikicode import Wikicode

from hopweave.articles import Article
from hopweave.sources.base import Files, Skipped
from hopweave.sources.encyclopedia.base import DISAMBIGUATION, ArticleReader, PageItem, Redirect
from hopweave.sources.encyclopedia.marks import GAP, unmarked
from hopweave.sources.encyclopedia.markup import NAMESPACES, WikitextRenderer, name_of, parsed
from hopweave.sources.encyclopedia.page import add_field, add_pictures, add_prose
from hopweave.sources.encyclopedia.text import distinct, field_of, title_of
from hopweave.sources.files import read_text, stem_of

_REDIRECT = re.compile(r"\s*#(?:redirect|weiterleitung|redirection|redirección)\s*:?\s*\[\[:?([^\]|]+)", re.IGNORECASE)
_DISAMBIGUATION = re.compile(r"(.+ )?disambiguation|disambig|disamb|dab|hndis|geodis|begriffsklärung|homonymie")
_INFOBOX = re.compile(r"infobox(?! chinese| \w+ name) ?(?P<kind>.*)|(automatic )?taxobox|(sub)?speciesbox")
_FILE = re.compile(r"[^\[\]{}|<>\n]+\.(jpe?g|png|gif|svg|webp|tiff?)", re.IGNORECASE)
_LAYOUT = re.compile(
    r".*\b(image|img|photo|bild|logo|caption|alt|upright|map|pushpin|footnotes?|refs?|module|embed|signature)\d*\b.*"
    r"|.*(imagesize|mapsize|imgwidth|beschreibung|blankname|namedata| size| link| label| as of)\d*|coord(inate)?s.*"
    r"|name|title|italic title|website|display parents|status system|\d+"
)
_RANKS = {
    prefix + latin: prefix + english
    for prefix in ("", "sub", "super", "infra")
    for latin, english in {
        "regnum": "kingdom", "divisio": "division", "classis": "class", "ordo": "order", "familia": "family",
    }.items()
}  # fmt: skip
_BROKEN = re.compile(
    r"\{\{|\}\}|\[\[|\]\]|\{\||\|\}|^[ \t]*[|!]|</?(ref|div|span|table|font|s|del|strike|su[bp]|math|small)(\s[^<>]*)?>"
    r"|</?(ref|div|span|table)\b",
    re.MULTILINE | re.IGNORECASE,
)
_UNCLOSED = re.compile(r"<(div|span|font|s|del|strike)(?:\s[^<>]*)?>", re.IGNORECASE)
# Lists are left out. A formula that is set in, as a list's item is, stays as a block of its own.
_BETWEEN_BLOCKS = re.compile(r"\n\s*\n|^\*.*$", re.MULTILINE)
_SET_IN = re.compile(rf"^\*+ *({GAP.pattern})[ .,;]*$", re.MULTILINE)


class WikitextReader(ArticleReader):
    name, version, suffixes = "wikitext", 1, (".wiki", ".wikitext", ".mediawiki", ".txt")

    def read(self, names: Sequence[str], files: Files) -> Iterator[PageItem]:
        (name,) = names
        return read_page(title_of(stem_of(name)), read_text(files[name]), NAMESPACES)


def read_page(title: str, wikitext: str, namespaces: Mapping[str, int]) -> Iterator[PageItem]:
    if redirect := _REDIRECT.match(wikitext):
        yield Redirect(title, title_of(redirect[1]))
        return
    try:
        code = parsed(wikitext)
        templates = code.filter_templates(recursive=False)
        if "__DISAMBIG__" in str(code) or any(_DISAMBIGUATION.fullmatch(name_of(each)) for each in templates):
            yield Skipped("article", title, *DISAMBIGUATION)
        else:
            yield from _read_article(title, code, templates, WikitextRenderer(title, namespaces))
    except (ParserError, RecursionError):
        yield Skipped("article", title, "broken markup", "it is nested too deeply to be parsed")


def _read_article(
    title: str, code: Wikicode, templates: list[Template], renderer: WikitextRenderer
) -> Iterator[PageItem]:
    article = Article(id=title, title=title)
    # A later infobox is about something else, such as a film's soundtrack.
    for template in templates:
        if infobox := _INFOBOX.fullmatch(name_of(template)):
            article.kind = infobox["kind"] or None
            yield from _read_infobox(article, template, renderer)
            break
    blocks = []
    for number, block in enumerate(_BETWEEN_BLOCKS.split(_SET_IN.sub(r"\n\1\n", renderer.render(code))), 1):
        if not (broken := _BROKEN.search(block)):
            blocks.append(block)
            continue
        near = unmarked(block[broken.start() :])[:60]
        yield Skipped("paragraph", f"{title}: {number}", "broken markup", f'close what is open at "{near}"')
        # A tag that hides its text and is never closed hides the rest of the page.
        if any(not renderer.render(parsed(f"{tag[0]}text</{tag[1]}>")).strip() for tag in _UNCLOSED.finditer(block)):
            break
    yield from add_prose(article, blocks)
    add_pictures(article, renderer.pictures)
    article.categories = distinct(renderer.categories)
    yield article


def _read_infobox(article: Article, infobox: Template, renderer: WikitextRenderer) -> Iterator[Skipped]:
    fields = {field_of(str(parameter.name)): parameter.value for parameter in infobox.params}
    # The subject's own picture comes before its flag, its map and its signature.
    for field in sorted(fields, key=lambda field: not re.fullmatch(r"(image|bild)( file| name| skyline)?", field)):
        if _FILE.fullmatch(name := str(fields[field]).strip()):
            captions = [f"{field} caption", f"{field}beschreibung", re.sub(r"image\D*", "caption", field)]
            renderer.add_picture(name, next((fields[key] for key in captions if key in fields and key != field), None))
            continue
        value = renderer.render(fields[field])
        if _LAYOUT.fullmatch(field):
            continue
        if _BROKEN.search(value):
            yield Skipped("claim", f"{article.id}: {field}", "broken markup", "close what is open in it")
        else:
            yield from add_field(article, _RANKS.get(field, field), value)
