"""This module names the metrics, and averages the scores of many replies into one figure for each."""

from collections.abc import Sequence
from statistics import fmean

from hopweave.scoring.answers import f1
from hopweave.scoring.results import ReplyScore

TITLES = {
    "exact_match": "Exact match",
    "token_f1": "Token F1",
    "micro_f1": "Micro-F1",
    "precision": "Step precision",
    "recall": "Step recall",
    "match_f1": "Match F1",
    "ordered_match_f1": "Ordered Match F1",
    "grounded": "Grounded",
}
"""What each metric is called, on the terminal and in the report."""


def mean_scores(results: Sequence[ReplyScore]) -> dict[str, float | None]:
    """Averages each metric over the results that have it, or gives None if none does. Micro-F1 pools items."""

    means: dict[str, float | None] = {}
    for metric in TITLES:
        if metric == "micro_f1":
            means[metric] = f1(*map(sum, zip(*(one.items for one in results), strict=True))) if results else None
        else:
            scores = [score for result in results if (score := getattr(result, metric)) is not None]
            means[metric] = fmean(scores) if scores else None
    return means


def chance_level(results: Sequence[ReplyScore]) -> float | None:
    """The exact match of a blind pick, if every question is multiple choice."""
    chances = [result.chance for result in results if result.chance is not None]
    return fmean(chances) if chances and len(chances) == len(results) else None
