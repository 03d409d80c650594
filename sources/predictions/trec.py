"""This module reads a TREC run, which has a line of `query Q0 document rank score tag` for each result."""

import gzip
import math
import re
import zlib
from pathlib import Path

from hopweave.errors import SourceError
from hopweave.sources.predictions.replies import some
from hopweave.sources.sheets import decoded, unfenced

Results = dict[str, dict[str, float]]
"""For each query, the scores by id."""

_LAYOUT = "query Q0 document rank score tag"
_RESULT = re.compile(r'^[ \t]*[^\s{\[,;]+[ \t]+"?Q?0"?[ \t]+\S+[ \t]+"?\d\S*[ \t]+"?[-+.\d]', re.I | re.M)
_SNIFFED = 1024


def is_run(file: Path) -> bool:
    """Says whether a file is meant as a run, so that one that is broken gets this reader's message."""
    if {".run", ".trec"} & {suffix.lower() for suffix in file.suffixes[-2:]}:
        return True
    try:
        return bool(_RESULT.search(_text(file)[:_SNIFFED]))
    except SourceError:
        return False


def read_run(file: Path) -> Results:
    """As in trec_eval, the rank is not read, and a document that one query has twice is an error."""
    results: Results = {}
    repeated = []
    for number, line in enumerate(_text(file).split("\n"), 1):
        columns = line.split()
        if not columns or columns[0].startswith("#"):
            continue
        # trec_eval passes over a seventh column, and so takes the rank for the score if an id has a space in it.
        if len(columns) != 6:
            raise SourceError(f"{file}, line {number} does not have a run's six columns: {_LAYOUT}")
        if all(column[0] == column[-1] == '"' for column in columns):
            columns = [column[1:-1] for column in columns]
        query, _, id, _, score, _ = columns
        scores = results.setdefault(query, {})
        if id in scores:
            repeated.append(f"{id} for {query} (line {number})")
        scores[id] = _score(score, f"{file}, line {number}")
    if repeated:
        raise SourceError(f"{file} has duplicate results: {some(repeated)}. Keep one line for each.")
    if not results:
        raise SourceError(f"{file} has no results; each line should be: {_LAYOUT}")
    return results


def _score(text: str, place: str) -> float:
    try:
        if not math.isnan(score := float(text)):
            return score
    except ValueError:
        pass
    raise SourceError(f'{place}: the score "{text}" is not a number such as 0.5; the columns are: {_LAYOUT}')


def _text(file: Path) -> str:
    try:
        content = file.read_bytes()
        return unfenced(decoded(gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content))
    except (OSError, EOFError, zlib.error, ValueError) as error:
        raise SourceError(f"{file} cannot be read as text: {getattr(error, 'strerror', None) or error}") from None
