"""This module reads SPIQA: a JSON object from arXiv id to captions, with pictures and perhaps files of paragraphs."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import PurePosixPath

import msgspec

from hopweave.errors import ItemError
from hopweave.papers import Paragraph
from hopweave.sources.base import Files, Reader, Skipped
from hopweave.sources.json_text import cause_of
from hopweave.sources.papers.base import ExhibitDraft, Manuscript
from hopweave.sources.papers.files import (
    MAX_MARKUP_BYTES,
    read_text,
    read_whole,
    start_of,
    stem_of,
    suffix_of,
)
from hopweave.sources.papers.identity import find_arxiv_id, id_from_name
from hopweave.sources.papers.text import DISPLAY, LOST
from hopweave.sources.sheets import unfenced

MAX_JSON_BYTES = 2**30
_PICTURE = re.compile(r"-(Figure|Table)((?:[A-Z]\.?)?\d+(?:[.-]\d+)?|[IVX]+)-\d+\.png$")
# The text was taken from PDFs and TeX by machine, and some of it still holds commands, formulas and halves
# of characters.
_MARKUP = re.compile(r"\$[^$\s][^$]*(?<!\s)\$(?!\d)|\\[A-Za-z]+|[_^]\{|[\ud800-\udfff]")
_HIDING = re.compile(
    r"\\if(?:false|\s*0)(?![A-Za-z]).*?(?:\\(?:fi|else)(?![A-Za-z])|\Z)|\\begin\{comment\}.*?(?:\\end\{comment\}|\Z)",
    re.DOTALL,
)
_ENCLOSING = re.compile(r"\\[A-Za-z]+(?:\[[^\]\[]{0,80}\])?(?=\{)|(?=\{\s*\\color)")


class _Figure(msgspec.Struct):
    caption: str | None = None
    content_type: str | None = None


class _Record(msgspec.Struct):
    all_figures: dict[str, _Figure]


class SpiqaReader(Reader[Manuscript]):
    name, domain, version = "spiqa", "paper", 1

    def find(self, names: Sequence[str], files: Files) -> Iterable[Sequence[str]]:
        for main in names:
            if suffix_of(main) == ".json" and '"all_figures"' in start_of(files[main]):
                parts = [name for name in files if _PICTURE.search(name) or _holds_paragraphs(name)]
                yield [main, *parts]

    def read(self, names: Sequence[str], files: Files) -> Iterator[Manuscript | Skipped]:
        main = names[0]
        try:
            records = json.loads(unfenced(read_text(files[main], MAX_JSON_BYTES)))
        except ValueError as error:
            cause = f"line {error.lineno}: {cause_of(error)}" if isinstance(error, json.JSONDecodeError) else error
            raise ItemError("broken paper", f"{files[main].name} is not JSON: {cause}") from error
        if not isinstance(records, dict):
            raise ItemError("broken paper", f"{files[main].name} is not an object from arXiv id to paper")
        by_name = {PurePosixPath(name).name: file for name, file in files.items()}
        for key, record in records.items():
            try:
                yield _manuscript(key, msgspec.convert(record, _Record), by_name)
            except msgspec.ValidationError as error:
                yield Skipped("paper", id_from_name(key), "broken paper", str(error))
            except ItemError as error:
                yield Skipped("paper", id_from_name(key), error.reason, error.detail)


def _holds_paragraphs(name: str) -> bool:
    return suffix_of(name) == ".txt" and find_arxiv_id(stem_of(name)) is not None and "raw_tex" not in name


def _manuscript(key: str, record: _Record, files: Files) -> Manuscript:
    text = read_text(files[f"{key}.txt"], MAX_MARKUP_BYTES) if f"{key}.txt" in files else ""
    drafts = [_draft(name, figure, files) for name, figure in record.all_figures.items()]
    return Manuscript(
        id=id_from_name(key),
        title=f"arXiv:{key}",
        paragraphs=[Paragraph(text=block) for block in re.split(r"\n\s*\n", _without_markup(text))],
        drafts=sorted(drafts, key=lambda draft: (draft.is_table, len(draft.id), draft.id)),
    )


def _without_markup(text: str) -> str:
    """A command may hide its arguments, so all that it encloses becomes a hole, however many sentences that is."""
    text, pieces, position = _HIDING.sub(DISPLAY, text), [], 0
    closers = _closers(text)
    while command := _ENCLOSING.search(text, position):
        pieces.append(text[position : command.start()])
        position = command.end()
        while text.startswith("{", position):
            position = closers.get(position, position) + 1
        pieces.append(DISPLAY if text.endswith(".}", 0, position) else LOST)
    blocks = re.split(r"(\n\s*\n)", "".join([*pieces, text[position:]]))
    return "".join(_MARKUP.sub(LOST, block) for block in blocks)


def _closers(text: str) -> dict[int, int]:
    """Maps the place of each opening brace to that of the brace that closes it."""
    opened, closers = [], {}
    for brace in re.finditer("[{}]", text):
        if brace[0] == "{":
            opened.append(brace.start())
        elif opened:
            closers[opened.pop()] = brace.start()
    return closers


def _draft(name: str, figure: _Figure, files: Files) -> ExhibitDraft:
    label = _PICTURE.search(name)
    return ExhibitDraft(
        id=stem_of(name),
        is_table=(label[1].lower() if label else figure.content_type) == "table",
        label=f"{label[1]} {label[2]}" if label else None,
        caption=_without_markup(figure.caption or ""),
        panels=partial(_panels, name, files),
    )


def _panels(name: str, files: Files) -> list[bytes]:
    if name not in files:
        raise ItemError("missing picture", f"{name} is not under the source's path")
    return [read_whole(files[name])]
