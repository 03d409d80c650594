"""This module reads the works that a document cites: from its own list, from a .bbl file, or else from BibTeX files."""

import posixpath
import re
from collections.abc import Iterator

from msgspec.structs import replace

from hopweave.papers import BibliographyEntry
from hopweave.sources.base import Files
from hopweave.sources.papers.citations import short_authors
from hopweave.sources.papers.files import MAX_MARKUP_BYTES, read_text, stem_of
from hopweave.sources.papers.latex.citing import CITATIONS, Citations
from hopweave.sources.papers.latex.inline import plain_text
from hopweave.sources.papers.latex.scanning import argument, argument_of, option
from hopweave.sources.papers.latex.source import MAX_TEXT, locate, without_comments

_CITE = re.compile(rf"\\(?:{'|'.join(CITATIONS)}|nocite)\*?(?:\[[^\]]*\])*\{{([^}}]*)\}}")
_BY_AUTHOR = re.compile(r"\\(?:cite[pt]|newcite)\b|authoryear")
_BY_NUMBER = re.compile(r"\[[^\]\[]*\bnumbers\b[^\]]*\]\{natbib|\\(?:PassOptionsToPackage|setcitestyle)\{[^}]*numbers")
_IN_ORDER_CITED = re.compile(r"unsrt|ieee|vancouver|nature|plos|-num", re.IGNORECASE)
_ENTRY = re.compile(r"^\s*@\w+\s*\{\s*([^\s,=]+)\s*,", re.MULTILINE)
_FIELD = re.compile(r'(?<![\w-])(author|title|year|date)\s*=\s*(?:"((?:\\.|[^"\\])*)"|(\d+))?', re.IGNORECASE)
_YEAR = re.compile(r"(?<![\d.:/-])(?:1[89]|20)\d\d(?![\d/]|\.\d|--)")


def read_citations(text: str, main: str, files: Files) -> Citations:
    folder = [posixpath.dirname(main)]
    compiled = locate(stem_of(main), folder, [".bbl"], files)
    works = dict(_listed(text))
    if not works and compiled:
        works = dict(_listed(without_comments(read_text(files[compiled], MAX_TEXT))))
    works = works or _from_bibtex(text, folder, files)
    is_numeric = bool(_BY_NUMBER.search(text)) or not _BY_AUTHOR.search(text)
    is_numeric = is_numeric or not any(work.authors and work.year for work in works.values())
    marked = {
        key: replace(
            work, mark=f"[{number}]" if is_numeric else f"{short_authors(work.authors)}, {work.year or 'n.d.'}"
        )
        for number, (key, work) in enumerate(works.items(), 1)
        if is_numeric or work.authors
    }
    return Citations(marked, is_numeric)


def _listed(text: str) -> Iterator[tuple[str, BibliographyEntry]]:
    for item in re.split(r"\\bibitem\b", text.partition(r"\end{thebibliography}")[0])[1:]:
        label, position = option(item, 0)
        key, position = argument(item, position)
        blocks = [plain_text(block).rstrip(".") for block in item[position:].split(r"\newblock")]
        years = _YEAR.findall(label or "") or _YEAR.findall(" ".join(blocks).replace("\u2013", "--"))
        # Without blocks there is no telling where the authors end and the title begins.
        names = re.split(r",? and |, ", re.sub(r"[. (]+\d{4}\w?\)?$", "", blocks[0])) if len(blocks) > 1 else []
        yield (
            (key or "").strip(),
            BibliographyEntry(
                mark="",
                authors=[surname for name in names if (surname := _surname(name.removesuffix("et al")))],
                year=years[-1] if years else None,
                title=blocks[1] if len(blocks) > 1 else None,
            ),
        )


def _from_bibtex(text: str, folder: list[str], files: Files) -> dict[str, BibliographyEntry]:
    """Returns the cited entries, in the order that the bibliography's style would give them."""
    paths = ",".join(re.findall(r"\\(?:bibliography|addbibresource)\s*\{([^}]*)\}", text)).split(",")
    entries: dict[str, str] = {}
    for found in dict.fromkeys(locate(path, folder, (".bib", ""), files) for path in paths):
        pieces = _ENTRY.split(read_text(files[found], MAX_MARKUP_BYTES))[1:] if found else []
        entries = dict(zip(pieces[::2], pieces[1::2], strict=True)) | entries
    keys = dict.fromkeys(key.strip() for keys in _CITE.findall(text) for key in keys.split(","))
    works = {key: _entry(entries[key]) for key in keys if key in entries}
    if _IN_ORDER_CITED.search(argument_of("bibliographystyle", text) or ""):
        return works
    return dict(sorted(works.items(), key=lambda item: ([a.casefold() for a in item[1].authors], item[1].year or "")))


def _entry(body: str) -> BibliographyEntry:
    fields: dict[str, str] = {}
    for field in _FIELD.finditer(body):
        fields.setdefault(field[1].lower(), field[2] or field[3] or argument(body, field.end())[0] or "")
    names = [name.strip() for name in re.split(r"\s+and\s+", fields.get("author", ""))]
    year = re.search(r"\d{4}", fields.get("year") or fields.get("date", ""))
    return BibliographyEntry(
        mark="",
        authors=[surname for name in names if name != "others" and (surname := _bibtex_surname(name))],
        year=year[0] if year else None,
        title=plain_text(fields.get("title", "")) or None,
    )


def _bibtex_surname(name: str) -> str:
    is_organisation = name.startswith("{") and argument(name, 0)[1] == len(name)
    shown = plain_text(name)
    return shown.partition(",")[0] if is_organisation or "," in shown else _surname(shown)


def _surname(name: str) -> str:
    """Returns the last word that is no initial, with particles such as "van der"."""
    words = [word for word in name.split() if not re.fullmatch(r"(?:[^\Wa-z]\.?-?){1,3}", word)]
    start = next((index for index, word in enumerate(words) if word.islower()), len(words) - 1)
    return " ".join(words[start:])
