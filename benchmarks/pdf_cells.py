"""How many of the cells read from PDFs agree with the same papers' markup, beside plain pdfplumber.

    uv run python -m benchmarks.pdf_cells FOLDER [--differences]

The folder holds PDFs and their twins in JATS or LaTeX, which are paired by DOI or arXiv id. The rows of two tables are
aligned in order, and so are the columns. A cell agrees if the twin has the same text in that place, spaces aside.
"""

import argparse
import re
import time
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import pdfplumber

from hopweave.papers import Paper
from hopweave.settings import SourceSettings
from hopweave.sources.base import SourceFile
from hopweave.sources.papers.reading import find_bundles, read_bundle

Grid = dict[tuple[int, int], str]
"""The cells that have text, by row and column."""


def read_papers(folder: Path, paths: Sequence[Path]) -> Iterator[tuple[Path, Paper]]:
    files = {str(path.relative_to(folder)): SourceFile(str(path), partial(path.open, "rb")) for path in paths}
    source = SourceSettings(domain="paper", path=str(folder))
    for bundle in find_bundles(source, list(files), files):
        papers = (found for found in read_bundle(source, bundle, files, lambda *_: "") if isinstance(found, Paper))
        yield from ((folder / bundle.main, paper) for paper in papers)


def grids_of(paper: Paper) -> list[Grid]:
    tables = (exhibit.cells for exhibit in paper.exhibits if exhibit.cells)
    return [{(c.row, c.column): _bare(c.text + "".join(c.marks)) for c in cells if c.text} for cells in tables]


def with_hopweave(path: Path) -> list[Grid]:
    return [grid for _, paper in read_papers(path.parent, [path]) for grid in grids_of(paper)]


def with_pdfplumber(strategy: str, path: Path) -> list[Grid]:
    options = {"vertical_strategy": strategy, "horizontal_strategy": strategy}
    with pdfplumber.open(path) as document:
        tables = [table for page in document.pages for table in page.extract_tables(options)]
    return [
        {(r, c): _bare(text) for r, row in enumerate(rows) for c, text in enumerate(row) if text} for rows in tables
    ]


def agreeing(grid: Grid, twin: Grid) -> set[tuple[int, int]]:
    rows, columns = (_align(_lines(grid, axis), _lines(twin, axis)) for axis in (0, 1))
    return {(r, c) for (r, c), text in grid.items() if twin.get((rows.get(r, -1), columns.get(c, -1))) == text}


def _bare(text: str) -> str:
    return re.sub(r"\s", "", unicodedata.normalize("NFKC", text))


def _lines(grid: Grid, axis: int) -> list[Counter[str]]:
    lines: list[Counter[str]] = [Counter() for _ in range(max((place[axis] + 1 for place in grid), default=0))]
    for place, text in grid.items():
        lines[place[axis]][text] += 1
    return lines


def _align(ours: Sequence[Counter[str]], theirs: Sequence[Counter[str]]) -> dict[int, int]:
    """The pairing of lines, one to one and in order, that shares the most texts."""
    best: list[tuple[int, dict[int, int]]] = [(0, {})] * (len(theirs) + 1)
    for index, line in enumerate(ours):
        before, best = best, best[:1]
        for other, twin in enumerate(theirs):
            paired = before[other][0] + (line & twin).total(), before[other][1] | {index: other}
            best.append(max(before[other + 1], best[other], paired, key=lambda choice: choice[0]))
    return best[-1][1]


READERS: dict[str, Callable[[Path], list[Grid]]] = {
    "hopweave": with_hopweave,
    "pdfplumber, lines": partial(with_pdfplumber, "lines"),
    "pdfplumber, text": partial(with_pdfplumber, "text"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--differences", action="store_true", help="list Hopweave's cells that do not agree")
    arguments = parser.parse_args()
    papers = list(read_papers(arguments.folder, sorted(p for p in arguments.folder.rglob("*") if p.is_file())))
    twins = {paper.id: grids_of(paper) for _, paper in papers if paper.format in ("jats", "latex")}
    pairs = [(path, twins[paper.id]) for path, paper in papers if paper.format == "pdf" and twins.get(paper.id)]
    for name, read in READERS.items():
        agreed = yielded = 0
        seconds = 0.0
        for path, tables in pairs:
            start = time.process_time()
            grids = read(path)
            seconds += time.process_time() - start
            same = [max((agreeing(grid, twin) for twin in tables), key=len) for grid in grids]
            good, count, total = (sum(map(len, each)) for each in (same, grids, tables))
            print(f"  {path.name}: {good} of {count} cells agree, in {len(grids)} tables; the twin has {total}")
            if arguments.differences and read is with_hopweave:
                print("   ", [g[place] for g, places in zip(grids, same, strict=True) for place in g.keys() - places])
            agreed, yielded = agreed + good, yielded + count
        print(f"{name}: {agreed} of {yielded} cells agree ({agreed / max(yielded, 1):.1%}), in {seconds:.1f} s of CPU")


if __name__ == "__main__":
    main()
