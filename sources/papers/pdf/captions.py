"""This module finds the captions on a page."""

import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass

from hopweave.sources.papers.labels import is_table
from hopweave.sources.papers.pdf.blocks import Block, label_of, unwrap
from hopweave.sources.papers.pdf.geometry import Box, Page, around
from hopweave.sources.papers.pdf.regions import OVERLAP
from hopweave.sources.papers.wording import says_continued


@dataclass
class PageCaption:
    """A caption's `box` also covers its translation, which some journals print right under it."""

    id: str
    label: str
    is_table: bool
    text: str
    box: Box

    @property
    def is_continued(self) -> bool:
        return says_continued(self.text)


def find_captions(blocks: Sequence[Block], page: Page, vocabulary: Container[str]) -> list[PageCaption]:
    captions: list[PageCaption] = []
    for block in blocks:
        if not (label := label_of(block[0])):
            continue
        # A table may start so close under its caption that its first line looks like more of it.
        rules = (
            rule.middle for rule in page.rules if rule.middle > block[0].bottom - OVERLAP and rule.shares_x(block[0])
        )
        floor = min(rules, default=page.box.bottom)
        lines = [line for line in block if line.middle < floor] or block[:1]
        text = unwrap([label.string[label.start() :], *(line.text for line in lines[1:])], vocabulary)
        caption = _caption(label, text[len(label[0]) :].lstrip(" .:|\u2013\u2014-"), around(lines))
        same = (first for first in captions if first.id == caption.id and first.box.shares_x(caption.box))
        if first := next((first for first in same if first.box.grown(30).shares_y(caption.box)), None):
            first.box = around([first.box, caption.box])
        else:
            captions.append(caption)
    return captions


def turned_captions(page: Page) -> Iterable[PageCaption]:
    """Returns the captions of tables that are set on their side."""
    labels = ((label_of(line), line) for line in page.turned)
    return (_caption(label, "", line) for label, line in labels if label and is_table(label["kind"]))


def _caption(label: re.Match[str], text: str, box: Box) -> PageCaption:
    """What comes before the label, as in "Supplementary Table 1", numbers a series of its own."""
    series = label.string[: label.start()].lower().split()
    id = "-".join([*series, "table" if is_table(label["kind"]) else "figure", label["number"]])
    return PageCaption(id, label.string[: label.end()], is_table(label["kind"]), text, box)
