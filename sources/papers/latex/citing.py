"""This module words LaTeX's citation commands, by number or by author and year."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from hopweave.papers import BibliographyEntry
from hopweave.sources.papers.citations import short_authors
from hopweave.sources.papers.text import LOST

_IN_SENTENCE = {"citet", "Citet", "textcite", "newcite"}
CITATIONS = _IN_SENTENCE | {"cite", "citep", "citealp", "citealt", "parencite", "autocite"}
CITATIONS |= {"citeauthor", "citeyear", "citeyearpar"}


@dataclass(frozen=True)
class Citations:
    """This holds the works that are cited, by their keys."""

    references: Mapping[str, BibliographyEntry] = field(default_factory=dict)
    is_numeric: bool = True

    def render(self, command: str, keys: str, notes: Sequence[str]) -> str:
        cited = [self.references[key.strip()] for key in keys.split(",") if key.strip() in self.references]
        if command in _IN_SENTENCE | {"citeauthor", "citeyear"} or (command == "cite" and not self.is_numeric):
            return ", ".join(self._in_sentence(command, work) for work in cited) or LOST
        if not cited:
            return ""
        if command == "citeyearpar":
            return f"({cited[0].year or LOST})"
        before, after = ["", "", *notes][-2:]
        listed = (", " if self.is_numeric else "; ").join(work.mark.strip("[]") for work in cited)
        inside = f"{before} {listed}{', ' * bool(after)}{after}".strip()
        if command in ("citealp", "citealt"):
            return inside
        return f"[{inside}]" if self.is_numeric else f"({inside})"

    def _in_sentence(self, command: str, work: BibliographyEntry) -> str:
        authors = short_authors(work.authors) or LOST
        if command == "citeauthor":
            return authors
        if command == "citeyear":
            return work.year or LOST
        return f"{authors} {work.mark}" if self.is_numeric else f"{authors} ({work.year or LOST})"
