"""This module numbers sections, equations, tables and figures as LaTeX would, and learns what each label means."""

import string
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from hopweave.sources.papers.latex.counters import Counters
from hopweave.sources.papers.latex.dialects import DIALECTS
from hopweave.sources.papers.latex.syntax import Command, Group, Node, walk

SECTIONS = ("section", "subsection", "subsubsection")
_LONG_TABLES = {"longtable", "longtable*", "xltabular"}
TABULARS = {"tabular", "tabular*", "tabularx", "tabulary", *_LONG_TABLES, *DIALECTS}
FLOATS = {"table", "table*", "figure", "figure*", "wrapfigure", "wraptable", "sidewaystable", "sidewaysfigure"}
FLOATS |= {"sidewaystable*", "sidewaysfigure*", "algorithm", *_LONG_TABLES}
_EQUATIONS = {"equation", "multline"}
_ALIGNMENTS = {"align", "gather", "eqnarray", "flalign", "alignat"}
DISPLAYS = _EQUATIONS | _ALIGNMENTS | {"displaymath", "tikzpicture", "picture", "algorithmic", "tabbing"}
_PANELS = {"subfigure", "subtable", "subfloat"}
_CAPTIONS = {"caption", "captionof"}


@dataclass(frozen=True)
class Target:
    """A target is what a label stands for. A doubtful `number` is None, and `exhibit` is a table's or figure's id."""

    kind: str
    number: str | None
    exhibit: str | None = None


@dataclass(frozen=True)
class Float:
    """A float is a caption with the table or figure that it belongs to."""

    id: str
    kind: str
    number: str | None
    caption: Group | None
    parts: Sequence[Command | Group]
    label: str | None = None
    continues: bool = False
    """Whether it takes the number of the one before it."""
    is_undecided: bool = False
    """Whether a part of it is under a conditional whose outcome is not known."""


class Outline:
    def __init__(self, nodes: Sequence[Node]) -> None:
        self.targets: dict[str, Target] = {}
        self.floats: list[Float] = []
        self._counters = Counters()
        self._ids: Counter[str] = Counter()
        section = None
        for node in walk(nodes, FLOATS | DISPLAYS | TABULARS):
            if isinstance(node, Group):
                self._enter(node)
            elif node.name in ("chapter", *SECTIONS) and not node.is_starred:
                section = Target("Chapter" if node.name == "chapter" else "Section", self._counters.step(node.name))
            # A label such as thm:main belongs to something that is not counted here.
            elif node.name == "label" and section and not node.last.source.startswith(("thm", "lem", "def", "prop")):
                self.targets[node.last.source] = section
            else:
                self._counters.obey(node)

    def _enter(self, group: Group) -> None:
        if group.name in _EQUATIONS | _ALIGNMENTS:
            self._number_equations(group)
        elif group.name == "appendices":
            self._counters.start_appendix()
        elif group.name in FLOATS | TABULARS:
            formats = dict(self._counters.formats)
            commands = [node for node in walk(group.nodes, _CAPTIONS) if isinstance(node, Command)]
            for command in commands:
                self._counters.obey(command)
            if group.name in FLOATS - TABULARS:
                self._take_own_number(group)
            for index, parts in enumerate(_by_caption(group)):
                names = {command.name for command in commands} - ({"ContinuedFloat"} if index else set())
                self._add_float(group.name, parts, names)
            self._counters.formats = formats

    def _take_own_number(self, group: Group) -> None:
        """Outside the cells, \\tablenum is AASTeX's, and gives a table a number that is not counted."""
        for node in group.nodes:
            if isinstance(node, Command) and node.name == "tablenum":
                self._counters.set_aside("table", node.last.source)

    def _number_equations(self, group: Group) -> None:
        lines: list[list[Command]] = [[]]
        for command in (node for node in group.nodes if isinstance(node, Command)):
            if command.name == "\\" and group.name in _ALIGNMENTS:
                lines.append([])
            lines[-1].append(command)
        for line in lines:
            if not any(command.name in ("nonumber", "notag") for command in line):
                self._label(line, Target("Equation", self._counters.step("equation")))

    def _add_float(self, environment: str, parts: list[Command | Group], commands: set[str]) -> None:
        caption = next((part for part in parts if isinstance(part, Command) and part.name in _CAPTIONS), None)
        if caption and caption.name == "captionof" and caption.arguments and caption.arguments[0]:
            environment = caption.arguments[0].source
        kind = "Figure" if "figure" in environment else "Algorithm" if environment == "algorithm" else "Table"
        counter, is_numbered = kind.lower(), caption is not None and not caption.is_starred
        # A long table takes a number even if it shows none.
        if "ContinuedFloat" not in commands and (is_numbered or environment in ("longtable", "xltabular")):
            self._counters.step(counter)
        number = self._counters.number(counter) if is_numbered else None
        id = self._new_id(counter, number)
        if is_numbered:
            self._label(parts, Target(kind, number, id))
            panels = (part for part in parts if part.name in _PANELS)
            for letter, panel in zip(string.ascii_lowercase, panels, strict=False):
                self._label([panel], Target(kind, number and number + letter, id))
        if kind != "Algorithm":
            label = number and f"{self._counters.name(counter)} {number}"
            continues, is_undecided = "ContinuedFloat" in commands, "undecided" in commands
            text = caption.last if caption else None
            self.floats.append(Float(id, kind, number, text, parts, label, continues, is_undecided))

    def _new_id(self, counter: str, number: str | None) -> str:
        """A supplement may count from 1 again."""
        name = f"{counter}-{number}" if number else "unnumbered"
        self._ids[name] += 1
        if not number:
            return f"{counter}-unnumbered-{self._ids[name]}"
        return name if self._ids[name] == 1 else f"{name}~{self._ids[name]}"

    def _label(self, nodes: Sequence[Node], target: Target) -> None:
        for node in walk(nodes):
            if isinstance(node, Command) and node.name == "label":
                self.targets[node.last.source] = target


def _by_caption(group: Group) -> Iterator[list[Command | Group]]:
    """A float may hold several exhibits side by side. If the first has its caption above it, so have the others."""
    wanted = TABULARS | _PANELS | _CAPTIONS | {"includegraphics", "tikzpicture", "tablenotes", "label"}
    parts = [node for node in walk([group], wanted) if node.name in wanted]
    if group.name in _LONG_TABLES:
        parts += [node for node in walk(group.nodes) if node.name == "caption"][:1]
    remaining = sum(part.name in _CAPTIONS for part in parts)
    captions_lead = bool(parts) and parts[0].name in _CAPTIONS
    current: list[Command | Group] = []
    for part in parts:
        starts_next = part.name in _CAPTIONS if captions_lead else part.name not in ("label", "tablenotes")
        if remaining and starts_next and any(earlier.name in _CAPTIONS for earlier in current):
            yield current
            current = []
        remaining -= part.name in _CAPTIONS
        current.append(part)
    yield current
