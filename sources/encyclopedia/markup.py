"""This module renders wikitext as marked text, and sets aside the pictures and categories that it meets."""

import re
from collections.abc import Mapping
from functools import cache

from mwparserfromhell import nodes, parse
from mwparserfromhell.wikicode import Wikicode

from hopweave.articles import ArticleImage
from hopweave.sources.encyclopedia import templates
from hopweave.sources.encyclopedia.calls import TemplateCall
from hopweave.sources.encyclopedia.marks import (
    ANY_MARK,
    CLOSE,
    FORMULA,
    HEADING,
    PRONUNCIATION,
    lost,
    lowered,
    mark_link,
    raised,
)
from hopweave.sources.encyclopedia.page import caption_of
from hopweave.sources.encyclopedia.styles import Appearance, cascade, declarations
from hopweave.sources.encyclopedia.text import title_of

FILE, CATEGORY = 6, 14
NAMESPACES = {
    **dict.fromkeys(("file", "image", "datei", "bild", "fichier", "archivo", "imagen"), FILE),
    **dict.fromkeys(("category", "kategorie", "catégorie", "categoría"), CATEGORY),
    **dict.fromkeys(("wikipedia", "wp", "help", "template", "portal", "special", "talk", "user", "media"), -1),
    **dict.fromkeys(("wikt", "wiktionary", "commons", "wikisource", "s", "w", "d", "doi"), -1),
}
"""The prefixes of what is no article. A dump adds its own wiki's."""

_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z]+)*|simple")
_NO_TEXT = frozenset(
    {
        "ref", "references", "score", "timeline", "imagemap", "mapframe", "graph", "indicator", "inputbox",
        "categorytree", "templatedata",
    }
)  # fmt: skip
_FORMULAS = frozenset({"math", "chem", "ce", "hiero"})
_LINES = frozenset({"br", "hr", "div", "p", "center", "blockquote"})
_MOST_ARGUMENTS = 1000
_OPTION = re.compile(
    r"thumb(nail)?|mini(atur)?|frame(d|less)?|border|left|right|cent(er|re)|none|links|rechts|hochkant|upright.*"
    r"|\d*x?\d+ ?px|\w+ ?=.*",
    re.DOTALL,
)
_NOISE = re.compile(
    r"<!--.*?(?:-->|\Z)|<includeonly\s*>.*?(?:</includeonly\s*>|\Z)|<ref\b[^<>]*/>"
    r"|<ref\b[^<>]*>(?:(?!<ref\b).)*?</ref\s*>|(?-i:__(?!DISAMBIG)[A-Z]+__)|__(?:no|force)?toc__",
    re.DOTALL | re.IGNORECASE,
)
# After the title in bold, or at the start of brackets, a pronunciation is an aside that the sentence can do without.
_SAID = rf"(?:[ ,;]*{PRONUNCIATION})++"
_ASIDE = re.compile(rf"(?<=\'\'\'){_SAID}|(?<=\(){_SAID}(?=\s*[,;)])")


def parsed(wikitext: str) -> Wikicode:
    # Footnotes are half of a page and all of them are dropped. A line that held nothing else must not end a paragraph.
    text = re.sub(r"\n[ \t]*\0[ \t\0]*(?=\n)", "", _NOISE.sub("\0", ANY_MARK.sub("", wikitext))).replace("\0", "")
    # Unpaired quotes would undo the markup around them.
    code: Wikicode = parse(text, skip_style_tags=True)
    return code


def name_of(template: nodes.Template) -> str:
    return " ".join(_written_name(template).replace("_", " ").lower().split())


def _written_name(template: nodes.Template) -> str:
    return re.sub(r"(?i)^(?:(?:safe)?subst:|template:)+", "", str(template.name).strip())


