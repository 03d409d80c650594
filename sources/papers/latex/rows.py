"""This module cuts a tabular environment into the rows that are printed, each with its cells and the rules above it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from hopweave.sources.papers.latex.columns import Column
from hopweave.sources.papers.latex.syntax import Command, Group, Node

FULL_RULES = {"hline", "midrule", "specialrule", "Xhline"}
PARTIAL_RULES = {"cline", "cmidrule", "cdashline", "Xcline"}
_RULES = FULL_RULES | PARTIAL_RULES | {"toprule", "bottomrule", "hdashline", "addlinespace", "hhline"}


@dataclass
class TabularRow:
    cells: list[list[Node]] = field(default_factory=lambda: [[]])
    rules: list[Command] = field(default_factory=list)


@dataclass(frozen=True)
class TabularCell:
    r"""This is a printed cell. A \multicolumn has its own `column`, and a `width` of None if that is no number."""

    nodes: Sequence[Node]
    column: Column
    width: int | None


@dataclass(frozen=True, eq=False, kw_only=True)
class Tabular(Group):
    """This is a tabular environment as it is printed. `rules` has those above each row."""

    columns: Sequence[Column]
    rows: Sequence[Sequence[TabularCell]]
    rules: Sequence[Sequence[Command]]


def split_rows(nodes: Sequence[Node]) -> list[TabularRow]:
    """A long table's head and last foot are given once, without what it repeats on each page."""
    rows = [TabularRow()]
    parts: dict[str, list[TabularRow]] = {}
    for node in nodes:
        if not isinstance(node, Command):
            rows[-1].cells[-1].append(node)
        elif node.source == "&":
            rows[-1].cells.append([])
        elif node.name in ("\\", "tabularnewline", "cr"):
            rows.append(TabularRow())
        elif node.name == "kill":
            rows[-1].cells = [[]]
        elif node.name in _RULES:
            rows[-1].rules.append(node)
        elif node.name in ("endfirsthead", "endhead", "endfoot", "endlastfoot"):
            parts[node.name], rows = rows, [TabularRow()]
        else:
            rows[-1].cells[-1].append(node)
    return [*parts.get("endfirsthead", parts.get("endhead", [])), *rows, *parts.get("endlastfoot", [])]
