"""This module finds PDFs among files, and reads one."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from hopweave.sources.base import Files, Reader
from hopweave.sources.papers.base import Manuscript
from hopweave.sources.papers.files import read_whole, stem_of, suffix_of
from hopweave.sources.papers.identity import find_arxiv_id, find_dois, id_from_file
from hopweave.sources.papers.pdf.blocks import blocks_of, unwrap, without_furniture
from hopweave.sources.papers.pdf.exhibits import find_drafts
from hopweave.sources.papers.pdf.flow import paragraphs
from hopweave.sources.papers.pdf.geometry import Page
from hopweave.sources.papers.pdf.pages import crop, read_pages

_LICENCE = re.compile(r"Creative\s+Commons\s[^.]*?(\d\.\d[^.]*?)?Licen[cs]e|CC[ -]BY[A-Z -]*\d\.\d")


class PdfReader(Reader[Manuscript]):
    name, domain, version = "pdf", "paper", 1

    def find(self, names: Sequence[str], files: Files) -> Iterable[Sequence[str]]:
        return [[name] for name in names if suffix_of(name) == ".pdf"]

    def read(self, names: Sequence[str], files: Files) -> Iterator[Manuscript]:
        main = names[0]
        content = read_whole(files[main])
        pages = without_furniture(read_pages(content))
        lines = [line for page in pages for line in page.lines]
        vocabulary = {word for line in lines for word in re.findall(r"\w+-\w+", line.text.lower())}
        sizes = Counter(round(line.size, 1) for line in lines for _ in line.words[4:])
        body_size = max(sizes, key=sizes.__getitem__, default=10.0)

        drafts, taken = find_drafts(pages, body_size, vocabulary, partial(crop, content))
        running = [
            replace(page, lines=[line for line in page.lines if not any(box.holds(line) for box in boxes)])
            for page, boxes in zip(pages, taken, strict=True)
        ]

        front = pages[0].text
        title = _title(pages, body_size, vocabulary) or stem_of(main)
        licence = _LICENCE.search(front)
        yield Manuscript(
            id=_identify(front) or id_from_file(main, files[main], title),
            title=title,
            licence=" ".join(licence[0].split()) if licence else None,
            paragraphs=list(paragraphs(running, body_size, vocabulary)),
            drafts=drafts,
        )


def _identify(front: str) -> str | None:
    """A first page may also cite other works, but it gives its own DOI first, or most often."""
    dois = Counter(find_dois(front))
    stamp = re.search(r"arXiv:(\S+)\s+\[[\w.-]+\]\s+\d", front)
    return max(dois, key=dois.__getitem__, default=None) or (find_arxiv_id(stamp[1]) if stamp else None)


def _title(pages: Sequence[Page], body_size: float, vocabulary: set[str]) -> str:
    """Returns the largest text on the first page that is longer than a journal's name."""
    blocks = [block for block in blocks_of(pages[0].lines) if sum(len(line.words) for line in block) > 3]
    largest = max(blocks, key=lambda block: round(block[0].size), default=None)
    return unwrap((line.text for line in largest), vocabulary) if largest and largest[0].size > 1.15 * body_size else ""
