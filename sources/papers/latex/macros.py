"""This module expands the macros that a document defines and follows its conditionals, within limits."""

import re
import tomllib
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

from hopweave.errors import ItemError
from hopweave.sources.papers.latex.conditions import Conditions
from hopweave.sources.papers.latex.definitions import Definer
from hopweave.sources.papers.latex.meanings import UNDECIDED, Macro, Meanings
from hopweave.sources.papers.latex.source import FILE_END, FILE_START
from hopweave.sources.papers.latex.stream import COMMAND, CharacterBudget, Stream, name_of
from hopweave.sources.papers.latex.undecided import by_mode, stand_in
from hopweave.sources.papers.text import LOST

MAX_EXPANSIONS = 100_000
_MAX_DEPTH = 32
_EVENT = re.compile(rf"{COMMAND}|[{{}}{FILE_START}{FILE_END}]", re.DOTALL)
_XSPACE = re.compile(r"\\xspace(?![A-Za-z])[ \t]*(?P<closing>(?=[.,;:!?'/)~-]|\\footnote))?")
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z@]+")
_GROUP = re.compile(r"\s*\{")
_END = r"\end{document}"


def expand(text: str) -> str:
    """Returns the text without its definitions and untaken branches. What cannot be known leaves a hole."""
    work = _Work()
    expanded = _Expander(Stream(text, work.budget), Meanings(_packages()), work).run()
    return _XSPACE.sub(lambda use: "{}" if use["closing"] is not None else "{} ", expanded)


@cache
def _packages() -> Meanings:
    meanings, work = Meanings(), _Work()
    for source in tomllib.loads((files(__package__) / "packages.toml").read_text(encoding="utf-8")).values():
        _Expander(Stream(source, work.budget), meanings, work).run()
    return meanings


@dataclass
class _Work:
    """This holds what all the expanders of one document share."""

    budget: CharacterBudget = field(default_factory=CharacterBudget)
    expansions: int = 0
    has_begun: bool = False


