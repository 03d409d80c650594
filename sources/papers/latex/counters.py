"""This module keeps LaTeX's counters, and prints them as the document asks: 3, III, S3 or 2.3."""

import re
import string
from collections import Counter

from hopweave.sources.papers.latex.lengths import points
from hopweave.sources.papers.latex.syntax import Command

NUMBERING = re.compile(r"the(?:table|figure|equation|chapter|(?:sub)*section)|(?:table|figure)name")
"""The macros that say how things are numbered and named. The expander turns their definitions into \\numbering."""

_PRINTED = re.compile(r"\\@?(arabic|[Rr]oman|[Aa]lph)\s*\{?\s*(?:\\c@)?([a-z]+)\s*\}?|\\(the[a-z]+)\s*")
_SCAFFOLDING = re.compile(r"\\(?:mbox|text[a-z]{2}|bfseries|bf|relax|protect)(?![A-Za-z])\s*|[{}]")
_ROMAN_TABLES = re.compile(r"IEEEtran|ieeeconf|revtex")
_NUMERALS = {"M": 1000, "CM": 900, "D": 500, "CD": 400, "C": 100, "XC": 90, "L": 50, "XL": 40, "X": 10, "IX": 9}
_NUMERALS |= {"V": 5, "IV": 4, "I": 1}
_BY_CHAPTER = ("section", "table", "figure", "equation")


class Counters:
    def __init__(self) -> None:
        self._values: Counter[str] = Counter()
        self._doubtful: set[str] = set()
        self._parents = dict.fromkeys(_BY_CHAPTER, "chapter") | {"subsection": "section", "subsubsection": "subsection"}
        self._has_chapters = False
        self.formats = {
            "thesubsection": r"\thesection.\arabic{subsection}",
            "thesubsubsection": r"\thesubsection.\arabic{subsubsection}",
        }

    def obey(self, command: Command) -> None:
        values = command.sources
        match command.name:
            case "numbering":
                self.formats[values[0]] = values[1].replace(f"\\{values[0]}", self._format(values[0]))[:200]
            case "setcounter" | "addtocounter" if (value := points(values[1])) is not None:
                is_set = command.name == "setcounter"
                self._values[values[0]] = int(value) + (0 if is_set else self._values[values[0]])
                self._doubtful -= {values[0]} if is_set else set()
            case "setcounter" | "addtocounter":
                self._doubtful.add(values[0])
            case "numberwithin" | "counterwithin":
                child, parent = values[-2:]
                self._parents[child] = parent
                if not command.is_starred:
                    self.formats[f"the{child}"] = rf"\the{parent}.\arabic{{{child}}}"
            case "counterwithout":
                self._parents.pop(values[-2], None)
                self.formats[f"the{values[-2]}"] = rf"\arabic{{{values[-2]}}}"
            case "documentclass" if _ROMAN_TABLES.match(values[1]):
                self.formats["thetable"] = r"\Roman{table}"
            case "appendix":
                self.start_appendix()

    def start_appendix(self) -> None:
        top = "chapter" if self._has_chapters else "section"
        self._values[top], self.formats[f"the{top}"] = 0, rf"\Alph{{{top}}}"

    def set_aside(self, counter: str, number: str) -> None:
        """Makes the next step print this number, and leave the count as it is now."""
        self.formats[f"the{counter}"] = number
        self._values[counter] -= 1

    def step(self, counter: str) -> str | None:
        """Counts one more, and gives its number unless that is in doubt."""
        self._has_chapters |= counter == "chapter"
        self._values[counter] += 1
        reset = [counter]
        for parent in reset:
            reset += [child for child, within in self._parents.items() if within == parent and child not in reset]
        for child in reset[1:]:
            self._values[child] = 0
            self._doubtful.discard(child)
        return self.number(counter)

    def number(self, counter: str) -> str | None:
        return self._printed(f"the{counter}")

    def name(self, counter: str) -> str:
        return (f"{counter}name" in self.formats and self._printed(f"{counter}name")) or counter.capitalize()

    def _format(self, macro: str) -> str:
        counter = macro.removeprefix("the")
        by_chapter = self._has_chapters and counter in _BY_CHAPTER
        return self.formats.get(macro, r"\thechapter." * by_chapter + rf"\arabic{{{counter}}}")

    def _printed(self, macro: str) -> str | None:
        text = self._format(macro)
        for _ in range(4):
            text = _PRINTED.sub(lambda use: self._format(use[3]) if use[3] else self._value(use[1], use[2]), text[:400])
        text = _SCAFFOLDING.sub("", text).replace("--", "\u2013").replace("~", " ").strip()
        return text if re.fullmatch(r"[\w. \u2013-]{1,40}", text) else None

    def _value(self, style: str, counter: str) -> str:
        value = self._values[counter]
        if counter in self._doubtful or not 0 <= value < 4000:
            return "?"
        if style == "arabic":
            return str(value)
        letters = string.ascii_uppercase[value - 1 : value]
        if style.lower() == "roman":
            letters = ""
            for numeral, worth in _NUMERALS.items():
                count, value = divmod(value, worth)
                letters += numeral * count
        return letters if style[0].isupper() else letters.lower()
