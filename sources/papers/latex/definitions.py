"""This module reads the commands that define macros, environments and switches."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from hopweave.sources.papers.latex.counters import NUMBERING
from hopweave.sources.papers.latex.lengths import points
from hopweave.sources.papers.latex.meanings import Macro, Meaning, Meanings, Parameter
from hopweave.sources.papers.latex.outline import DISPLAYS, FLOATS, TABULARS
from hopweave.sources.papers.latex.stream import COMMAND, Stream, name_of
from hopweave.sources.papers.latex.syntax import SIGNATURES
from hopweave.sources.papers.text import LOST

NO_VALUE = "-NoValue-"
_STRUCTURES = FLOATS | TABULARS | DISPLAYS | {"document", "abstract", "thebibliography", "tablenotes"}
_NEW_COMMAND = re.compile(r"(?:(?:re)?new|provide)(?:command|robustcmd)|Declare(?:RobustCommand|MathOperator)")
_XPARSE = re.compile(r"(?:New|Renew|Provide|Declare)(?:Expandable)?Document(Command|Environment)")
_XPARSE_PARAMETER = re.compile(r"[\s+!]*(?:O\s*\{([^{}]*)\}|(\S))")
_HIDES_BODY = re.compile(r"\\(?:comment|iffalse)\s*$")


@dataclass(frozen=True)
class Definer:
    """A definer reads definitions. It uses `expand` for the bodies that are expanded when they are defined."""

    stream: Stream
    meanings: Meanings
    expand: Callable[[str], str]
    is_global: bool = False

    def read(self, command: str) -> bool:
        """Reads the definition that a command starts, or says that it starts none."""
        xparse = _XPARSE.fullmatch(command)
        if command in ("def", "gdef", "edef", "xdef"):
            self._def(command)
        elif command == "let":
            name = self._name()
            self.stream.take(r"=\s?")
            target = self.stream.token()
            self._let(name, name_of(target) if target else "")
        elif command == "newcounter":
            self.meanings.define(f"c@{self.stream.argument()}", Macro("0"), is_global=True)
            self.stream.option()
        elif command in ("setcounter", "addtocounter"):
            return self._count(adds=command == "addtocounter")
        elif command == "newif":
            self._switch(self._name())
        elif _NEW_COMMAND.fullmatch(command) or (xparse and xparse[1] == "Command"):
            self.stream.take(r"\*")
            name, parameters = self._name(), self._xparse_parameters("") if xparse else self._parameters()
            macro = Macro(self.stream.argument() or "", parameters)
            if not command.lower().startswith("provide") or not self.meanings.is_own(name):
                self._define(name, macro)
        elif xparse or command in ("newenvironment", "renewenvironment", "NewEnviron", "RenewEnviron"):
            self._environment(command)
        else:
            return False
        self.stream.skip_space()
        return True

    def _name(self) -> str:
        self.stream.take(r"\s*(?:\\expandafter\s*)?")
        token = self.stream.token() if not self.stream.peek(re.compile(r"\{")) else None
        token = token or re.search(COMMAND, self.stream.argument() or "")
        return name_of(token) if token else ""

    def _def(self, command: str) -> None:
        name, pattern = self._name(), self.stream.take(r"[^{]{0,80}")
        prefix, *delimiters = (part.strip() for part in re.split(r"#\d", pattern[0] if pattern else ""))
        body = self.stream.argument() or ""
        parameters = tuple(Parameter("delimited", text) if text else Parameter() for text in delimiters)
        macro = Macro(self.expand(body) if command in ("edef", "xdef") else body, parameters, prefix)
        self._define(name, macro, is_global=command in ("gdef", "xdef"))

    def _let(self, name: str, target: str) -> None:
        self._define(name, self.meanings[target] if target else Macro(LOST))
        if target == "comment":
            self.meanings.define(f"begin:{name}", Macro("", (Parameter("body", name),)))

    def _count(self, *, adds: bool) -> bool:
        """Keeps the counters that the document made, for its tests. LaTeX's own are left for the outline."""
        start, name = self.stream.bookmark(), f"c@{self.stream.argument()}"
        if not isinstance(old := self.meanings[name], Macro):
            self.stream.rewind(start)
            return False
        base, change = points(old.body if adds else "0"), points(self.expand(self.stream.argument() or ""))
        value = LOST if base is None or change is None else str(int(base + change))
        self.meanings.define(name, Macro(value), is_global=True)
        return True

    def _switch(self, name: str) -> None:
        self._define(name, "iffalse")
        for value in ("true", "false"):
            self._define(name[2:] + value, Macro(rf"\let\csname {name}\endcsname\if{value}"))

    def _parameters(self) -> tuple[Parameter, ...]:
        count, default = self.stream.option(), self.stream.option()
        parameters = [Parameter()] * (int(count) if count and re.fullmatch(r"\s*[0-9]\s*", count) else 0)
        return tuple(parameters if default is None else [Parameter("optional", default), *parameters[1:]])

    def _xparse_parameters(self, environment: str) -> tuple[Parameter, ...]:
        kinds = {"o": Parameter("optional", NO_VALUE), "s": Parameter("star"), "b": Parameter("body", environment)}
        return tuple(
            kinds.get(letter, Parameter()) if letter else Parameter("optional", default)
            for default, letter in _XPARSE_PARAMETER.findall((self.stream.argument() or "")[:200].strip())
        )

    def _environment(self, command: str) -> None:
        self.stream.take(r"\*")
        name = (self.stream.argument() or "").strip()
        parameters = self._xparse_parameters(name) if "Document" in command else self._parameters()
        begin = self.stream.argument() or ""
        end = (self.stream.option() if command.endswith("Environ") else self.stream.argument()) or ""
        if _HIDES_BODY.search(begin):
            begin, end, parameters = "", "", (Parameter("body", name),)
        elif command.endswith("Environ"):
            parameters += (Parameter("body", name),)
            begin = re.sub(r"\\BODY(?![A-Za-z])", f"#{len(parameters)}", begin)
        if Macro(begin, parameters).takes_body:
            self.meanings.define(f"begin:{name}", Macro(begin + end, parameters))
        else:
            # A document that restyles its tables still means tables by them.
            restyles = name in _STRUCTURES
            self.meanings.define(f"begin:{name}", Macro("") if restyles else Macro(begin, parameters))
            self.meanings.define(f"end:{name}", Macro("" if restyles else end))

    def _define(self, name: str, meaning: Meaning, *, is_global: bool = False) -> None:
        if NUMBERING.fullmatch(name):
            body = meaning.body if isinstance(meaning, Macro) else f"\\{meaning}"
            self.stream.push(rf"\numbering{{{name}}}{{{body}}}")
        elif not _is_fixed(name):
            self.meanings.define(name, meaning, is_global=is_global or self.is_global)


def _is_fixed(name: str) -> bool:
    """A document that restyles a section, a citation or latexdiff's marks still means the same by them."""
    return name in SIGNATURES and (name.startswith("DIF") or (len(name) > 2 and SIGNATURES[name].endswith("[{")))
