"""This module renders parsed LaTeX as a reader sees it. What has no plain form leaves a hole."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from hopweave.sources.papers import maths
from hopweave.sources.papers.latex import overprint, symbols
from hopweave.sources.papers.latex.citing import CITATIONS, Citations
from hopweave.sources.papers.latex.outline import DISPLAYS, FLOATS, TABULARS, Target
from hopweave.sources.papers.latex.syntax import DELETED, SILENT, TRANSPARENT, Command, Node, parse
from hopweave.sources.papers.text import DISPLAY, LOST, SEAM, lowered, marked, name, raised

REFERENCES = {"ref", "autoref", "cref", "Cref", "eqref"}
_MATH_ACCENTS = {"hat": "^", "tilde": "~", "bar": "¯", "overline": "¯", "vec": "→", "dot": "˙"}
_TEXT_IN_MATH = ("text", "mbox", "hbox")


@dataclass(frozen=True)
class LatexRenderer:
    targets: Mapping[str, Target] = field(default_factory=dict)
    citations: Citations = field(default_factory=Citations)

    def text(self, nodes: Sequence[Node]) -> str:
        return overprint.join((node, self._node(node, in_math=False)) for node in nodes)

    def _math(self, nodes: Sequence[Node]) -> str:
        atoms: list[Node] = []
        for node in nodes:
            atoms += "".join(node.split()) if isinstance(node, str) else [node]
        pieces: list[tuple[Node, str]] = []
        rest = iter(atoms)
        for atom in rest:
            if atom in ("^", "_"):
                script = self._node(next(rest, LOST), in_math=True).strip()
                pieces.append((atom, lowered(script) if atom == "_" else "°" if script == "∘" else raised(script)))
            else:
                pieces.append((atom, maths.spaced(self._node(atom, in_math=True))))
        text = overprint.join(pieces)
        return re.sub(r" (?=\()(?<=[a-z] )", "", text).strip(" ") or " " * bool(text)

    def _node(self, node: Node, *, in_math: bool) -> str:
        if isinstance(node, str):
            return node.replace("'", "\u2032") if in_math else node.replace("`", "\u2018")
        if isinstance(node, Command):
            return self._command(node, in_math=in_math)
        if node.name in ("$", "math") or (node.name == "{" and in_math):
            return self._math(node.nodes)
        if node.name in FLOATS or node.name == "thebibliography":
            return " "
        if node.name.rstrip("*") in DISPLAYS:
            return DISPLAY
        if node.name in TABULARS and any(isinstance(part, Command) and part.source == "&" for part in node.nodes):
            return DISPLAY
        return LOST if in_math else self.text(node.nodes)

    def _command(self, command: Command, *, in_math: bool) -> str:
        def shown(index: int) -> str:
            group = command.arguments[index] if len(command.arguments) >= -index else LOST
            return self._node(group or "", in_math=in_math and not command.name.startswith(_TEXT_IN_MATH))

        match command.name:
            case "tiny" | "scriptsize" | "footnotesize" | "small":
                return SEAM  # As in 12.3{\tiny 0.4}, a mean and its spread.
            case known if known in SILENT or known in DELETED:
                return ""
            case known if known in TRANSPARENT:
                return shown(-1)
            case known if known in CITATIONS:
                notes = [self.text(note.nodes) for note in command.arguments[1:-1] if note]
                return self.citations.render(known, command.last.source, notes)
            case known if known in REFERENCES:
                return self._reference(command)
            case known if known in symbols.ACCENTS and command.arguments:
                return symbols.accent(command.source)
            case known if known.removeprefix("wide") in _MATH_ACCENTS:
                return maths.accented(shown(-1), _MATH_ACCENTS[known.removeprefix("wide")])
            case "ensuremath":
                return self._math(command.last.nodes)
            case "textsuperscript":
                return raised(shown(-1))
            case "textsubscript":
                return lowered(shown(-1))
            case "tnote":
                return marked(shown(-1))
            case "item" if command.last.nodes:
                return f" {shown(-1)} "
            case "enquote":
                return f"“{shown(-1)}”"
            case "texorpdfstring":
                return shown(-2)
            case "TextOrMath":
                return shown(-1 if in_math else -2)
            case "mathbb":
                return symbols.blackboard(shown(-1))
            case "sqrt":
                return LOST if shown(-2) else maths.root(shown(-1))
            case "frac" | "dfrac" | "tfrac" | "nicefrac" | "sfrac":
                return maths.fraction(shown(-2), shown(-1))
            case "hspace":
                return overprint.space(command.last.source)
            case "rule":
                return overprint.rule(*command.sources)
            case "num" | "tablenum":
                return shown(-1)
            case "numrange":
                return f"{shown(-2)} to {shown(-1)}"
            case "si" | "unit":
                return symbols.unit(command.last.source)
            case "SI" | "qty" | "SIlist":
                return f"{shown(-2).replace(';', ', ')} {symbols.unit(command.last.source)}"
            case "SIrange" | "qtyrange":
                return f"{shown(-3)} to {shown(-2)} {symbols.unit(command.last.source)}"
        return symbols.symbol(command.name)

    def _reference(self, command: Command) -> str:
        shown = []
        for key in command.last.source.split(","):
            if (target := self.targets.get(key.strip())) is None or target.number is None:
                return LOST
            number = f"({target.number})" if command.name == "eqref" else target.number
            shown.append(number if command.name in ("ref", "eqref") else f"{target.kind} {number}")
        return " and ".join(shown)


def plain_text(source: str) -> str:
    """Renders a scrap of LaTeX that refers to nothing, such as an author's name."""
    return name(LatexRenderer().text(parse(source)) if re.search(r"[\\$~`]|--", source) else re.sub("[{}]", "", source))
