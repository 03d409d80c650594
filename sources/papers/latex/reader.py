"""This module finds LaTeX documents among files, and reads one."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence

from hopweave.errors import ItemError
from hopweave.sources.base import Files, Reader
from hopweave.sources.papers.base import Manuscript
from hopweave.sources.papers.files import beside, start_of, stem_of, suffix_of
from hopweave.sources.papers.identity import find_dois, id_from_file
from hopweave.sources.papers.latex.appearance import Printer
from hopweave.sources.papers.latex.bibliography import read_citations
from hopweave.sources.papers.latex.exhibits import draft_of, picture_folders
from hopweave.sources.papers.latex.flow import paragraphs
from hopweave.sources.papers.latex.inline import LatexRenderer
from hopweave.sources.papers.latex.macros import expand
from hopweave.sources.papers.latex.outline import Outline
from hopweave.sources.papers.latex.scanning import argument_of, uses_of
from hopweave.sources.papers.latex.source import assemble, document_body
from hopweave.sources.papers.latex.syntax import SIGNATURES, parse
from hopweave.sources.papers.pictures import is_picture
from hopweave.sources.papers.text import plain

_CLASS = re.compile(r"^[^%\n]*\\document(?:class|style)\s*(?:\[[^\]]*\]\s*)?\{(?!standalone|subfiles)", re.MULTILINE)
_ABSTRACT = re.compile(r"\\begin\{abstract\}.*?\\end\{abstract\}", re.DOTALL)
_TEXT_SUFFIXES = (".tex", ".ltx", ".bib", ".bbl", ".txt", ".sty")
# These commands of the preamble bear on the body.
_SETTINGS = (
    "definecolor providecolor colorlet pagecolor rowcolors newcolumntype sisetup "
    "documentclass numbering setcounter addtocounter numberwithin counterwithin counterwithout"
)
_SNIFFED_BYTES = 2**17


class LatexReader(Reader[Manuscript]):
    name, domain, version = "latex", "paper", 1

    def find(self, names: Sequence[str], files: Files) -> Iterable[Sequence[str]]:
        for main in names:
            if suffix_of(main) in (".tex", ".ltx") and _CLASS.search(start_of(files[main])):
                near = beside(main, files)
                texts = [name for name in near if suffix_of(name) in _TEXT_SUFFIXES and name != main]
                pictures = [name for name in near if is_picture(name) and suffix_of(name) != ".pdf"]
                pdfs = _own_pdfs(main, [name for name in near if suffix_of(name) == ".pdf"], texts, files)
                yield [main, *texts, *pictures, *pdfs]

    def read(self, names: Sequence[str], files: Files) -> Iterator[Manuscript]:
        main = names[0]
        text = expand(assemble(main, files))
        if not re.search(r"\\end\s*\{document\}", text):
            raise ItemError(
                "broken paper",
                rf"{files[main].name} has no \end{{document}}: it is cut off, or a brace or an \if is open",
            )
        body = document_body(text)
        # Some classes want the abstract in the preamble.
        if not _ABSTRACT.search(body) and (abstract := _ABSTRACT.search(text)):
            body = abstract[0] + body
        preamble = text.partition(r"\begin{document}")[0]
        printer = Printer()
        nodes = printer.printed(
            parse("".join(uses_of({name: SIGNATURES[name] for name in _SETTINGS.split()}, preamble)) + body)
        )
        outline = Outline(nodes)
        renderer = LatexRenderer(outline.targets, read_citations(text, main, files))
        folders = picture_folders(text, main)
        title = renderer.text(printer.printed(parse(argument_of("(?:icml)?title", text) or "")))
        # Past the title, a DOI is another work's.
        dois = find_dois(argument_of("(?:doi|acmDOI)", re.split(r"\\(?:maketitle|section)", text)[0]) or "")
        yield Manuscript(
            id=dois[0] if dois else id_from_file(main, files[main], plain(title)),
            title=title,
            paragraphs=list(paragraphs(nodes, renderer)),
            drafts=[draft_of(float, renderer, folders, files) for float in outline.floats],
            references=list(renderer.citations.references.values()),
        )


def _own_pdfs(main: str, pdfs: list[str], texts: list[str], files: Files) -> list[str]:
    """Returns the PDFs that are the document's figures or its compiled form. Any other may be a paper."""
    if not pdfs:
        return []
    sources = [name for name in (main, *texts) if suffix_of(name) in (".tex", ".ltx")]
    text = "".join(start_of(files[name], _SNIFFED_BYTES) for name in sources)
    stems = {stem_of(main), *re.findall(r"([^{}/\n]+?)(?:\.pdf|\.eps)?\}", text)}
    named = {name for name in pdfs if stem_of(name).removesuffix("-eps-converted-to") in stems}
    figure_folders = {posixpath.dirname(name) for name in named} - {posixpath.dirname(main)}
    return [name for name in pdfs if name in named or posixpath.dirname(name) in figure_folders]
