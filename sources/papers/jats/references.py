"""This module reads an article's bibliography, and how the text cites each entry."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from hopweave.papers import BibliographyEntry
from hopweave.sources.papers.citations import author_year
from hopweave.sources.papers.jats.document import Element
from hopweave.sources.papers.jats.inline import text_of


def find_references(article: Element) -> Iterator[BibliographyEntry]:
    cited: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for link in article.iterfind(".//xref[@ref-type='bibr']"):
        cited[link.get("rid", "")][" ".join("".join(link.itertext()).split())] += 1
    for entry in article.iter("ref"):
        people = entry.xpath(".//person-group[not(@person-group-type) or @person-group-type='author']") or [entry]
        authors = [text_of(name) for name in people[0].iter("surname", "collab")]
        year = re.search(r"\d{4}", text_of(entry.find(".//year")))
        titles = (text_of(entry.find(f".//{tag}")) for tag in ("article-title", "chapter-title", "source"))
        forms = [form for form, _ in cited[entry.get("id", "")].most_common()] or [text_of(entry.find("label"))]
        if mark := _mark(forms) or author_year(authors, year[0] if year else None):
            yield BibliographyEntry(
                mark=mark, authors=authors, year=year[0] if year else None, title=next(filter(None, titles), None)
            )


def _mark(forms: list[str]) -> str | None:
    """Returns the commonest whole form of a citation, as a link may cover only the year of "Smith (2010)"."""
    for form in forms:
        if number := re.fullmatch(r"[\[(]?(\d{1,3})([,\u2013-] ?\d+)*[\]).]?", form):
            return f"[{number[1]}]"
        if re.search(r"[^\W\d]{2}", form):
            return form + ")" * (form.count("(") > form.count(")"))
    return None
