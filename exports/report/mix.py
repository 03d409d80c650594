"""This module weights the next build's hops and modes towards what a report shows the model to get wrong."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Literal, get_args

from msgspec import Struct

from hopweave.config import suggest
from hopweave.errors import SettingsError
from hopweave.exports.report.records import RunSummary, Summary
from hopweave.records import Mode
from hopweave.settings import MAX_HOPS, MODES

_PRIOR = 20
"""A slice's error rate is smoothed with this many questions at the rate of the whole."""
_FLOOR = 0.1
"""Added to every error rate, so that what the model has mastered is still practised."""


class Mix(Struct):
    """Weights for `[questions]`. Those of each table have a mean of 1."""

    hops: dict[str, float]
    modes: dict[str, float]

    def as_toml(self) -> str:
        return f"[questions]\nhops = {_inline(self.hops)}\nmodes = {_inline(self.modes)}"


def next_mix(
    summary: Summary, *, metric: str = "exact_match", model: str | None = None, setting: str | None = None
) -> Mix:
    """Finds the weights from the runs that match, by default those that were shown both text and images."""
    runs = [run for run in summary.runs if model in (None, run.name.model)]
    _check("--model", model, [run.name.model for run in summary.runs])
    _check("--setting", setting, [run.name.setting for run in runs])
    runs = [run for run in runs if run.name.setting == (setting or "both")] or runs
    _check("--metric", metric, [name for run in runs for name in run.scores])
    runs = [run for run in runs if metric in run.scores]
    if not any(part.hops for run in runs for part in run.slices):
        raise SettingsError("the report has no scores by hops; evaluate on a dataset that Hopweave built")
    # Not every domain can ask in the other modes, so they are offered only to a dataset that has some.
    measured = {part.mode for run in runs for part in run.slices}
    others = [mode for mode in get_args(Mode)[1:] if mode in measured]
    return Mix(
        hops=_weights(runs, metric, "hops", range(1, MAX_HOPS + 1)),
        modes=_weights(runs, metric, "mode", list(dict.fromkeys([*MODES, *others])) if others else MODES[:1]),
    )


def _weights(
    runs: Sequence[RunSummary], metric: str, cut: Literal["hops", "mode"], values: Sequence[int | str]
) -> dict[str, float]:
    needs = {str(value): _FLOOR + fmean(_error_rate(run, metric, cut, value) for run in runs) for value in values}
    mean = fmean(needs.values())
    return {value: round(need / mean, 2) for value, need in needs.items()}


def _error_rate(run: RunSummary, metric: str, cut: str, value: int | str) -> float:
    """Gives a slice's smoothed error rate. A slice that was not measured has the rate of the whole run."""
    overall = run.scores[metric].value
    for part in run.slices:
        narrowed = {name: given for name in ("domain", "mode", "hops") if (given := getattr(part, name))}
        if narrowed == {cut: value} and (score := part.scores.get(metric)):
            return 1 - (score.value * score.questions + overall * _PRIOR) / (score.questions + _PRIOR)
    return 1 - overall


def _check(option: str, given: str | None, found: list[str]) -> None:
    if given is not None and given not in found:
        raise SettingsError(f'{option}: the report has no "{given}"; {suggest(given, dict.fromkeys(found))}')


def _inline(weights: Mapping[str, float]) -> str:
    return f"{{ {', '.join(f'{name} = {weight}' for name, weight in weights.items())} }}"
