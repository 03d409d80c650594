"""This module reads the questions of SPIQA (arXiv 2407.09413), each asked of all the exhibits of its paper."""

import glob
import re
from collections.abc import Iterator
from pathlib import Path

from hopweave.sources.benchmarks.base import BenchmarkLayout, BenchmarkQuestion, RecordParser, words
from hopweave.sources.benchmarks.images import Images
from hopweave.sources.fields import Record, members, text

_LABEL = re.compile(r"-(figure|table)(\w+)-\d+\.png$")
_SENTENCE_END = re.compile(r"(?<=[a-z0-9)%\"][.!?])(?<!Fig\.)(?<!Eq\.)(?<!vs\.)\s+(?=[A-Z])|\n+")


def _open(_: Path, images: Images) -> RecordParser:
    def read(paper: str, record: Record) -> Iterator[BenchmarkQuestion]:
        if not (questions := members(record.get("qa"), "qa")):
            return
        named = {name or "": figure for name, figure in members(record.get("all_figures"), "all_figures")}
        figures = sorted(named.items(), key=lambda figure: ("-table" in figure[0], len(figure[0]), figure[0]))
        files = _files_of(paper, images)
        shown = [images.named(files.get(name, f"{paper}/{name}")) for name, _ in figures]
        captions = [(_caption(number, *figure), number) for number, figure in enumerate(figures, 1)]
        for number, (_, asked) in enumerate(questions):
            yield BenchmarkQuestion(
                id=f"{paper}-{number}",
                domain="paper",
                question=words(asked.get("question"), f"question {number}"),
                answer=words(asked.get("answer"), f"the answer to question {number}"),
                images=shown,
                passages=captions,
                steps=[
                    step for part in _SENTENCE_END.split(text(asked.get("explanation")) or "") if (step := part.strip())
                ],
            )

    return read


def _files_of(paper: str, images: Images) -> dict[str, str]:
    """Returns the paths of a paper's images, by their names in lower case, which is how keys are read."""
    patterns = [f"{above}{glob.escape(paper)}/*" for above in ("*/", "")] if not Path(paper).anchor else []
    return {
        file.name.lower(): file.relative_to(folder).as_posix()
        for folder in images.folders
        for pattern in patterns
        for file in folder.glob(pattern)
    }


def _caption(number: int, name: str, figure: Record) -> str:
    label = _LABEL.search(name)
    known_as = f" is {label[1].title()} {label[2].upper()}" if label else ""
    return f"Image {number}{known_as}. {text(figure.get('caption')) or ''}".strip()


SPIQA = BenchmarkLayout(lambda fields: "all_figures" in fields, _open)
