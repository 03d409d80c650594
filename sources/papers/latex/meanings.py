"""This module tracks what each command means at a point of the document, and how a macro takes its arguments."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from hopweave.errors import ItemError
from hopweave.sources.papers.latex.stream import Stream
from hopweave.sources.papers.latex.symbols import symbol
from hopweave.sources.papers.latex.syntax import SIGNATURES
from hopweave.sources.papers.text import LOST

UNDECIDED = "ifundecided"
"""The conditional that stands for any whose outcome is not known."""
_PARAMETER = re.compile(r"#([#\d])|(?P<word>\\[A-Za-z@]+)(?=#)|\\.", re.DOTALL)
_ENDS_IN_WORD = re.compile(r"\\[A-Za-z]+\s*$")
_ARGUMENT = re.compile(r"[{\[]")


@dataclass(frozen=True)
class Parameter:
    """A parameter's `text` is its default, its delimiter, or the name of the environment whose body it takes."""

    kind: Literal["required", "optional", "star", "delimited", "body"] = "required"
    text: str = ""

    def read(self, stream: Stream) -> str | None:
        match self.kind:
            case "optional":
                return self.text if (value := stream.option()) is None else value
            case "star":
                return "true" if stream.take(r"\*") else "false"
            case "delimited":
                is_word = re.search(r"\\[A-Za-z]+$", self.text)
                return stream.until(re.escape(self.text) + "(?![A-Za-z])" * bool(is_word))
            case "body":
                end, begin = (rf"\\{edge}\s*\{{{re.escape(self.text)}\}}" for edge in ("end", "begin"))
                if (body := stream.until(end, begin)) is None and (body := stream.until(end)) is None:
                    raise ItemError("broken paper", f"its {self.text} environment never ends")
                return body.removeprefix("\n").rstrip(" \t").removesuffix("\n")
        return stream.argument()


@dataclass(frozen=True)
class Macro:
    """A macro `is_doubtful` if it was defined under a condition whose outcome is not known."""

    body: str
    parameters: tuple[Parameter, ...] = ()
    prefix: str = ""
    is_doubtful: bool = False

    @property
    def takes_body(self) -> bool:
        return any(parameter.kind == "body" for parameter in self.parameters)

    def call(self, stream: Stream) -> None:
        """Replaces the arguments at the front of the stream with the body."""
        stream.take(re.escape(self.prefix))
        values = {str(number): parameter.read(stream) for number, parameter in enumerate(self.parameters, 1)}

        def fill(use: re.Match[str]) -> str:
            if use[1] is None:
                # The space keeps a command from running into the letters of the argument that follows.
                return use[0] + " " * bool(use["word"])
            value = "#" if use[1] == "#" else values.get(use[1], "")
            stream.budget.spend(len(value or ""))
            return LOST if value is None else value

        body = _PARAMETER.sub(fill, self.body) if values else self.body.replace("##", "#")
        # A macro that prints nothing on a line of its own must not leave a blank line, which would end the paragraph.
        is_spaced = bool(values) and stream.skip_space()
        # Nor must a command at the end of the body swallow the space after the arguments.
        is_swallowed = is_spaced and _ENDS_IN_WORD.search(body[-40:]) and not stream.peek(_ARGUMENT)
        stream.push(body + "{}" * bool(is_swallowed) + " " * is_spaced)


Meaning = Macro | str
"""A string is the name of a command that the document did not define."""


def is_standard(name: str) -> bool:
    return name in SIGNATURES or name in ("begin", "end", "pdfoutput") or symbol(name) != LOST


class Meanings:
    """This holds the definitions in force, which end with their group. It never changes an `outer` set."""

    def __init__(self, outer: "Meanings | None" = None) -> None:
        self._outer = outer
        self._own: dict[str, Meaning] = {}
        self._groups: list[dict[str, Meaning]] = []
        self._globals: set[str] = set()

    def __getitem__(self, name: str) -> Meaning:
        return self._own[name] if name in self._own else self._outer[name] if self._outer else name

    def is_own(self, name: str) -> bool:
        """Says whether the document defines it. The outermost set holds what packages define."""
        return self._outer is not None and (self._own.get(name, name) != name or self._outer.is_own(name))

    def define(self, name: str, meaning: Meaning, *, is_global: bool = False) -> None:
        if is_global:
            self._globals.add(name)
        elif self._groups:
            self._groups[-1].setdefault(name, self[name])
        self._own[name] = meaning

    def begin_group(self) -> None:
        self._groups.append({})

    def end_group(self) -> None:
        for name, meaning in self._groups.pop().items() if self._groups else ():
            if name not in self._globals:
                self._own[name] = meaning

    def merge(self, branches: Sequence["Meanings"]) -> None:
        """Takes the definitions from branches of which one holds, though it is not known which."""
        for name in dict.fromkeys(name for branch in branches for name in branch._own):
            self.define(name, _either(name, list(dict.fromkeys(branch[name] for branch in branches))))


def _either(name: str, meanings: list[Meaning]) -> Meaning:
    if len(meanings) == 1:
        return meanings[0]
    if any(isinstance(meaning, str) and meaning.startswith("if") for meaning in meanings):
        return UNDECIDED
    # A document that uses a command took a branch that defines it.
    defined = [meaning for meaning in meanings if meaning != name or is_standard(name)]
    macros = [meaning if isinstance(meaning, Macro) else Macro(LOST) for meaning in defined]
    longest = max(macros, key=lambda macro: (macro.takes_body, len(macro.parameters)))
    bodies = [macro.body if macro.parameters == longest.parameters else LOST for macro in macros]
    body = bodies[0] if len(bodies) == 1 else f"\\{UNDECIDED} " + r"\or ".join(bodies[:-1]) + rf"\else {bodies[-1]}\fi"
    return replace(longest, body=body, is_doubtful=True)
