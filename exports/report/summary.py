"""This module turns the scores of replies into the figures of a report."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from hopweave.errors import HopweaveError
from hopweave.exports.report.bootstrap import Floats, estimate
from hopweave.exports.report.records import (
    Difference,
    Disagreement,
    ReportMethod,
    RunName,
    RunSummary,
    ScoreInterval,
    Slice,
    Summary,
)
from hopweave.scoring.results import ErrorKind, ReplyScore
from hopweave.scoring.totals import TITLES

_CUTS = ("domain",), ("mode",), ("hops",), ("mode", "hops"), ("retrieved",)
_FACTORS: tuple[Literal["model", "setting", "form"], ...] = "model", "setting", "form"
_TRACES_KEPT = 5


class _RunArrays:
    """One run's results as arrays, in the order of their ids, so that the order they came in changes nothing."""

    def __init__(self, name: RunName, results: Sequence[ReplyScore], worlds: Mapping[str, int]) -> None:
        self.name = name
        self.results = sorted(results, key=lambda result: result.id)
        self.rows = {result.id: row for row, result in enumerate(self.results)}
        if len(self.rows) < len(results):
            [(id, _)] = Counter(result.id for result in results).most_common(1)
            raise HopweaveError(f"{name.model} ({name.setting}, {name.form}) has two results for {id!r}; keep one")
        self.worlds = np.array([worlds[result.world_id] for result in self.results], np.intp)
        self.ratios = np.array([[_ratio(result, metric) for result in self.results] for metric in TITLES], float)


def summarise(results: Sequence[ReplyScore], about: dict[str, Any], method: ReportMethod) -> Summary:
    """Computes all of a report's figures. The runs keep the order in which they first appear."""
    worlds = {id: number for number, id in enumerate(sorted({result.world_id for result in results}))}
    groups: defaultdict[RunName, list[ReplyScore]] = defaultdict(list)
    for result in results:
        groups[RunName(result.model, result.setting, result.form)].append(result)
    runs = [_RunArrays(name, group, worlds) for name, group in groups.items()]
    slices = _slices(runs, method)
    return Summary(
        about=about,
        method=method,
        questions=len({result.id for result in results}),
        worlds=len(worlds),
        visual_facts=len({key for result in results for key in result.visual_facts}),
        runs=[_summary_of(run, slices[run.name], method) for run in runs],
        differences=list(_differences(runs, method)),
    )


def step_score(result: ReplyScore) -> float | None:
    """Gives the grounded score, which checks facts and not wording, or else Match F1."""
    return result.match_f1 if result.grounded is None else result.grounded


def _ratio(result: ReplyScore, metric: str) -> tuple[float, float]:
    """What a question adds to a metric's numerator and denominator."""
    if metric == "micro_f1":
        found, extra, missed = result.items
        return 2 * found, 2 * found + extra + missed
    score = getattr(result, metric)
    return (0, 0) if score is None else (score, 1)


def _scores(worlds: NDArray[np.intp], ratios: Floats, method: ReportMethod) -> dict[str, ScoreInterval]:
    scores = {}
    for metric, columns in zip(TITLES, ratios, strict=True):
        if (applies := columns[:, 1::2].all(axis=1)).any():
            scores[metric] = estimate(worlds[applies], columns[applies], method)
    return scores


def _slices(runs: Sequence[_RunArrays], method: ReportMethod) -> defaultdict[RunName, list[Slice]]:
    """Scores each run on each slice. The runs take one slice together, since they can share its resamples."""
    slices: defaultdict[RunName, list[Slice]] = defaultdict(list)
    for cut in _CUTS:
        members: defaultdict[tuple[Any, ...], defaultdict[_RunArrays, list[int]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for run in runs:
            for row, result in enumerate(run.results):
                # A benchmark's questions have no mode, and 0 hops.
                if all(values := tuple(getattr(result, field) for field in cut)):
                    members[values][run].append(row)
        for values in sorted(members):
            for run, rows in members[values].items():
                scores = _scores(run.worlds[rows], run.ratios[:, rows], method)
                slices[run.name].append(Slice(**dict(zip(cut, values, strict=True)), scores=scores))
    return slices


def _summary_of(run: _RunArrays, slices: list[Slice], method: ReportMethod) -> RunSummary:
    statuses = Counter(result.status for result in run.results)
    diagnoses = [result.diagnosis for result in run.results if result.diagnosis]
    kinds = Counter(diagnosis.kind for diagnosis in diagnoses)
    traced = [(score, one) for one in run.results if one.answer is not None and (score := step_score(one)) is not None]
    return RunSummary(
        name=run.name,
        scores=_scores(run.worlds, run.ratios, method),
        slices=slices,
        replies={status: statuses[status] for status in ("answered", "unparsable", "missing")},
        errors={kind: kinds[kind] for kind in get_args(ErrorKind)},
        left_at_hop=dict(sorted(Counter(one.hop for one in diagnoses if one.hop is not None).items())),
        decoys_followed=sum(one.decoy is not None for one in diagnoses),
        unsupported=_starkest([(s, one) for s, one in traced if one.exact_match == 1 and s <= method.poor_steps]),
        squandered=_starkest([(-s, one) for s, one in traced if one.exact_match < 1 and s >= method.good_steps]),
    )


def _starkest(ranked: list[tuple[float, ReplyScore]]) -> Disagreement:
    results = [result for _, result in sorted(ranked, key=lambda pair: pair[0])]
    return Disagreement(ids=[result.id for result in results], traces=results[:_TRACES_KEPT])


def _differences(runs: Sequence[_RunArrays], method: ReportMethod) -> Iterator[Difference]:
    """Compares the runs that differ in just one thing, since any other difference has no single cause."""
    for second, first in combinations(runs, 2):
        varied = [factor for factor in _FACTORS if getattr(first.name, factor) != getattr(second.name, factor)]
        if len(varied) == 1 and (shared := [id for id in first.rows if id in second.rows]):
            ours, theirs = ([run.rows[id] for id in shared] for run in (first, second))
            ratios = np.concatenate([first.ratios[:, ours], second.ratios[:, theirs]], axis=2)
            scores = _scores(first.worlds[ours], ratios, method)
            yield Difference(first=first.name, second=second.name, varies=varied[0], scores=scores)
