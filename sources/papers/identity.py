"""This module gives a paper the same id in whichever format it arrives."""

import re

from hopweave.hashing import digest
from hopweave.sources.base import SourceFile

_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"<>{}]+")
_ARXIV = re.compile(r"(?<![\d.])(\d\d(?:0[1-9]|1[0-2])\.\d{4,5})(?:v\d+)?(?!\d)")
_COMMON_NAMES = {"main", "paper", "ms", "manuscript", "article", "fulltext", "draft", "arxiv"}
_SUFFIXES = re.compile(r"(\.(jats|n?xml|tex|pdf|zip|tar|t?gz))+$", re.IGNORECASE)


def find_dois(text: str) -> list[str]:
    return [doi.rstrip(".,;:)]").lower() for doi in _DOI.findall(text)]


def find_arxiv_id(text: str) -> str | None:
    """Returns the id without its version, as all versions are one paper."""
    return match[1] if (match := _ARXIV.search(text)) else None


def id_from_name(name: str) -> str:
    return find_arxiv_id(name) or _SUFFIXES.sub("", name)


def id_from_file(name: str, file: SourceFile, title: str) -> str:
    """Makes an id for a paper that states none. Many are called main.tex, so the title tells those apart."""
    if arxiv := find_arxiv_id(name) or find_arxiv_id("/".join(file.name.split("/")[-2:])):
        return arxiv
    id = id_from_name(name)
    return f"{id}-{digest(title)[:8]}" if id.rpartition("/")[2].lower() in _COMMON_NAMES else id
