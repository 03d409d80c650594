"""This module builds an article from marked text."""

import re
from collections.abc import Iterable, Iterator

from hopweave.articles import Article, ArticleImage, ArticleLink, ArticleParagraph, FieldValue
from hopweave.sources.base import Skipped
from hopweave.sources.encyclopedia.gaps import spread_gaps, whole_sentences
from hopweave.sources.encyclopedia.marks import GAP, HEADING, ITEM, LINK, resolved, unmarked
from hopweave.sources.encyclopedia.pictures import ICON
from hopweave.sources.encyclopedia.prose import BACK_MATTER
from hopweave.sources.encyclopedia.text import field_of, tidy

_LIST_OF_LINKS = re.compile(rf"{LINK.pattern}(?:(?:[,;/&] ?| (?:and|or|[/&]) |, and ){LINK.pattern})+")
_JOINT = r"and|or|of|for|on|in|at|to|by|with|from|per|&"
_OPEN_END = re.compile(rf"(?: (?:{_JOINT}|the)|[:\u00d7$£€])$")
_LATE_START = re.compile(rf"(?:{_JOINT}|thousand|[mb]illion|trillion)(?: |$)|[(\u00d7\u2013]")
_LONGEST_VALUE = 200
_FEWEST_SPACES = 3


def add_prose(article: Article, blocks: Iterable[str]) -> Iterator[Skipped]:
    """Each block is a paragraph, or a heading that starts with `HEADING`."""
    section = ""
    for number, block in enumerate(spread_gaps([block for block in blocks if block.strip()]), 1):
        if HEADING in block:
            section = unmarked(GAP.sub("", block).replace(HEADING, ""))
        elif not BACK_MATTER.match(section):
            marked, causes = whole_sentences(block)
            _add_paragraph(article, marked, section)
            if causes:
                detail = f"the words around {', '.join(dict.fromkeys(causes))} are left out"
                yield Skipped("paragraph", f"{article.id}: {number}", "unreadable markup", detail)


def add_field(article: Article, name: str, marked: str) -> Iterator[Skipped]:
    """Each line is a value, and so is each link of a line that is only a list of links. One gap costs them all."""
    field = field_of(unmarked(GAP.sub("", name)))
    if gap := GAP.search(name + marked):
        yield Skipped("claim", f"{article.id}: {field}", "unreadable markup", f"it holds {gap[1]}")
        return
    for value, target in _values(marked):
        claim = FieldValue(field=field, value=value, target=target)
        if field and len(value) <= _LONGEST_VALUE and claim not in article.claims:
            article.claims.append(claim)


def add_pictures(article: Article, pictures: list[ArticleImage]) -> None:
    """A page's first picture is of its subject. A later one may as well be of a skull, or of a range on a map."""
    main = next((picture for picture in pictures if not ICON.search(picture.name)), None)
    for picture in pictures:
        picture.aside = picture is not main
    article.pictures += pictures


def caption_of(marked: str) -> str:
    return unmarked(whole_sentences(marked)[0])


def _add_paragraph(article: Article, marked: str, section: str) -> None:
    text, links = resolved(marked)
    # Chinese, Japanese and Thai have no spaces between words.
    if text.count(" ") >= _FEWEST_SPACES or re.search("[\u0e00-\u0e7f\u3040-\u9fff]{4}", text):
        article.links += [
            ArticleLink(target=target, paragraph=len(article.paragraphs), span=span) for target, span in links
        ]
        article.paragraphs.append(ArticleParagraph(text=text, section=section))


def _values(marked: str) -> Iterator[tuple[str, str | None]]:
    for line in (line for item in marked.replace("\N{DAGGER}", "").split(ITEM) for line in _lines(item)):
        line = line.strip("*\N{BULLET},; ")
        if _LIST_OF_LINKS.fullmatch(line):
            yield from ((anchor, target) for target, anchor in LINK.findall(line))
            continue
        text, links = resolved(line)
        # "Tate, London" is the Tate, but "London's docks" is not London.
        names_it = links and links[0][1][0] == 0 and re.match(r"$|,| \(", text[links[0][1][1] :])
        if re.search(r"\w", text) and not re.fullmatch(r"\([^()]*\)", text):
            yield text, links[0][0] if names_it else None


def _lines(marked: str) -> list[str]:
    """Splits values at line breaks, unless the words show that one only wraps, as in "Oil on" and "canvas"."""
    values: list[list[str]] = []
    brackets = 0
    for line in filter(None, map(tidy, marked.split("\n"))):
        wraps = values and (brackets > 0 or _OPEN_END.search(values[-1][-1]) or _LATE_START.match(line))
        if not wraps or line.startswith(("*", "\N{BULLET}")):
            values.append([])
            brackets = 0
        values[-1].append(line)
        brackets += line.count("(") - line.count(")")
    return [" ".join(lines) for lines in values]
