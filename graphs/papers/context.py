"""This module chooses a world's passages from the paper's own text."""

from collections.abc import Callable, Iterator, Sequence

from hopweave.graphs.papers.labels import names
from hopweave.graphs.papers.prose import Echoes, cites_figure, ranks, sentences
from hopweave.graphs.papers.tables import TableIndex
from hopweave.papers import BibliographyEntry, Exhibit, Paper, Paragraph

_MIN_PARAGRAPH = 60
"""What is left of a paragraph below this many characters no longer says anything."""


class Context:
    """The text of a paper about a world's exhibits, without the sentences that repeat what those show."""

    def __init__(self, paper: Paper, tables: TableIndex) -> None:
        self._paper = paper
        self._labels = [label for label in tables.labels() if len(label) > 1 and any(map(str.isalpha, label))]
        self._cited = set(tables.labels())
        cells = {fact.id: fact for crossing in tables.cells.values() for fact in crossing.values()}
        self._echoes = Echoes(tables, cells.values())

    def legend(self, exhibit: Exhibit) -> list[str]:
        """Its caption and its notes."""
        return [kept for text in (exhibit.caption, *exhibit.notes) if (kept := _without(text, self._repeats))]

    def paragraphs(self, budget: int) -> list[Paragraph]:
        """In reading order. Those that cite an exhibit get room first, and then those that name most of its labels."""
        shown = {exhibit.id for exhibit in self._paper.exhibits}
        candidates = []
        for place, paragraph in enumerate(self._paper.paragraphs):
            about = [id for id in paragraph.about if id in shown]
            if about or self._named(paragraph.text):
                text = _without(paragraph.text, lambda sentence: cites_figure(sentence) or self._repeats(sentence))
                if len(text) >= _MIN_PARAGRAPH and ((named := self._named(text)) or about):
                    candidates.append(((not about, -named / len(text)), place, Paragraph(text=text, about=about)))
        chosen = {}
        for _, place, paragraph in sorted(candidates, key=lambda candidate: candidate[:2]):
            if len(paragraph.text) <= budget:
                budget -= len(paragraph.text)
                chosen[place] = paragraph
        return [chosen[place] for place in sorted(chosen)]

    def references(self, texts: Sequence[str]) -> Iterator[BibliographyEntry]:
        """The works that the tables cite, and those that the texts cite for a label."""
        text = "\n".join(texts)
        marks = [reference.mark for reference in self._paper.references]
        for reference in self._paper.references:
            if not reference.title or marks.count(reference.mark) > 1 or self._repeats(reference.title):
                continue
            cited_for = reference.mark in text and any(f"{label} {reference.mark}" in text for label in self._labels)
            if cited_for or reference.mark in self._cited:
                yield reference

    def _repeats(self, sentence: str) -> bool:
        return self._echoes.repeats(sentence) or ranks(sentence, self._labels)

    def _named(self, text: str) -> int:
        return sum(names(text, label) for label in self._labels)


def _without(text: str, unwanted: Callable[[str], bool]) -> str:
    parts = (text[start:end] for start, end in sentences(text))
    return " ".join(part for part in parts if not unwanted(part))
