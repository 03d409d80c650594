"""This module groups a page's lines into blocks of text, and leaves out running heads and feet."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace

from hopweave.sources.papers.labels import LABEL
from hopweave.sources.papers.pdf.geometry import Page, TextRun
from hopweave.sources.papers.wording import CONTINUED

Block = list[TextRun]

_MARGIN = 0.13
_MAX_LEADING = 1.65
_AFTER_LABEL = re.compile(rf"\s*[.:|\u2013\u2014-](\s|[A-Z])|\s*[.:]?$|\s*[A-ZÀ-Ý]|\W+(?i:{CONTINUED})")
_SERIES = re.compile(r"((supplement(ary|al)|suppl?\.|extended ?data|appendix|online) ?)?", re.IGNORECASE)
_SPACED_OUT = re.compile(r"^(T A B L E|F I G U R E)\b")


def without_furniture(pages: Sequence[Page]) -> list[Page]:
    """Drops running heads and feet: what recurs at one height in the margins, and lines with the page's number."""

    def key(line: TextRun) -> tuple[str, int]:
        return re.sub(r"\d+", "#", line.text), round(line.top / 4)

    seen = Counter(each for page in pages for each in {key(line) for line in page.lines if _in_margin(line, page)})
    cleaned = []
    for page in pages:
        edges = [pick(page.lines, key=lambda line: line.top) for pick in (min, max) if page.lines]
        numbers = [line for line in page.lines if line.text.isdigit() and any(line.shares_y(edge) for edge in edges)]
        lines = [
            line
            for line in page.lines
            if not _in_margin(line, page)
            or label_of(line)
            or not (seen[key(line)] >= max(2, len(pages) // 3) or (len(numbers) == 1 and line.shares_y(numbers[0])))
        ]
        kept = set(map(id, lines))
        cleaned.append(replace(page, lines=lines, furniture=[line for line in page.lines if id(line) not in kept]))
    return cleaned


def blocks_of(lines: Iterable[TextRun]) -> list[Block]:
    blocks: list[Block] = []
    for line in lines:
        if blocks and _follows(blocks[-1], line):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return blocks


def label_of(line: TextRun) -> re.Match[str] | None:
    """Returns the label if the line starts like a caption. "Table 2 shows" does not, unless it is bold."""
    text = _SPACED_OUT.sub(lambda word: word[0].replace(" ", ""), line.text)
    label = LABEL.match(text, series.end() if (series := _SERIES.match(text)) else 0)
    return label if label and (_AFTER_LABEL.match(text, label.end()) or _starts_bold(line)) else None


def _starts_bold(line: TextRun) -> bool:
    return any(word.is_bold for word in line.words[:1])


def is_prose(line: TextRun) -> bool:
    return sum(bool(re.search(r"[^\W\d]{2}", word.text)) for word in line.words) >= 6


def unwrap(lines: Iterable[str], vocabulary: Container[str]) -> str:
    """Lines as one text. A hyphen at a line's end stays if the paper has the word with it elsewhere."""
    text = ""
    for line in lines:
        head, tail = re.search(r"([^\W\d]+)-$", text[-40:]), re.match(r"[^\W\d]+", line)
        if head and tail and tail[0].islower() and f"{head[1]}-{tail[0]}".lower() not in vocabulary:
            text = text[:-1] + line
        else:
            text += line if re.search(r"\S[-/\xad]$|\d\u2013$|^$", text[-2:]) else f" {line}"
    return text


def _in_margin(line: TextRun, page: Page) -> bool:
    return not _MARGIN < line.middle / page.box.bottom < 1 - _MARGIN


def _follows(block: Block, line: TextRun) -> bool:
    last = block[-1]
    if abs(last.size - line.size) > 0.6 or (label_of(line) and (label_of(block[0]) or _starts_bold(line))):
        return False
    if (label := label_of(line)) and last.text.endswith(".") and label.string.startswith((".", ":"), label.end()):
        return False
    if last.shares_y(line) and abs(line.middle - last.middle) < line.size / 2:
        return 0 < line.left - last.right < 4 * line.size
    same_weight = last.is_bold == line.is_bold or bool(label_of(block[0]))
    beneath = line.shares_x(last) or line.shares_x(block[0])
    return same_weight and beneath and 0 < line.middle - last.middle < _MAX_LEADING * line.size
