"""The scores of many results, as one figure for each metric."""

from collections.abc import Sequence
from statistics import fmean

from hopweave.scoring.answers import f1
from hopweave.scoring.results import ReplyScore

_STEP_METRICS = ("precision", "recall", "match_f1", "ordered_match_f1", "grounded")


def mean_scores(results: Sequence[ReplyScore]) -> dict[str, float | None]:
    """Micro-F1 pools the items. Any other metric is a mean over the results that have it, or None if none does."""

    def mean(metric: str) -> float | None:
        scores = [score for result in results if (score := getattr(result, metric)) is not None]
        return fmean(scores) if scores else None

    pooled = map(sum, zip(*(result.items for result in results), strict=True))
    return {
        "exact_match": mean("exact_match"),
        "token_f1": mean("token_f1"),
        "micro_f1": f1(*pooled) if results else None,
        **{metric: mean(metric) for metric in _STEP_METRICS},
    }