class WikitextRenderer:
    """This renders the wikitext of one page as marked text."""

    def __init__(self, title: str, namespaces: Mapping[str, int]) -> None:
        self._title = title
        self._appearance = Appearance()
        self._namespaces = namespaces
        self.pictures: list[ArticleImage] = []
        self.categories: list[str] = []

    def render(self, code: Wikicode | None) -> str:
        marked = _ASIDE.sub("", "".join(self._node(node) for node in code.nodes) if code else "")
        # In [[bee]]s the last letter belongs to the link.
        return re.sub(f"{CLOSE}([a-z]+)", f"\\1{CLOSE}", re.sub("'{5}|'{2,3}(?!')", "", marked))

    def add_picture(self, name: str, caption: Wikicode | None) -> None:
        prefix, _, rest = name.partition(":")
        name = rest if self._namespaces.get(prefix.strip().lower()) == FILE else name
        self.pictures.append(ArticleImage(name=title_of(name), caption=caption_of(self.render(caption))))

    def _node(self, node: nodes.Node) -> str:
        if not (self._appearance.shows_text or isinstance(node, nodes.Tag)):
            return ""
        match node:
            case nodes.Text():
                return str(node)
            case nodes.HTMLEntity():
                return str(node.normalize())
            case nodes.Wikilink():
                return self._link(node)
            case nodes.ExternalLink():
                return self.render(node.title) if node.brackets else str(node.url)
            case nodes.Heading():
                return f"\n\n{HEADING}{self.render(node.title)}\n\n"
            case nodes.Template():
                return self._template(node)
            case nodes.Argument():
                return lost("a template's parameter") if node.default is None else self.render(node.default)
            case nodes.Tag():
                return self._tag(node)
        return ""

    def _template(self, template: nodes.Template) -> str:
        written = _written_name(template)
        name, colon, _ = name_of(template).partition(":")
        if templates.is_silent(name_of(template)) or templates.is_silent(name):
            return ""
        if country := templates.COUNTRIES.get(written):
            return mark_link(country, country)
        if written in ("PAGENAME", "PAGENAMEBASE"):
            return self._title if written == "PAGENAME" else self._title.partition(" (")[0]
        arguments = {str(each.name).strip(): each.value for each in template.params}
        if colon:
            # A parser function's first argument follows its colon.
            values = [parsed(written.partition(":")[2]), *arguments.values()]
            arguments = {str(number): value for number, value in enumerate(values, 1)}
        numbers = [int(key) for key in arguments if key.isdecimal() and len(key) < 10]
        # Each is rendered once at most, since rendering puts pictures and categories aside.
        argument = cache(lambda key: self.render(arguments.get(key)))
        call = TemplateCall(name + colon, min(max(numbers, default=0), _MOST_ARGUMENTS), argument, self._appearance)
        # The pictures in a template that is not understood are still on the page.
        for number in numbers:
            argument(str(number))
        text = templates.shown(call)
        return lost(f"the template {written.partition(':')[0] or written}") if text is None else text

    def _link(self, link: nodes.Wikilink) -> str:
        written = self.render(link.title).strip()
        prefix, colon, rest = written.removeprefix(":").partition(":")
        namespace = self._namespaces.get(prefix.strip().lower()) if colon else None
        foreign = colon and _LANGUAGE.fullmatch(prefix)
        if not written.startswith(":"):
            if namespace == FILE:
                self.add_picture(rest, _caption(link.text))
            elif namespace == CATEGORY:
                self.categories.append(title_of(rest))
            if namespace in (FILE, CATEGORY) or (foreign and not link.text):
                return ""
        anchor = self.render(link.text) or written.removeprefix(":")
        return anchor if namespace or foreign else mark_link(title_of(written.removeprefix(":")), anchor)

    def _tag(self, tag: nodes.Tag) -> str:
        name = str(tag.tag).strip().lower()
        attributes = {str(each.name).strip().lower(): str(each.value or "").strip() for each in tag.attributes}
        outer = self._appearance
        inner = outer.inside(name, attributes, cascade(declarations(attributes.get("style", ""))))
        if inner is None or name in _NO_TEXT:
            return ""
        self._appearance = inner
        marked = self._contents(name, tag)
        self._appearance = outer
        return marked

    def _contents(self, name: str, tag: nodes.Tag) -> str:
        if name == "gallery":
            for line in str(tag.contents).splitlines():
                file, _, caption = line.partition("|")
                if file.strip():
                    self.add_picture(file, _caption(parsed(caption)))
            return ""
        if name in _FORMULAS:
            return FORMULA
        inner = self.render(tag.contents)
        if name in ("li", "dt", "dd"):
            return f"*{inner}" if tag.wiki_markup else f"\n*{inner}\n"
        if name in _LINES:
            return f"\n{inner}\n" if inner else "\n"
        if name in ("sup", "sub"):
            return raised(inner) if name == "sup" else lowered(inner)
        return "\n\n" if name == "table" else inner


def _caption(options: Wikicode | None) -> Wikicode | None:
    """Returns the last part that is not an option. Bars within links and templates separate nothing."""
    parts = [""]
    for node in options.nodes if options else ():
        first, *others = str(node).split("|") if isinstance(node, nodes.Text) else [str(node)]
        parts[-1] += first
        parts += others
    return next((parsed(part) for part in reversed(parts) if not _OPTION.fullmatch(part.strip())), None)
