"""This module finds JATS articles among files, and reads one."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from hopweave.errors import ItemError
from hopweave.papers import Paragraph
from hopweave.sources.base import Files, Reader
from hopweave.sources.papers.base import Manuscript
from hopweave.sources.papers.files import beside, start_of, stem_of, suffix_of
from hopweave.sources.papers.identity import find_arxiv_id, find_dois, id_from_file
from hopweave.sources.papers.jats.document import Element, link_of, parse
from hopweave.sources.papers.jats.exhibits import find_drafts
from hopweave.sources.papers.jats.inline import APART, render, text_of
from hopweave.sources.papers.jats.references import find_references
from hopweave.sources.papers.pictures import is_picture

SUFFIXES = (".xml", ".nxml", ".jats")
# An empty file is a download that failed, and is found so that it can be rejected.
_ARTICLE = re.compile(r"<(!DOCTYPE\s+|\w+:)?article[\s>]|\A\Z")
_NOT_PROSE = (APART - {"boxed-text"}) | {"caption", "ref-list", "fn-group"}


class JatsReader(Reader[Manuscript]):
    name, domain, version = "jats", "paper", 1

    def find(self, names: Sequence[str], files: Files) -> Iterable[Sequence[str]]:
        folders = defaultdict(list)
        for name in names:
            if suffix_of(name) in SUFFIXES and _ARTICLE.search(start_of(files[name])):
                folders[posixpath.dirname(name)].append(name)
        # A PDF beside an article is the article again, or another paper.
        pictures = [name for name in files if is_picture(name) and suffix_of(name) != ".pdf"]
        for folder, articles in folders.items():
            near = [
                name
                for name in beside(articles[0], pictures)
                if posixpath.dirname(name) not in folders.keys() - {folder}
            ]
            # In a folder of many articles, a picture that is named after one of them is no concern of the others.
            named = {main: [name for name in near if stem_of(name).startswith(stem_of(main))] for main in articles}
            common = sorted(set(near).difference(*named.values()))
            yield from ([main, *named[main], *common] for main in articles)

    def read(self, names: Sequence[str], files: Files) -> Iterator[Manuscript]:
        main = names[0]
        root = parse(files[main])
        articles = [article for article in root.iter("article") if article.find("front") is not None]
        if not articles:
            raise ItemError("broken paper", f"{files[main].name} has no <article> with a <front>, so it is not JATS")
        for article in articles:
            title = article.find("front/article-meta/title-group/article-title")
            yield Manuscript(
                id=_identify(article) or id_from_file(main, files[main], text_of(title)),
                title=render(title),
                language=article.get("{http://www.w3.org/XML/1998/namespace}lang", "").lower() or None,
                licence=_licence(article),
                paragraphs=list(_paragraphs(article)),
                drafts=list(find_drafts(article, files)),
                references=list(find_references(article)),
            )


def _identify(article: Element) -> str | None:
    ids = {id.get("pub-id-type"): text_of(id) for id in reversed(article.findall("front/article-meta/article-id"))}
    return next(iter(find_dois(ids.get("doi", ""))), None) or find_arxiv_id(ids.get("arxiv", ""))


def _licence(article: Element) -> str | None:
    for terms in article.xpath("front/article-meta//license | front/article-meta//copyright-statement"):
        links = [link_of(element) for element in terms.iter()] + [text_of(terms.find("license_ref"))]
        if link := next(filter(None, links), None):
            return link
        if named := re.search(r"Creative Commons .*?(Licen[cs]e|declaration|dedication)", text_of(terms)):
            return named[0]
    return None


def _paragraphs(article: Element) -> Iterator[Paragraph]:
    for abstract in article.iterfind("front/article-meta/abstract"):
        yield from _walk(abstract, "Abstract")
    for part in article.xpath("body | back/app-group | back/glossary"):
        yield from _walk(part, "")


def _walk(element: Element, section: str) -> Iterator[Paragraph]:
    section = text_of(element.find("title")) or section
    for child in element:
        if child.tag == "def-item":
            yield Paragraph(text=f"{render(child.find('term'))}: {render(child.find('def'))}", section=section)
        elif child.tag == "p":
            links = [link for link in child.iter("xref") if not _is_apart(link, child)]
            about = [id for link in links for id in link.get("rid", "").split()]
            yield Paragraph(text=render(child), section=section, about=about)
        elif child.tag not in _NOT_PROSE:
            yield from _walk(child, section)


def _is_apart(link: Element, paragraph: Element) -> bool:
    holder = next(link.iterancestors(*APART), None)
    return holder is not None and paragraph in holder.iterancestors()
