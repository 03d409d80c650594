"""This module reads the layout of CRIT (arXiv 2604.01634), in which bin i shows its images and then `context[i]`."""

import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from msgspec.structs import replace

from hopweave.layouts import CRIT_MARK, CRIT_NAMES, without_remark
from hopweave.sources.benchmarks.base import BenchmarkLayout, BenchmarkQuestion, RecordParser, lines, words
from hopweave.sources.benchmarks.images import Images
from hopweave.sources.fields import Record, as_list, broken, identifier, is_blank


def _open(file: Path, images: Images) -> RecordParser:
    domain = next((name for name in CRIT_NAMES if name in file.stem.lower()), "crit")

    def read(id: str, record: Record) -> Iterator[BenchmarkQuestion]:
        shown = [images.named(name) for name in lines(record.get("images"), "images")]
        answer = words(record.get("answer"), "answer")
        # CRIT's loader shows the labels of papers alone.
        given = [] if domain in ("natural", "video") else as_list(record.get("image_labels"))
        passages, headings = _without_headings(_context(record, len(shown)), len(shown))
        labels = {n: words(label, "a label") for n, label in enumerate(given, 1) if not is_blank(label)} | headings
        yield BenchmarkQuestion(
            id=id,
            domain=domain,
            question=words(record.get("question"), "question"),
            answer=answer,
            images=[replace(image, label=labels.get(n)) for n, image in enumerate(shown, 1)],
            passages=passages,
            aliases=without_remark(answer),
            steps=lines(record.get("steps"), "steps"),
        )

    return read


def _without_headings(passages: list[tuple[str, int]], images: int) -> tuple[list[tuple[str, int]], dict[int, str]]:
    """Takes out, by their images' numbers, the headings that Hopweave's export puts among the texts."""
    kept, headings = [], {}
    for passage, after in passages:
        if after < images and re.fullmatch(rf"Image {after + 1}(?: \(.*\))?:", passage):
            headings[after + 1] = passage
        else:
            kept.append((passage, after))
    return kept, headings


def _context(record: Record, images: int) -> list[tuple[str, int]]:
    given = record.get("image_num_per_bin")
    bins = [identifier(count, "an entry of image_num_per_bin") for count in as_list(given)]
    if not all(map(str.isdecimal, bins)) or sum(map(int, bins)) != images:
        raise broken("image_num_per_bin", f"counts that add up to the {images} images", given)
    if "context" not in record:
        raise broken("context", "a list of texts", None)
    ends = list(accumulate(map(int, bins)))
    return [
        (passage, ends[bin] if bin < len(ends) else images)
        for bin, entry in enumerate(as_list(record["context"]))
        for passage in lines([entry], "context")
    ]


CRIT = BenchmarkLayout(lambda fields: CRIT_MARK in fields, _open)
