"""This module finds intervals by resampling whole worlds, since a world's questions fail together.

Every score is a ratio of two sums over questions, so a resample is a weighted sum, and all of them are one product.
"""

from functools import lru_cache
from math import sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from hopweave.exports.report.records import ReportMethod, ScoreInterval

Floats = NDArray[np.float64]
_CELLS_AT_ONCE = 2**22


def estimate(worlds: NDArray[np.intp], ratios: Floats, method: ReportMethod) -> ScoreInterval:
    """Gives a score with its interval. `ratios` has a row for each question: its numerator and denominator.

    With four columns, the estimate is the first ratio less the second, and both take the same resamples.
    """
    members = np.unique(worlds, return_inverse=True)[1]
    sums = np.stack([np.bincount(members, column) for column in ratios.T], axis=1, dtype=np.float64)
    value, count = float(_score(sums.sum(axis=0))), len(sums)
    if count < method.fewest_worlds:
        return ScoreInterval(value, None, None, len(worlds), count)

    weights = _weights(count, method)
    resampled = np.concatenate([part @ sums for part in np.array_split(weights, 1 + weights.size // _CELLS_AT_ONCE)])
    tail = _tail(count, method.confidence)
    low, high = np.quantile(_score(resampled), [tail, 1 - tail])
    # No resample holds a kind of world that the sample missed. Such worlds may be this common, and score anything.
    missed = 1 - (1 - method.confidence) ** (1 / count)
    least = -1 if ratios.shape[1] == 4 else 0
    low, high = min(low, value + missed * (least - value)), max(high, value + missed * (1 - value))
    return ScoreInterval(value, float(low), float(high), len(worlds), count)


def _score(sums: Floats) -> Floats:
    ratios: Floats = sums[..., 0::2] / sums[..., 1::2]
    return ratios[..., 0] - ratios[..., 1] if ratios.shape[-1] == 2 else ratios[..., 0]


def _tail(worlds: int, confidence: float) -> float:
    """Gives the interval's tail share, widened to match Student's t, as plain percentiles are too narrow."""
    return NormalDist().cdf(sqrt(worlds / (worlds - 1)) * float(stdtrit(worlds - 1, (1 - confidence) / 2)))


@lru_cache(maxsize=2)
def _weights(worlds: int, method: ReportMethod) -> NDArray[np.uint8]:
    """Counts how often each resample draws each world. That depends only on the method and the world count."""
    generator = np.random.default_rng([method.seed, worlds])
    weights = np.empty((method.resamples, worlds), np.uint8)
    for row in weights:
        row[:] = np.bincount(generator.integers(worlds, size=worlds), minlength=worlds)
    return weights
