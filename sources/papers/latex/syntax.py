"""This module parses LaTeX with pylatexenc, into a small typed tree."""

import re
import tomllib
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from pylatexenc import latexwalker, macrospec

from hopweave.errors import ItemError
from hopweave.sources.papers.latex.lengths import GLUE


@dataclass(frozen=True, eq=False)
class Command:
    """A command has one of `arguments` for each in its signature, which is None for an omitted optional one."""

    name: str
    arguments: Sequence["Group | None"]
    source: str

    @property
    def last(self) -> "Group":
        return (self.arguments[-1] if self.arguments else None) or Group("{", [], "")

    @property
    def sources(self) -> list[str]:
        """Returns each argument as it is written, with an empty one for each that is missing."""
        written = [argument.source if argument else "" for argument in self.arguments]
        return written + [""] * (len(SIGNATURES.get(self.name, "")) - len(written))

    @property
    def is_starred(self) -> bool:
        return self.source.startswith(f"\\{self.name}*")


@dataclass(frozen=True, eq=False)
class Group:
    """A group is a named environment. Braces are named "{", inline maths "$" and displayed maths "displaymath"."""

    name: str
    nodes: Sequence["Node"]
    source: str
    arguments: Sequence[str] = ()


Node = str | Command | Group

_TABLES = {
    kind: {name: signature for signature, names in table.items() for name in names.split()}
    for kind, table in tomllib.loads((files(__package__) / "commands.toml").read_text(encoding="utf-8")).items()
}
SILENT, DELETED, TRANSPARENT = _TABLES["silent"], _TABLES["deleted"], _TABLES["transparent"]
SIGNATURES = SILENT | DELETED | TRANSPARENT | _TABLES["special"]

_CONTEXT = latexwalker.get_default_latex_context_db()
_CONTEXT.add_context_category(
    "papers",
    macros=[macrospec.MacroSpec(name, signature) for name, signature in SIGNATURES.items()],
    environments=[macrospec.EnvironmentSpec(name, signature) for name, signature in _TABLES["environments"].items()],
    prepend=True,
)
# Settings whose values stand in no braces, which the parser would take for text.
_BARE_VALUES = re.compile(
    rf"\\(?:hskip|m?kern) ?(?P<step>{GLUE}) ?"
    rf"|\\(?:looseness|vskip|tabcolsep|parindent|parskip|itemsep|baselineskip|hsize|linewidth(?==)) ?=? ?{GLUE}"
    r"|(?<=\\cmidrule)(?:\[[^\]]*\])?\s*\([^()]*\)"
)
# What a column puts before and after its cells may open maths or an environment, and close it in another group.
_DECORATION = re.compile(r"[<>]\s?\{(?:[^{}]|\{[^{}]{0,80}\}){1,200}\}")
_MATH_SHIFT = re.compile(r"(?<!\\)\$|\\[()]|\\(?:begin|end)\{math\}")
_BOX = re.compile(r"\\(?:begin\{lrbox\}|lrbox).*(?=\}$)|\\(?:[hv]?phantom|@gobble)\s*(?:\\begingroup\s*)?(?=\}$)")
_EDGE = re.compile(r"\\(?:begin|end)\{\w+\}(?:\[\w\])?(?:\{[^{}]*\})?")


def parse(text: str) -> list[Node]:
    text = _BARE_VALUES.sub(lambda use: rf"\hspace{{{use['step']}}}" if use["step"] else "", text)
    walker = latexwalker.LatexWalker(_DECORATION.sub(_balanced, text), _CONTEXT, tolerant_parsing=True)
    try:
        return _convert_all(walker.get_latex_nodes()[0])
    # Even when it is tolerant, the parser trips over a command whose arguments are cut off.
    except (latexwalker.LatexWalkerError, AttributeError, IndexError, TypeError) as error:
        raise ItemError("broken paper", f"its LaTeX cannot be parsed: {error}") from error


def walk(nodes: Sequence[Node], closed: Container[str] = ()) -> Iterator[Command | Group]:
    """Commands and groups in the order in which they are written. Those named in `closed` are not entered."""
    for node in nodes:
        if isinstance(node, str):
            continue
        yield node
        if node.name not in closed:
            yield from walk(node.nodes if isinstance(node, Group) else list(filter(None, node.arguments)), closed)


def _balanced(decoration: re.Match[str]) -> str:
    text = _BOX.sub(r"\\nullfont", decoration[0])
    if len(_MATH_SHIFT.findall(text)) % 2:
        text = _MATH_SHIFT.sub(r"\\mathshift ", text)
    return _EDGE.sub("", text) if text.count(r"\begin{") != text.count(r"\end{") else text


def _convert_all(nodes: Sequence[Any]) -> list[Node]:
    return [_convert(node) for node in nodes if node is not None]


def _convert(node: Any) -> Node:
    match node:
        case latexwalker.LatexCharsNode():
            return str(node.chars)
        case latexwalker.LatexSpecialsNode():
            return Command(node.specials_chars, [], node.specials_chars)
        case latexwalker.LatexMacroNode():
            arguments = node.nodeargd.argnlist if node.nodeargd else []
            return Command(node.macroname, [each and _as_group(each) for each in arguments], node.latex_verbatim())
        case latexwalker.LatexGroupNode():
            return Group("{", _convert_all(node.nodelist), node.latex_verbatim()[1:-1].strip())
        case latexwalker.LatexMathNode():
            name = "$" if node.displaytype == "inline" else "displaymath"
            return Group(name, _convert_all(node.nodelist), node.latex_verbatim())
        case latexwalker.LatexEnvironmentNode():
            given = [_as_group(each).source for each in (node.nodeargd.argnlist if node.nodeargd else []) if each]
            return Group(node.environmentname, _convert_all(node.nodelist), node.latex_verbatim(), given)
    return ""


def _as_group(node: Any) -> Group:
    converted = _convert(node)
    return converted if isinstance(converted, Group) else Group("{", [converted], node.latex_verbatim())