class _Expander:
    def __init__(self, stream: Stream, meanings: Meanings, work: _Work) -> None:
        self._stream, self._meanings, self._work = stream, meanings, work
        self._conditions = Conditions(stream, meanings, self._expand_apart)
        self._pieces: list[str] = []
        self._is_global = False
        self._subfiles = [False]
        """For each open file, whether it is a document of its own."""

    def run(self) -> str:
        while True:
            passed, event = self._stream.search(_EVENT)
            self._write(passed)
            if event is None:
                return "".join(self._pieces)
            if name := name_of(event):
                self._command(name)
            elif event[0] == FILE_START:
                self._subfiles.append(False)
            elif event[0] == FILE_END:
                self._subfiles = self._subfiles[:-1] or [False]
            else:
                self._group(event[0], opens=event[0] == "{")

    def _expand_apart(self, text: str, meanings: Meanings | None = None) -> str:
        stream = Stream(text, self._work.budget, self._stream.depth + 1)
        return _Expander(stream, meanings or Meanings(self._meanings), self._work).run()

    def _write(self, text: str) -> None:
        # The space keeps a command from running into the letters that follow.
        if text[:1].isalpha() and self._pieces and _ENDS_IN_COMMAND.fullmatch(self._pieces[-1]):
            self._pieces.append(" ")
        self._pieces += [text] if text else []

    def _command(self, name: str) -> None:
        stem, at, rest = name.partition("@")
        if at and self._meanings[name] == name and isinstance(self._meanings[stem], Macro):
            self._stream.push(at + rest)  # As in \metric@10.
            name = stem
        meaning = self._meanings[name]
        if isinstance(meaning, Macro):
            if name[-1].isalpha():
                self._stream.skip_space()
            self._call(meaning)
        elif meaning in ("global", "long", "protected", "outer", "expandafter"):
            self._is_global |= meaning == "global"
            self._stream.skip_space()
        elif Definer(self._stream, self._meanings, self._expand_apart, self._is_global).read(meaning):
            self._is_global = False
        elif not self._conditional(meaning):
            self._is_global = False
            self._structure(meaning)

    def _call(self, macro: Macro) -> None:
        self._work.expansions += 1
        if self._work.expansions > MAX_EXPANSIONS:
            raise ItemError("paper too large", "its macros expand past the limit")
        if self._stream.depth < _MAX_DEPTH:
            macro.call(self._stream)
        else:
            self._write(LOST)

    def _structure(self, name: str) -> None:
        if name in ("begin", "end"):
            self._environment(name, (self._stream.argument() or "").strip())
        elif name in ("begingroup", "endgroup"):
            self._group(f"\\{name}", opens=name == "begingroup")
        elif name == "endinput":
            line = self._stream.take(rf"[^\n{FILE_END}]*")
            self._leave_file(line[0] if line else "")
        elif name == "documentclass" and self._work.has_begun:
            is_input = len(self._subfiles) > 1
            self._subfiles[-1] = is_input and self._stream.until(r"\\begin\s*\{document\}") is not None
            self._write("" if self._subfiles[-1] else LOST)
        elif name == "documentclass":
            options = self._stream.option() or ""
            for option in options.split(","):
                self._meanings.define(f"ifCLASSOPTION{option.strip()}", "iftrue")
            self._write(rf"\documentclass[{options}]")
        elif name == "setbox" and self._stream.take(r"[^{}]{1,40}?\\[hv](?:box|top)(?: to [^{}]{1,20})?\s*"):
            # What is put in a box is not printed there.
            self._stream.push(r"\begingroup\nullfont " if self._stream.take(r"\\bgroup") else r"\@gobble")
        else:
            self._write(f"\\{name}" if re.fullmatch(r"[A-Za-z@]+|.", name, re.DOTALL) else LOST)

    def _group(self, text: str, *, opens: bool) -> None:
        self._write(text)
        (self._meanings.begin_group if opens else self._meanings.end_group)()

    def _environment(self, edge: str, name: str) -> None:
        macro = self._meanings[f"{edge}:{name}"]
        if isinstance(macro, Macro) and macro.takes_body:
            self._call(macro)
        elif (edge, name) == ("end", "document") and self._subfiles[-1]:
            self._leave_file("")
        elif (edge, name) == ("end", "document"):
            self._write(_END)
            self._stream.close()
        elif edge == "begin":
            self._work.has_begun |= name == "document"
            self._group(rf"\begin{{{name}}}", opens=True)
            if isinstance(macro, Macro):
                self._call(macro)
        else:
            self._write(self._expand_apart(macro.body) if isinstance(macro, Macro) else "")
            self._group(rf"\end{{{name}}}", opens=False)

    def _leave_file(self, rest: str) -> None:
        if self._stream.until(FILE_END, FILE_START) is None:
            self._stream.close()
        self._stream.push(rest + FILE_END)

    def _conditional(self, name: str) -> bool:
        """Follows a conditional or a part of one, or says that the command is neither."""
        conditions, is_negated = self._conditions, name == "unless"
        if is_negated:
            self._stream.skip_space()
            name = str(self._meanings[name_of(token)]) if (token := self._stream.token()) else ""
        if name in ("else", "or", "fi"):
            self._stream.skip_space()
            while name not in ("fi", ""):
                name = conditions.branch()[1]
        elif conditions.opens(name):
            self._stream.skip_space()
            outcome = conditions.number() if name == "ifcase" else conditions.decide(name)
            if outcome is None:
                self._follow_all(name, is_negated=is_negated)
            else:
                self._skip_branches(int(outcome if name == "ifcase" else outcome == is_negated))
        elif name == "ifthenelse":
            test, yes, no = (self._stream.argument() or "" for _ in range(3))
            outcome = conditions.holds(test)
            space = " " * self._stream.skip_space()
            self._stream.push(space)
            self._stream.push(rf"\{UNDECIDED} {yes}\else {no}\fi" if outcome is None else yes if outcome else no)
        elif name.startswith("if") and name != "iff":
            groups = ["", ""]
            while self._stream.peek(_GROUP):
                groups.append(self._stream.argument() or "")
            self._stream.push(rf"\{UNDECIDED} {groups[-2]}\else {groups[-1]}\fi")
        else:
            return False
        return True

    def _skip_branches(self, count: int) -> None:
        while count and self._conditions.branch()[1] == "or":
            count -= 1

    def _follow_all(self, name: str, *, is_negated: bool) -> None:
        start, texts, ends = self._stream.bookmark(), [], ["or"]
        while ends[-1] in ("or", "else"):
            text, end = self._conditions.branch()
            texts.append(text)
            ends.append(end)
        if not ends[-1]:
            self._stream.rewind(start)
            self._write(LOST)
            return
        texts += [""] * ("else" not in ends)
        branches = [Meanings(self._meanings) for _ in texts]
        expanded = [self._expand_apart(text, branch) for text, branch in zip(texts, branches, strict=True)]
        self._meanings.merge(branches)
        choice = by_mode(expanded[::-1] if is_negated else expanded) if name == "ifmmode" else None
        self._write(choice or stand_in([text.removesuffix(_END) for text in expanded]))
        # What follows a branch that may end the file is in doubt too.
        if any(text.endswith(_END) for text in expanded):
            self._stream.push(_END)
        elif any(r"\endinput" in text for text in texts):
            self._leave_file("")
