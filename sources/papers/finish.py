"""This module makes a paper of a manuscript. All that the formats have in common happens here, once."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from hopweave.callbacks import Save
from hopweave.errors import ItemError
from hopweave.papers import Exhibit, Paper, Paragraph
from hopweave.sources.base import Skipped
from hopweave.sources.papers.base import ExhibitDraft, Manuscript
from hopweave.sources.papers.continued import join_continued
from hopweave.sources.papers.grid import lay_out
from hopweave.sources.papers.labels import key_of, mentions, split_label
from hopweave.sources.papers.pictures import compose
from hopweave.sources.papers.text import MARK, RAISED, name, prose


def finish(manuscript: Manuscript, format: str, save: Save) -> Iterator[Paper | Skipped]:
    exhibits: dict[str, Exhibit] = {}
    wholes: dict[str, str] = {}
    for draft, later_parts in join_continued(manuscript.drafts):
        wholes |= dict.fromkeys(later_parts, draft.id)
        id = f"{manuscript.id}#{draft.id}"
        try:
            if draft.id in exhibits:
                raise ItemError("repeated id", "an earlier table or figure has the same id")
            exhibits[draft.id], lost_columns = _exhibit(draft, save)
        except ItemError as error:
            yield Skipped("table" if draft.is_table else "figure", id, *error.args)
            continue
        for column in lost_columns:
            yield Skipped("column", f"{id}/{column}", "unreadable cell", "its font does not say what a character is")
    yield Paper(
        id=manuscript.id,
        title=name(manuscript.title),
        format=format,
        language=manuscript.language,
        licence=manuscript.licence,
        paragraphs=list(_paragraphs(manuscript.paragraphs, list(exhibits.values()), wholes)),
        exhibits=list(exhibits.values()),
        references=manuscript.references,
    )


def _exhibit(draft: ExhibitDraft, save: Save) -> tuple[Exhibit, Sequence[int]]:
    """Returns the exhibit, and the columns that it lacks."""
    label, caption = split_label(prose(draft.caption))
    exhibit = Exhibit(
        id=draft.id,
        is_table=draft.is_table,
        label=name(draft.label or "").rstrip(".: ") or label,
        caption=caption,
        notes=[text for note in draft.notes if (text := _note(note))],
    )
    if draft.layout is None:
        return _with_picture(exhibit, draft, save), ()
    try:
        layout = draft.layout()
        cells, header_rows = lay_out(layout, "\n".join([draft.caption, *draft.notes]))
    except ItemError as fault:
        try:
            return _with_picture(exhibit, draft, save), ()
        except ItemError:
            raise fault from None
    return replace(exhibit, cells=cells, header_rows=header_rows), layout.lost_columns


def _with_picture(exhibit: Exhibit, draft: ExhibitDraft, save: Save) -> Exhibit:
    panels = draft.panels() if draft.panels else []
    if not panels:
        raise ItemError("missing picture", "it names no picture file")
    content, suffix, (width, height) = compose(panels)
    return replace(exhibit, picture=save(content, suffix), width=width, height=height)


def _note(text: str) -> str:
    """A note starts with its mark as the cells have it, on the line."""
    text = text.strip()
    lead = MARK.match(text) or RAISED.match(text)
    return prose(f"{lead[1]} {text[lead.end() :]}" if lead else text)


def _paragraphs(
    found: Sequence[Paragraph], exhibits: Sequence[Exhibit], wholes: Mapping[str, str]
) -> Iterator[Paragraph]:
    """`wholes` gives the id of a table for that of each of its later parts."""
    ids = {exhibit.id for exhibit in exhibits}
    by_label = {key_of(exhibit.label): exhibit.id for exhibit in reversed(exhibits) if exhibit.label}
    for paragraph in found:
        text = prose(paragraph.text)
        if any(character.isalpha() for character in text):
            about = [wholes.get(id, id) for id in paragraph.about]
            about += (by_label.get(key, "") for key in mentions(text, by_label))
            yield Paragraph(
                text=text, section=name(paragraph.section), about=[id for id in dict.fromkeys(about) if id in ids]
            )
