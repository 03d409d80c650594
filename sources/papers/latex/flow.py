"""This module cuts a document's body into paragraphs."""

import re
from collections.abc import Iterator, Sequence

from hopweave.papers import Paragraph
from hopweave.sources.papers.latex.inline import REFERENCES, LatexRenderer
from hopweave.sources.papers.latex.meanings import is_standard
from hopweave.sources.papers.latex.outline import DISPLAYS, FLOATS, SECTIONS, TABULARS
from hopweave.sources.papers.latex.syntax import Command, Group, Node, walk
from hopweave.sources.papers.text import DISPLAY

_BREAK = Command("par", [], r"\par")
_RUN_IN_HEADINGS = {"paragraph", "subparagraph"}
_UNOPENED = FLOATS | DISPLAYS | TABULARS | {"$", "math", "thebibliography", "keywords", "keyword", "IEEEkeywords"}


def paragraphs(nodes: Sequence[Node], renderer: LatexRenderer) -> Iterator[Paragraph]:
    section = ""
    current: list[Node] = []
    for node in [*_flatten(nodes), _BREAK]:
        if not isinstance(node, Command) or node.name not in {"par", "item", "chapter", *SECTIONS, *_RUN_IN_HEADINGS}:
            current.append(node)
            continue
        yield Paragraph(text=renderer.text(current), section=section, about=list(_about(current, renderer)))
        current = [node] if node.name == "item" else []
        if node.name in _RUN_IN_HEADINGS:
            current = [renderer.text(node.last.nodes).rstrip(".: ") + ". "]
        elif node.name in {"chapter", *SECTIONS}:
            section = renderer.text(node.last.nodes)


def _flatten(nodes: Sequence[Node]) -> Iterator[Node]:
    """Yields the nodes with the groups around them opened, and a break for each blank line."""
    is_argument = False
    for node in nodes:
        if is_argument and isinstance(node, Group) and node.name == "{" and not _has_structure(node):
            # A command that is not known may hide its arguments, so its hole takes in all of their sentences.
            yield DISPLAY if node.source.rstrip("} \n").endswith(".") else ""
            continue
        is_argument = isinstance(node, Command) and not is_standard(node.name) and "abstract" not in node.name.lower()
        if isinstance(node, str):
            first, *rest = re.split(r"\n\s*\n", node)
            yield first
            for text in rest:
                yield from (_BREAK, text)
        elif isinstance(node, Command) or node.name.rstrip("*") in _UNOPENED:
            yield node
        elif node.name == "{":
            yield from _flatten(node.nodes)
        else:
            yield _heading("Abstract") if node.name == "abstract" else _BREAK
            yield from _flatten(node.nodes)
            yield _BREAK


def _has_structure(group: Group) -> bool:
    return any(node.name in ("abstract", *SECTIONS) for node in walk(group.nodes))


def _heading(title: str) -> Command:
    return Command("section", [Group("{", [title], title)], title)


def _about(nodes: Sequence[Node], renderer: LatexRenderer) -> Iterator[str]:
    for node in walk(nodes, FLOATS | {"footnote"}):
        if isinstance(node, Command) and node.name in REFERENCES:
            targets = (renderer.targets.get(key.strip()) for key in node.last.source.split(","))
            yield from (target.exhibit for target in targets if target and target.exhibit)
