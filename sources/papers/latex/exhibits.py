"""This module makes drafts of a document's floats."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NoReturn

from hopweave.errors import ItemError
from hopweave.sources.base import Files
from hopweave.sources.papers import pictures
from hopweave.sources.papers.base import ExhibitDraft, TableLayout
from hopweave.sources.papers.files import read_whole
from hopweave.sources.papers.latex.inline import LatexRenderer
from hopweave.sources.papers.latex.outline import TABULARS, Float
from hopweave.sources.papers.latex.rows import Tabular
from hopweave.sources.papers.latex.scanning import argument_of
from hopweave.sources.papers.latex.source import locate
from hopweave.sources.papers.latex.syntax import Command, Group, walk
from hopweave.sources.papers.latex.tabular import read_tabular
from hopweave.sources.papers.text import marked


def picture_folders(text: str, main: str) -> list[str]:
    extra = re.findall(r"\{([^{}]*)\}", argument_of("graphicspath", text) or "")
    return [posixpath.join(posixpath.dirname(main), folder) for folder in ["", *extra]]


def draft_of(float: Float, renderer: LatexRenderer, folders: Sequence[str], files: Files) -> ExhibitDraft:
    inside = list(walk(float.parts, TABULARS))
    tabulars = [node for node in inside if isinstance(node, Tabular)]
    paths = [
        node.last.source for node in walk(float.parts) if isinstance(node, Command) and node.name == "includegraphics"
    ]
    is_table = float.kind == "Table" or bool(tabulars and not paths)
    draft = ExhibitDraft(
        id=float.id,
        is_table=is_table,
        label=float.label,
        caption=renderer.text(float.caption.nodes) if float.caption else "",
        notes=[
            note
            for node in inside
            if isinstance(node, Group) and node.name == "tablenotes"
            for note in _notes(node, renderer)
        ],
        layout=partial(_layout, tabulars, renderer) if is_table and tabulars else None,
        continues=float.continues,
        # The pictures in a tabular's cells are not a picture of the table.
        panels=None if is_table and tabulars else partial(_panels, paths, folders, files),
    )
    if float.is_undecided:
        return replace(draft, layout=None, panels=partial(_undecided, is_table))
    return replace(draft, panels=_unread) if is_table and not tabulars and not paths else draft


def _unread() -> NoReturn:
    raise ItemError("uncertain table", "it is set with a package that is not read, or its input file is missing")


def _undecided(is_table: bool) -> NoReturn:
    reason = "uncertain table" if is_table else "uncertain figure"
    raise ItemError(reason, "all or part of it is under a conditional whose outcome the paper's files do not state")


def _layout(tabulars: Sequence[Tabular], renderer: LatexRenderer) -> TableLayout:
    if len(tabulars) > 1:
        raise ItemError("uncertain table", f"it is made of {len(tabulars)} separate grids")
    return read_tabular(tabulars[0], renderer)


def _notes(group: Group, renderer: LatexRenderer) -> list[str]:
    notes = [""]
    for node in group.nodes:
        if isinstance(node, Command) and node.name == "item":
            notes.append(marked(renderer.text(node.last.nodes)))
        else:
            notes[-1] += renderer.text([node])
    return notes


def _panels(paths: Sequence[str], folders: Sequence[str], files: Files) -> list[bytes]:
    return [read_whole(files[name]) for name in _located(paths, folders, files)]


def _located(paths: Sequence[str], folders: Sequence[str], files: Files) -> Iterator[str]:
    if len(paths) > pictures.MAX_PANELS:
        raise pictures.too_many_panels()
    for path in paths:
        # PostScript cannot be drawn, but a copy in another format often lies beside it.
        name = locate(
            re.sub(r"[{}]|\.e?ps$", "", path), folders, ("", *pictures.SUFFIXES, "-eps-converted-to.pdf"), files
        )
        if name is None:
            raise ItemError("missing picture", f"{path} is not among the paper's PNG, JPEG, TIFF and PDF files")
        yield name
