"""This module holds what the readers of articles share: what they give, and how they know their files."""

import re
from collections.abc import Iterable, Sequence
from typing import ClassVar

from msgspec import Struct

from hopweave.articles import Article
from hopweave.errors import ItemError
from hopweave.sources.base import Files, Reader, Skipped, SourceFile
from hopweave.sources.files import start_of, suffix_of

DISAMBIGUATION = "disambiguation page", "it lists other pages, and has no subject of its own"
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_ENTITY = re.compile(r'"id"\s*:\s*"[QPM]\d+"')
_ENTITY_PART = re.compile(r'"(entities|labels|claims|mainsnak)"\s*:')


class Redirect(Struct):
    """This is a title that leads to another."""

    title: str
    target: str


PageItem = Article | Redirect | Skipped


class ArticleReader(Reader[Article | Redirect]):
    """A reader of articles knows its files by their suffixes, which may come before that of a compression."""

    domain = "encyclopedia"
    reads_together: ClassVar[bool] = False
    """Whether its files refer to each other, and so make one group."""

    def find(self, names: Sequence[str], files: Files) -> Iterable[Sequence[str]]:
        stated = self.source.format is not None
        own = [name for name in names if _kind_of(name) in self.suffixes or (stated and len(names) == 1)]
        if not stated:
            own = [name for name in own if _is_wikidata(name, files[name]) == (self.name == "wikidata")]
        return [own] if own and self.reads_together else [[name] for name in own]


def _kind_of(name: str) -> str:
    """The parts of a large dump have names such as pages-articles1.xml-p1p41242.bz2."""
    return suffix_of(name).partition("-")[0]


def _is_wikidata(name: str, file: SourceFile) -> bool:
    """JSON may also be a table of articles. A damaged file goes to the reader of Wikidata, which reports it."""
    if _kind_of(name) not in JSON_SUFFIXES:
        return False
    try:
        start = start_of(file)
    except ItemError:
        return True
    return bool(_ENTITY.search(start) and _ENTITY_PART.search(start))
