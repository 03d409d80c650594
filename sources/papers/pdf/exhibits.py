"""This module finds a paper's tables and figures by their captions."""

from collections.abc import Callable, Container, Iterator, Sequence
from functools import partial

from hopweave.errors import ItemError
from hopweave.sources.papers.base import ExhibitDraft
from hopweave.sources.papers.pdf.blocks import Block, blocks_of, is_prose, label_of, unwrap
from hopweave.sources.papers.pdf.captions import PageCaption, find_captions, turned_captions
from hopweave.sources.papers.pdf.continuation import GOES_ON, complete
from hopweave.sources.papers.pdf.geometry import Box, Page, around
from hopweave.sources.papers.pdf.parts import JoinedTable, add_part
from hopweave.sources.papers.pdf.regions import figure_region, table_region
from hopweave.sources.papers.text import RAISED, SYMBOLS

Crop = Callable[[int, Box], bytes]

_NOTE_GAP = 16


def find_drafts(
    pages: Sequence[Page], body_size: float, vocabulary: Container[str], crop: Crop
) -> tuple[list[ExhibitDraft], list[list[Box]]]:
    """Returns the drafts, and the parts of each page that they take up."""
    tables: list[JoinedTable] = []
    drafts: list[list[ExhibitDraft]] = []
    taken: list[list[Box]] = []
    for page in pages:
        blocks = blocks_of(page.lines)
        captions = find_captions(blocks, page, vocabulary)
        taken.append(boxes := [caption.box for caption in captions])
        for caption in sorted((each for each in captions if each.is_table), key=lambda each: each.is_continued):
            region = table_region(page, caption.box, boxes)
            add_part(tables, caption, page, region)
            boxes += [region, *map(around, _notes(page, region, body_size))] if region else []
        tables += (
            JoinedTable(caption, page.number, fault="it is set on its side") for caption in turned_captions(page)
        )
        prose = [around(block) for block in blocks if _is_text(block, body_size)]
        drafts.append(list(_figures(page, captions, prose, boxes, crop)))

    for table in tables:
        complete(table, pages, taken)
    for table in reversed(tables):
        notes = [(part.page, note) for part in table.parts for note in _notes(part.page, part.region, body_size)]
        for page, note in notes:
            taken[page.number].append(around(note))
        texts = dict.fromkeys(unwrap((line.text for line in note), vocabulary) for _, note in notes)
        kept = [text for text in texts if not text.lower().startswith("doi:")]
        drafts[table.first_page].insert(0, _draft(table.caption)(notes=kept, layout=partial(table.read, vocabulary)))
    return [draft for page in drafts for draft in page], taken


def _draft(caption: PageCaption) -> Callable[..., ExhibitDraft]:
    return partial(ExhibitDraft, id=caption.id, is_table=caption.is_table, label=caption.label, caption=caption.text)


def _figures(
    page: Page, captions: Sequence[PageCaption], prose: Sequence[Box], taken: list[Box], crop: Crop
) -> Iterator[ExhibitDraft]:
    """Reads a page's figures, and adds their places to `taken`. A second caption with one number is a translation."""
    seen = set()
    for caption in captions:
        if not caption.is_table and caption.id not in seen:
            seen.add(caption.id)
            region = figure_region(page, caption.box, [*prose, *(box for box in taken if box is not caption.box)])
            taken += [region] if region else []
            yield _draft(caption)(panels=partial(_panels, page, region, crop))


def _is_text(block: Block, body_size: float) -> bool:
    return block[0].size > body_size - 0.6 and (any(map(is_prose, block)) or block[0].is_bold)


def _notes(page: Page, table: Box, body_size: float) -> list[Block]:
    """Returns the small print right under a table. A note starts with a mark, or after a short line."""
    notes: list[Block] = []
    bottom = table.bottom
    for line in sorted(
        (line for line in page.lines if line.middle > table.bottom and line.shares_x(table)), key=lambda line: line.top
    ):
        if line.top - bottom > _NOTE_GAP or line.size > body_size - 0.4 or label_of(line):
            break
        if GOES_ON.fullmatch(line.text):
            continue
        if not notes or line.text[0] in SYMBOLS or RAISED.match(line.text) or notes[-1][-1].width < 0.8 * table.width:
            notes.append([])
        notes[-1].append(line)
        bottom = line.bottom
    return notes


def _panels(page: Page, region: Box | None, crop: Crop) -> list[bytes]:
    if region is None:
        raise ItemError("missing picture", f"nothing is drawn beside its caption on page {page.number + 1}")
    return [crop(page.number, region)]
