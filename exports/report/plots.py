"""This module computes where the points of the report's plots go. The template draws them as SVG."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, get_args

from hopweave.exports.report.records import RunSummary, ScoreInterval, Slice
from hopweave.scoring.results import Retrieved

LEFT, RIGHT, TOP, BOTTOM = 44, 428, 10, 240
_DODGE = 6
"""How far apart the marks of one tick stand, so that no whisker hides another."""


class PlotPoint(NamedTuple):
    """A point, with a whisker along each axis that has an interval."""

    x: float
    y: float
    whiskers: str
    scores: tuple[ScoreInterval, ...]


class Plot(NamedTuple):
    across: str
    up: str
    ticks: Mapping[str, float]
    series: Sequence[tuple[RunSummary, Sequence[PlotPoint]]]


def across(share: float) -> float:
    return round(LEFT + share * (RIGHT - LEFT), 1)


def up(share: float) -> float:
    return round(BOTTOM - share * (BOTTOM - TOP), 1)


def accuracy_by_hops(runs: Sequence[RunSummary]) -> Plot | None:
    lines = [{str(part.hops): part for part in run.slices if part.hops and part.mode is None} for run in runs]
    return _accuracy("Hops", sorted({hops for line in lines for hops in line}, key=int), runs, lines)


def accuracy_by_retrieved(runs: Sequence[RunSummary]) -> Plot | None:
    lines = [{str(part.retrieved): part for part in run.slices if part.retrieved} for run in runs]
    return _accuracy("Evidence retrieved", get_args(Retrieved), runs, lines)


def precision_against_recall(runs: Sequence[RunSummary]) -> Plot | None:
    series = []
    for run in runs:
        if (precision := run.scores.get("precision")) and (recall := run.scores.get("recall")):
            mark = _upright(across(recall.value), precision)
            level = _whisker(recall, across, f"M{{}} {mark.y}H{{}}")
            series.append((run, [PlotPoint(mark.x, mark.y, mark.whiskers + level, (precision, recall))]))
    ticks = {str(percent): across(percent / 100) for percent in range(0, 101, 25)}
    return Plot("Step recall", "Step precision", ticks, series) if series else None


def _accuracy(
    title: str, ticks: Sequence[str], runs: Sequence[RunSummary], lines: Sequence[Mapping[str, Slice]]
) -> Plot | None:
    places = {tick: across((index + 0.5) / len(ticks)) for index, tick in enumerate(ticks)}
    drawn = [(run, line) for run, line in zip(runs, lines, strict=True) if line]
    series = []
    for index, (run, line) in enumerate(drawn):
        shift = _DODGE * (index - (len(drawn) - 1) / 2)
        marks = [_upright(x + shift, line[tick].scores["exact_match"]) for tick, x in places.items() if tick in line]
        series.append((run, marks))
    return Plot(title, "Exact match", places, series) if series else None


def _upright(x: float, score: ScoreInterval) -> PlotPoint:
    return PlotPoint(x, up(score.value), _whisker(score, up, f"M{x} {{}}V{{}}"), (score,))


def _whisker(score: ScoreInterval, scale: Callable[[float], float], path: str) -> str:
    return "" if score.low is None or score.high is None else path.format(scale(score.low), scale(score.high))
