"""This module splits a paper's prose into sentences, and finds those that repeat what a table or figure shows."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal

from hopweave.graphs import words
from hopweave.graphs.papers.labels import CITATION, names
from hopweave.graphs.papers.numbers import numerals
from hopweave.graphs.papers.tables import TableIndex
from hopweave.records import Fact

_ABBREVIATIONS = ("al", "e.g", "i.e", "vs", "cf", "Fig", "Figs", "Eq", "Tab", "No", "Dr", "St", "spp", "ref")
_OPENERS = "The|This|These|In|It|We|Our|For|However"
"""After one capital and a full stop, these show that it was no initial, as in "basin C. The rest"."""
_GAP = re.compile(
    "".join(rf"(?<!\b{re.escape(short)}\.)" for short in _ABBREVIATIONS)
    + r"(?<!\b[A-Z]\.)(?<=[.!?]) +(?=[A-ZÀ-Ý(\[“*†‡]|[a-z]+[A-Z\d])|\n+"
    + rf"|(?<=\b[A-Z]\.) +(?=(?:{_OPENERS})\b)"
)
_NUMBER = r"(?:(?-i:[A-Z]{1,2})[.\u2010-\u2013-]?|s)?\d+(?:[.\u2010-\u2013-]\d+)*"
_POINTER = re.compile(rf"\b(?:image|tab(?:les?|elas?|\.)|fig(?:ur[ea]s?|s?\.?)|section)\s*{_NUMBER}", re.I)
_FIGURE = re.compile(rf"\bfig(?:ur[ea]s?|s?\.?)\s*{_NUMBER}", re.I)
_RANKING = re.compile(
    r"\b(?:(?:high|low|great|larg|small|fast|slow|long|short|strong|weak|few)(?:er|est)|best|better|worse|worst"
    r"|most|least|ahead|outperform\w*|surpass\w*|exceed\w*|superior\w*|inferior\w*|(?:more|less)(?: \w+){0,2} than"
    r"|(?:mai|men|melh|pi)or(?:es)?)\b",
    re.I,
)


def sentences(text: str) -> Iterator[tuple[int, int]]:
    """The span of each sentence. A paper is too full of "et al." and "Fig. 2" for the splitter of plain prose."""
    return words.sentences(text, _GAP)


def cites_figure(sentence: str) -> bool:
    """Nothing is known of what a figure shows, so a sentence that cites one is taken to say it."""
    return _FIGURE.search(sentence) is not None


class Echoes:
    """Tells whether a sentence repeats any of some cells."""

    def __init__(self, tables: TableIndex, cells: Iterable[Fact]) -> None:
        self._tables = tables
        self._numbers: defaultdict[Decimal, list[Fact]] = defaultdict(list)
        self._words: list[Fact] = []
        for cell in cells:
            value = CITATION.sub("", str(cell.value))
            for numeral in numerals(value):
                self._numbers[numeral.value].append(cell)
            if any(map(str.isalpha, value)):
                self._words.append(cell)

    def repeats(self, sentence: str) -> bool:
        """A telling number is enough. A small one, or a word, counts where the sentence also names its line."""
        for numeral in numerals(CITATION.sub("", _POINTER.sub("", sentence))):
            cells = [cell for form in numeral.forms for cell in self._numbers.get(form, ())]
            if any(numeral.telling or self._names_row(sentence, c) or names(sentence, c.predicate) for c in cells):
                return True
        return any(names(sentence, str(cell.value)) and self._names_row(sentence, cell) for cell in self._words)

    def _names_row(self, sentence: str, cell: Fact) -> bool:
        return any(names(sentence, label) for label in self._tables.labels_of(cell.subject))


def ranks(sentence: str, labels: Iterable[str]) -> bool:
    """Whether it says that a line is higher, lower, better or worse, which a table shows without a number."""
    return _RANKING.search(sentence) is not None and any(names(sentence, label) for label in labels)
