"""This module reads a tabular's column specification, and what it adds to each cell."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from hopweave.sources.papers.latex import siunitx
from hopweave.sources.papers.latex.scanning import argument, option
from hopweave.sources.papers.latex.syntax import Group, Node, parse

ColumnTypes = Mapping[str, tuple[int, str]]
"""The number of arguments and the body of each of a document's own types."""

_MAX_STEPS = 2_000
_MAX_LENGTH = 20_000
_ARGUMENTS = {"p": 1, "m": 1, "b": 1, "w": 2, "W": 2, "D": 3}


@dataclass(frozen=True)
class Column:
    """A column puts `before` and `after` around each cell's content, and `separator` before the next column."""

    kind: str = "l"
    arguments: Sequence[str] = ()
    option: str = ""
    before: str = ""
    after: str = ""
    separator: str | None = None

    @cached_property
    def decorations(self) -> tuple[list[Node], list[Node]]:
        return parse(self.before), parse(self.after)

    def content(self, nodes: Sequence[Node], options: siunitx.Options) -> list[Node]:
        """Returns a cell's own content as this kind of column sets it."""
        if self.kind == "S":
            return siunitx.printed(nodes, {**options, **siunitx.options_in(self.option)})
        if self.kind == "D":
            return [Group("$", _with_marker(nodes, self.arguments[0], parse(self.arguments[1])), "")]
        return [Group("$", nodes, "")] if r"\mathshift" in self.before else list(nodes)


def read_columns(specification: str, types: ColumnTypes) -> list[Column]:
    columns: list[Column] = []
    rest, before = specification, ""
    for _ in range(_MAX_STEPS):
        kind, position = argument(rest, 0)
        if kind is None or len(rest) > _MAX_LENGTH:
            break
        count = (
            types[kind][0] if kind in types else {"*": 2}.get(kind, _ARGUMENTS.get(kind, kind in ("@", "!", ">", "<")))
        )
        settings, position = option(rest, position)
        is_braced, values = rest.lstrip().startswith("{"), []
        for _ in range(count):
            value, position = argument(rest, position)
            values.append(value or "")
        rest = rest[position:]
        if is_braced:  # It is an argument of a type that a package defines.
            continue
        if kind in types:
            rest = _filled(types[kind][1], values) + (f"[{settings}]" if settings else "") + rest
        elif kind == "*":
            rest = values[1] * int(values[0]) + rest if re.fullmatch(r"\s*\d{1,3}\s*", values[0]) else rest
        elif kind == ">":
            before = values[0] + " " * bool(re.search(r"\\[A-Za-z]+$", values[0])) + before
        elif kind == "<" and columns:
            columns[-1] = replace(columns[-1], after=columns[-1].after + values[0])
        elif kind in ("@", "!", "|") and columns:
            gap = {"|": r"\quad ", "!": rf"\,{''.join(values)}\,"}.get(kind, "".join(values))
            columns[-1] = replace(columns[-1], separator=(columns[-1].separator or "") + gap)
        elif kind.isalpha() or kind in (".", ","):
            columns.append(Column(kind, values, settings or "", before))
            before = ""
    return columns


def _filled(body: str, values: Sequence[str]) -> str:
    for number, value in enumerate(values, 1):
        body = body.replace(f"#{number}", value)[: _MAX_LENGTH + 1]
    return body


def _with_marker(nodes: Sequence[Node], typed: str, shown: Sequence[Node]) -> list[Node]:
    """The dcolumn package prints another sign for the one that the column is aligned on."""
    for index, node in enumerate(nodes):
        if isinstance(node, str) and typed and typed in node:
            left, _, right = node.partition(typed)
            return [*nodes[:index], left, *shown, right, *nodes[index + 1 :]]
    return list(nodes)
