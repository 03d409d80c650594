"""This module computes the interval of a pass rate, and the agreement between reviewers."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from math import sqrt
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


def wilson(successes: int, trials: int) -> tuple[float, float]:
    """The 95% score interval (Wilson 1927), which stays sound for few trials and for rates near 0 or 1."""
    centre = successes + _Z**2 / 2
    reach = _Z * sqrt(successes * (trials - successes) / trials + _Z**2 / 4)
    return max(0.0, (centre - reach) / (trials + _Z**2)), min(1.0, (centre + reach) / (trials + _Z**2))


def krippendorff_alpha(units: Iterable[Sequence[Hashable]]) -> float | None:
    """Computes nominal alpha, which allows each unit its own reviewers. It is None if the values never vary."""
    totals: Counter[Hashable] = Counter()
    observed = 0.0
    for values in (values for values in units if len(values) > 1):
        totals.update(values)
        observed += _unlike_pairs(Counter(values)) / (len(values) - 1)
    expected = _unlike_pairs(totals)
    return 1 - (totals.total() - 1) * observed / expected if expected else None


def _unlike_pairs(counts: Counter[Hashable]) -> int:
    return counts.total() ** 2 - sum(count**2 for count in counts.values())
