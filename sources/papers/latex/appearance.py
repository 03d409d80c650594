"""This module keeps what a parsed document prints: no deleted or white text, and each cell as its column sets it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from hopweave.sources.papers.latex import siunitx
from hopweave.sources.papers.latex.columns import Column, read_columns
from hopweave.sources.papers.latex.dialects import columns_of
from hopweave.sources.papers.latex.inline import LatexRenderer
from hopweave.sources.papers.latex.lengths import points
from hopweave.sources.papers.latex.outline import FLOATS, SECTIONS, TABULARS
from hopweave.sources.papers.latex.palette import BLACK, Colour, Palette
from hopweave.sources.papers.latex.rows import Tabular, TabularCell, TabularRow, split_rows
from hopweave.sources.papers.latex.style import Style
from hopweave.sources.papers.latex.syntax import DELETED, SILENT, TRANSPARENT, Command, Group, Node, walk
from hopweave.sources.papers.text import LOST, SEAM, plain

_PAINTED_BOXES = {"tcolorbox", "mdframed", "shaded", "snugshade", "tikzpicture"}
_STRUCTURE = {"par", "item", "chapter", *SECTIONS}
_NEXT_CELL, _NEXT_ROW = Command("&", [], "&"), Command("\\", [], "\\\\")


class Printer:
    """A printer keeps what a document prints, and learns its colours, column types and saved boxes as it goes."""

    def __init__(self) -> None:
        self._palette = Palette()
        self._column_types: dict[str, tuple[int, str]] = {}
        self._boxes: dict[str, list[Node]] = {}

    def printed(self, nodes: Sequence[Node], style: Style | None = None) -> list[Node]:
        styles = [style or Style()]
        shown: list[Node] = []
        for node in nodes:
            if isinstance(node, str):
                shown.append(_gap(node, styles[-1]) if styles[-1].is_unseen else node)
            elif isinstance(node, Group):
                shown += self._group(node, styles[-1])
            elif node.name == "begingroup":
                styles.append(styles[-1])
            elif node.name == "endgroup":
                styles = styles[:-1] or styles
            else:
                self._learn(node, styles[-1])
                styles[-1] = styles[-1].after(node, self._palette)
                shown += self._command(node, styles[-1])
        return shown

    def _learn(self, command: Command, style: Style) -> None:
        values, colours = command.sources, self._palette.names
        if command.name == "definecolor" or (command.name == "providecolor" and values[1] not in colours):
            colours[values[1]] = self._palette.colour(values[2], values[3])
        elif command.name == "colorlet":
            colours[values[1]] = self._palette.colour("", values[3])
        elif command.name == "newcolumntype":
            self._column_types[values[0]] = min(9, int(points(values[1]) or 0)), values[2]
        elif command.name in ("sbox", "savebox"):
            self._boxes[values[0]] = self.printed(command.last.nodes, style)

    def _command(self, command: Command, style: Style) -> list[Node]:
        name = command.name
        if name in DELETED or style.is_boxed:
            return [SEAM] if name in ("phantom", "hphantom") else []
        if name == "usebox":
            return self._boxes.pop(command.last.source, [LOST])
        if style.is_unseen and not (name in TRANSPARENT or name in SILENT or name in _STRUCTURE):
            return [_gap(command.source, style)]
        arguments = list(command.arguments)
        for index, group in enumerate(arguments):
            if group and 0 < index <= siunitx.COMMANDS.get(name, 0):
                options = {**style.numbers, **siunitx.options_in(command.sources[0])}
                group = replace(group, nodes=siunitx.printed(group.nodes, options))
            if group:
                inner = style.inside(command, self._palette) if index == len(arguments) - 1 else style
                arguments[index] = replace(group, nodes=self.printed(group.nodes, inner))
        return [replace(command, arguments=arguments)]

    def _group(self, group: Group, style: Style) -> list[Node]:
        if style.is_boxed:
            return []
        if group.name in FLOATS - TABULARS:  # A float starts afresh.
            style = replace(style, ink=BLACK, is_tiny=False)
        if group.name in TABULARS:
            return [self._tabular(group, style)]
        nodes = self.printed(group.nodes, replace(style, paper=None) if group.name in _PAINTED_BOXES else style)
        if group.name == "lrbox":
            self._boxes["".join(group.arguments)] = nodes
            return []
        return [replace(group, nodes=nodes)]

    def _tabular(self, group: Group, style: Style) -> Tabular:
        columns = columns_of(group, self._column_types)
        rows, printed = split_rows(group.nodes), []
        nodes: list[Node] = []
        for number, row in enumerate(rows, 1):
            first, odd, even = style.stripes
            stripe = (odd if number % 2 else even) if number >= first else None
            printed.append(self._row(row, columns, replace(style, paper=stripe or style.paper)))
            nodes += [node for slot in printed[-1] for node in (_NEXT_CELL, *slot.nodes)][1:]
            nodes.append(_NEXT_ROW)
        rules = [row.rules for row in rows]
        return Tabular(group.name, nodes, group.source, group.arguments, columns=columns, rows=printed, rules=rules)

    def _row(self, row: TabularRow, columns: Sequence[Column], style: Style) -> list[TabularCell]:
        slots, place, fill = [], 0, self._fill(row.cells[0], "rowcolor")
        for cell in row.cells:
            column, width = columns[place] if place < len(columns) else Column(), 1.0
            if spanning := _find(cell, "multicolumn"):
                column = [*read_columns(spanning.sources[1], self._column_types), Column()][0]
                width = points(spanning.sources[0]) or 0
                cell = [part for node in cell for part in (spanning.last.nodes if node is spanning else [node])]
            before = column.decorations[0]
            paper = self._fill(cell, "cellcolor") or fill or self._fill(before, "columncolor") or style.paper
            slots.append(
                TabularCell(self._cell(cell, column, replace(style, paper=paper)), column, abs(round(width)) or None)
            )
            place += slots[-1].width or 1
        return slots

    def _cell(self, nodes: Sequence[Node], column: Column, style: Style) -> list[Node]:
        before, after = column.decorations
        if (collected := _find(before, "collected")) and not _text(self.printed(collected.last.nodes, style)):
            return []
        content = column.content(_trimmed(nodes), style.numbers)
        return self.printed([*_known(before), *content, *_known(after)] if _text(nodes) else content, style)

    def _fill(self, nodes: Sequence[Node], name: str) -> Colour | None:
        return self._palette.colour(*command.sources[:2]) if (command := _find(nodes, name)) else None


def _find(nodes: Sequence[Node], name: str) -> Command | None:
    return next((node for node in walk(nodes, TABULARS) if isinstance(node, Command) and node.name == name), None)


def _text(nodes: Sequence[Node]) -> str:
    return plain(LatexRenderer().text(nodes))


def _known(decoration: Sequence[Node]) -> Sequence[Node]:
    """Keeps a column's known commands. Most choose a font, so an unknown one is taken to print nothing."""
    unknown = next((index for index, node in enumerate(decoration) if LOST in _text([node])), len(decoration))
    settings = (node for node in decoration[unknown:] if isinstance(node, Command) and node.name in SILENT)
    return [*decoration[:unknown], *settings]


def _trimmed(nodes: Sequence[Node]) -> list[Node]:
    """TeX drops the spaces at both ends of a cell."""
    trimmed = list(nodes)
    for end, strip in ((0, str.lstrip), (-1, str.rstrip)):
        if trimmed and isinstance(text := trimmed[end], str):
            trimmed[end] = strip(text)
    return trimmed


def _gap(text: str, style: Style) -> str:
    """Returns what is left of invisible text. In a coloured box it may be visible, so there it leaves a hole."""
    if style.paper is None and not replace(style, paper="other").is_unseen:
        return LOST if text.strip() else text
    return "\n\n" if re.search(r"\n[ \t]*\n", text) else " " if re.search(r"\s", text) else SEAM
