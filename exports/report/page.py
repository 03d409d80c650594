"""This module renders a summary as one page, with no script and with every value escaped."""

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, get_args

import jinja2

from hopweave.exports.report import plots
from hopweave.exports.report.records import RunName, RunSummary, ScoreInterval, Summary
from hopweave.exports.report.summary import step_score
from hopweave.graphs.words import counted
from hopweave.scoring.results import Retrieved
from hopweave.scoring.totals import TITLES

_HERE = Path(__file__).parent
_VIEWER = _HERE.parent / "viewer" / "static"
_COLOURS = 8
"""As many as the style sheet has. More runs than that get a plot for each setting."""


class ScoreTable(NamedTuple):
    """A table of scores. A cell holds every metric, and is empty where a run has no such questions."""

    title: str
    columns: list[str]
    rows: list[tuple[RunName, list[dict[str, ScoreInterval]]]]
    has_counts: bool = False
    """Whether the number of questions in a cell is itself a finding."""


def render(summary: Summary) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([_HERE, _VIEWER]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    runs = summary.runs
    panels = _panels(runs)
    environment.globals.update(
        colours=_colours(runs, is_by_setting=len(panels) > 1),
        varied=[field for field in ("setting", "form") if len({getattr(run.name, field) for run in runs}) > 1],
        counted=counted,
        plots=plots,
        step_score=step_score,
    )
    return environment.get_template("report.html.j2").render(
        summary=summary,
        metrics={name: title for name, title in TITLES.items() if any(name in run.scores for run in runs)},
        tables=[table for table in (_by_setting(runs), _by_retrieved(runs), *_by_slice(runs)) if table.columns],
        panels=panels,
        about=list(_flattened(summary.about)),
    )


def _panels(runs: Sequence[RunSummary]) -> dict[str, list[RunSummary]]:
    panels: dict[str, list[RunSummary]] = {}
    for run in runs:
        panels.setdefault(run.name.setting if len(runs) > _COLOURS else "", []).append(run)
    return panels


def _colours(runs: Sequence[RunSummary], *, is_by_setting: bool) -> dict[RunName, int]:
    """Numbers each run's colour. If each setting has its own plot, a model keeps its colour in all of them."""
    keys = {run.name: (run.name.model, run.name.form) if is_by_setting else run.name for run in runs}
    numbers = dict(zip(dict.fromkeys(keys.values()), count()))
    return {name: numbers[key] % _COLOURS for name, key in keys.items()}


def _by_setting(runs: Sequence[RunSummary]) -> ScoreTable:
    settings = list(dict.fromkeys(run.name.setting for run in runs))
    scores = {run.name: run.scores for run in runs}
    rows = [
        (RunName(model, "", form), [scores.get(RunName(model, setting, form), {}) for setting in settings])
        for model, form in dict.fromkeys((run.name.model, run.name.form) for run in runs)
    ]
    return ScoreTable("By setting", settings if len(settings) > 1 else [], rows)


def _by_retrieved(runs: Sequence[RunSummary]) -> ScoreTable:
    columns = list(get_args(Retrieved))
    cells = {run.name: {part.retrieved: part.scores for part in run.slices if part.retrieved} for run in runs}
    rows = [(name, [row.get(column, {}) for column in columns]) for name, row in cells.items() if row]
    return ScoreTable("By evidence retrieved", columns if rows else [], rows, has_counts=True)


def _by_slice(runs: Sequence[RunSummary]) -> Iterator[ScoreTable]:
    singles = [[part for part in run.slices if part.mode is None or part.hops is None] for run in runs]
    for field in "domain", "mode", "hops":
        cells = [{getattr(part, field): part.scores for part in parts} for parts in singles]
        values = sorted({value for row in cells for value in row} - {None})
        rows = [(run.name, [row.get(value, {}) for value in values]) for run, row in zip(runs, cells, strict=True)]
        yield ScoreTable(f"By {field}", [str(value) for value in values], rows)


def _flattened(settings: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in settings.items():
        if isinstance(value, list | tuple) and any(isinstance(inner, dict) for inner in value):
            value = dict(enumerate(value, 1))
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        elif value is not None:
            yield f"{prefix}{key}", ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
