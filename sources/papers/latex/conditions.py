"""This module decides TeX's conditionals where the document says enough, and finds their branches."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass

from hopweave.sources.papers.latex.lengths import points
from hopweave.sources.papers.latex.meanings import UNDECIDED, Macro, Meaning, Meanings, is_standard
from hopweave.sources.papers.latex.scanning import argument
from hopweave.sources.papers.latex.source import FILE_END, FILE_START
from hopweave.sources.papers.latex.stream import COMMAND, Stream, name_of
from hopweave.sources.papers.text import LOST

_PRIMITIVE = re.compile(
    rf"if(?:true|false|x|num|dim|odd|case|cat|defined|csname|[hvm]mode|[hv]box|void|eof)?|{UNDECIDED}"
)
_SKIPPED = re.compile(rf"{COMMAND}|[{FILE_START}{FILE_END}]", re.DOTALL)
_GROUPS = re.compile(r"\s*\{(?:[^{}]|\{[^{}]{0,200}\}){0,200}\}\s*\{")
_COMMAND = re.compile(COMMAND)
_RELATIONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_LOGIC = re.compile(r"\\(not|and|or|NOT|AND|OR)(?![A-Za-z])|\\([()])|\{")
_MAX_STEPS = 100


@dataclass(frozen=True)
class Conditions:
    """This decides TeX's tests. Each gives None where its outcome is not known."""

    stream: Stream
    meanings: Meanings
    expand: Callable[[str], str]

    def opens(self, name: str, *, guess: bool = True) -> bool:
        r"""Says whether the command just read needs a \fi. A package's is taken to, unless arguments follow it."""
        meaning = self.meanings[name]
        if not isinstance(meaning, str) or not meaning.startswith("if") or meaning in ("iff", "ifthenelse"):
            return False
        return bool(_PRIMITIVE.fullmatch(meaning)) or (guess and not self.stream.peek(_GROUPS))

    def branch(self) -> tuple[str, str]:
        """Reads a branch without expanding it. Gives its text and what ends it: "else", "or", "fi" or nothing."""
        start = self.stream.bookmark()
        for guess in (True, False):
            self.stream.rewind(start)
            text, end = self._branch(guess=guess)
            if end:
                break
        return text, end

    def _branch(self, *, guess: bool) -> tuple[str, str]:
        pieces, depth, files, previous = [], 0, 0, ""
        while True:
            passed, token = self.stream.search(_SKIPPED)
            self.stream.budget.spend(len(passed) + len(token[0] if token else ""))
            pieces.append(passed)
            files += (token[0] == FILE_START) - (token[0] == FILE_END) if token else 0
            if token is None or files < 0:
                self.stream.push(token[0] if token else "")
                return "".join(pieces), ""
            name = name_of(token)
            if depth == 0 and (end := self.meanings[name]) in ("else", "or", "fi"):
                self.stream.skip_space()
                return "".join(pieces), str(end)
            depth += (previous != "newif" and self.opens(name, guess=guess)) - (self.meanings[name] == "fi")
            pieces.append(token[0])
            previous = name

    def decide(self, name: str) -> bool | None:
        """Reads the test of one of TeX's own conditionals."""
        match name:
            case "iftrue" | "iffalse":
                return name == "iftrue"
            case _ if name.startswith("ifCLASSOPTION"):  # Those that the document chose are defined.
                return False
            case "if" if blank := self.stream.take(r"\\relax\s*\\detokenize\s*\{([^{}]*)\}\s*\\relax"):
                return not blank[1]
            case "if":
                first, second = self._character(), self._character()
                return None if LOST in (first, second) else first == second
            case "ifx":
                one, other = self._meaning(), self._meaning()
                return None if one is None or other is None else one == other
            case "ifdefined":
                return None if (meaning := self._meaning()) is None else meaning != "undefined"
            case "ifcsname":
                return self._is_defined(self.expand(self.stream.until(r"\\endcsname\s?") or LOST).strip())
            case "ifodd":
                return None if (number := self.number()) is None else number % 2 == 1
            case "ifnum" | "ifdim":
                left = self.number(is_length=name == "ifdim")
                relation = self.stream.take(r"\s*([<=>])")
                right = self.number(is_length=name == "ifdim") if relation else None
                self.stream.take(r"\\relax(?![A-Za-z])\s?")
                return _compare(left, relation[1], right) if relation else None
        return None

    def number(self, *, is_length: bool = False) -> float | None:
        self.stream.take(r"\s+")
        digits = ""
        while (
            len(digits) < 30
            and self._expand_front()
            and (more := self.stream.take(r"[-+\d.]+" if is_length else r"[-+]?\d+"))
        ):
            digits += more[0]
        unit = self.stream.take(r"\s*[a-z]{2}") if is_length else None
        self.stream.skip_space()
        return points(digits + (unit[0] if unit else ""))

    def holds(self, test: str) -> bool | None:
        r"""Decides a test of ifthen's \ifthenelse, whose \and and \or are taken from left to right."""
        return self._clause(Stream(test, self.stream.budget))

    def _clause(self, test: Stream) -> bool | None:
        outcome: bool | None = True
        joint, is_negated, atom = "and", False, ""
        inner: list[bool | None] = []
        while True:
            passed, sign = test.search(_LOGIC)
            atom += passed
            word = (sign[1] or sign[2] or "{").lower() if sign else ")"
            if word == "{":
                atom += "{" + (test.until(r"\}", r"\{") or "") + "}"
            elif word == "not":
                is_negated = not is_negated
            elif word == "(":
                inner = [self._clause(test)]
            else:
                value = inner[0] if inner else self._atom(atom.strip())
                values = {outcome, value if value is None else value != is_negated}
                decisive = joint == "or"
                outcome = decisive if decisive in values else None if None in values else not decisive
                if word == ")":
                    return outcome
                joint, is_negated, atom, inner = word, False, "", []

    def _atom(self, test: str) -> bool | None:
        command = re.match(r"\\([A-Za-z]+)", test)
        first, position = argument(test, command.end() if command else 0)
        first, second = first or "", argument(test, position)[0] or ""
        match command and command[1]:
            case "boolean":
                return {"iftrue": True, "iffalse": False}.get(str(self.meanings[f"if{self.expand(first).strip()}"]))
            case "equal":
                texts = [self.expand(first), self.expand(second)]
                return texts[0] == texts[1] or (None if re.search(rf"\\|{LOST}", "".join(texts)) else False)
            case "isundefined":
                defined = self._is_defined(name_of(token)) if (token := _COMMAND.search(first)) else None
                return None if defined is None else not defined
            case "isempty":
                return not first.strip()
            case "isodd":
                return None if (number := points(self.expand(first))) is None else number % 2 == 1
            case "lengthtest":
                test = first
        sides = re.split("([<=>])", self.expand(test))
        return _compare(points(sides[0]), sides[1], points(sides[2])) if len(sides) == 3 else None

    def _is_defined(self, name: str) -> bool | None:
        """A name with an @ is a package's own. Any other is taken to be the author's, unless it is a standard one."""
        meaning = self.meanings[name]
        if isinstance(meaning, Macro):
            return None if meaning.is_doubtful else True
        if meaning in ("undefined", "@undefined"):
            return False
        return True if meaning != name or is_standard(name) else None if re.search(f"[@{LOST}]", name) else False

    def _meaning(self) -> Meaning | None:
        token = self.stream.token()
        if token is None or not (name := name_of(token)):
            return token and f"character {token[0]}"
        defined = self._is_defined(name)
        # TeX gives the meaning \relax to a name that \csname makes up.
        return (
            None if defined is None else self.meanings[name] if defined else "relax" if token["built"] else "undefined"
        )

    def _character(self) -> str:
        r"""Returns what \if sees in the next token. All commands that are not macros look alike to it."""
        token = self.stream.token() if self._expand_front() else None
        if token is None:
            return LOST
        name = name_of(token)
        return token[0] if not name else "\\" if is_standard(str(self.meanings[name])) else LOST

    def _expand_front(self) -> bool:
        for _ in range(_MAX_STEPS):
            command = self.stream.peek(_COMMAND)
            if not command or not isinstance(macro := self.meanings[name_of(command)], Macro):
                return True
            self.stream.token()
            macro.call(self.stream)
            if macro.is_doubtful:
                break
        return False


def _compare(left: float | None, relation: str, right: float | None) -> bool | None:
    return None if left is None or right is None else bool(_RELATIONS[relation](left, right))
