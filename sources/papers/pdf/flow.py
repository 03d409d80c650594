"""This module puts the running text of all pages in reading order, as paragraphs."""

import re
from collections.abc import Container, Iterator, Sequence

from hopweave.papers import Paragraph
from hopweave.sources.papers.pdf.blocks import Block, blocks_of, is_prose, unwrap
from hopweave.sources.papers.pdf.geometry import Page, TextRun, around
from hopweave.sources.papers.text import RAISED, plain

_REFERENCES = re.compile(
    r"[\d. ]*(refer[eê]nc[ei]as?|references|bibliograph?[yi]a?|literatur[ea] (cited|citada))\b.{0,16}", re.I
)
_APPENDIX = re.compile(r"(appendi|supplementary|[A-H]\.? [A-Z])", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.?!:][\"”)]*( ?\[[^\]]*\])?$")
_CITED = re.compile(r"\d{1,3}([,\u2013-]\d{1,3})*")


def paragraphs(pages: Sequence[Page], body_size: float, vocabulary: Container[str]) -> Iterator[Paragraph]:
    found: list[tuple[str, list[str]]] = []
    section, in_references, may_continue = "", False, False
    for block in (block for page in pages for block in _in_reading_order(page)):
        text = plain(unwrap((line.text for line in block), vocabulary))
        if _REFERENCES.fullmatch(plain(block[0].text)):
            in_references = True
        elif _is_heading(block, text, body_size):
            section, may_continue = re.sub(r"^[\d.]+ ", "", text), False
            in_references = in_references and not _APPENDIX.match(text)
        elif not in_references and -0.16 < block[0].size / body_size - 1 < 0.1:
            for index, lines in enumerate(_split(block)):
                texts = [_with_citations(line.text) for line in lines]
                # A paragraph goes on in the next column, or past a table, if it stopped in mid-sentence.
                # After an abbreviation's full stop, only a small letter shows that.
                signs = may_continue, any(map(is_prose, lines)), texts[0][0].islower()
                if index == 0 and found and found[-1][0] == section and sum(signs) >= 2:
                    found[-1][1].extend(texts)
                elif any(map(is_prose, lines)):
                    found.append((section, texts))
                else:
                    continue
                may_continue = not _SENTENCE_END.search(plain(texts[-1])) and len(found[-1][1]) > 1
    for section, texts in found:
        # What holds no sentence is a list of authors, an address or the like.
        if re.search(r"[^\W\d]{2}.{0,12}[.?!:]", text := unwrap(texts, vocabulary)):
            yield Paragraph(text=text, section=section)


def _in_reading_order(page: Page) -> list[Block]:
    """Orders blocks down the left column and then the right, in each band between those that cross the page."""
    blocks = blocks_of(page.lines)
    if not blocks:
        return []
    gutter = around([line for line in page.lines if is_prose(line)] or page.lines).centre
    crossing = [box.top for box in map(around, blocks) if box.left < gutter - 10 and box.right > gutter + 10]

    def position(block: Block) -> tuple[int, bool, float]:
        box = around(block)
        return sum(top <= box.top for top in crossing), box.left >= gutter - 10, box.top

    return sorted(blocks, key=position)


def _is_heading(block: Block, text: str, body_size: float) -> bool:
    stands_out = block[0].size > 1.08 * body_size or (block[0].is_bold and block[0].size > 0.95 * body_size)
    return stands_out and len(block) <= 3 and len(text) < 200 and bool(re.search(r"[^\W\d]{3}", text))


def _split(block: Block) -> Iterator[list[TextRun]]:
    """A paragraph starts where a sentence has ended, and either the new line is indented or the last fell short."""
    box, start = around(block), 0
    for index in range(1, len(block)):
        last, line = block[index - 1], block[index]
        is_break = (
            line.left - last.left > 0.6 * line.size or box.right - last.right > line.words[0].width + 2 * line.size
        )
        if is_break and _SENTENCE_END.search(plain(_with_citations(last.text))) and not last.shares_y(line.grown(-2)):
            yield block[start:index]
            start = index
    yield block[start:]


def _with_citations(text: str) -> str:
    """A raised number after a whole word is a citation, and would read as an exponent."""

    def shown(match: re.Match[str]) -> str:
        follows_word = re.search(r"([^\W\d]{4}|[A-Z]{2}|[^\W\d][).,]+|%)$", text[: match.start()])
        return f" [{match[1]}]" if follows_word and _CITED.fullmatch(match[1]) else match[0]

    return RAISED.sub(shown, text)
