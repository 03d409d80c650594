"""This module computes Match F1 and Ordered Match F1, as CRYSTAL (arXiv 2603.13099) defines them."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hopweave.errors import ModelError, SettingsError
from hopweave.scoring.answers import f1
from hopweave.scoring.settings import Matching, MetricSettings, Order
from hopweave.services.sentences import SentenceEncoder, load_encoder

Similarity = NDArray[np.floating]
"""A row for each predicted step, and a column for each reference step."""
Match = tuple[int, int]
StepLists = tuple[Sequence[str], Sequence[str]]
"""Predicted steps and reference steps."""

_TRACES_AT_ONCE = 1024
"""Enough for batches of texts of one length, and few enough that memory does not grow with the dataset."""


class StepScores(NamedTuple):
    precision: float = 0.0
    recall: float = 0.0
    match_f1: float = 0.0
    ordered_match_f1: float = 0.0


def score_steps(traces: Sequence[StepLists], settings: MetricSettings | None = None) -> list[StepScores]:
    """Scores pairs of predicted and reference steps. The encoder is loaded only if some pair has both."""
    settings = settings or MetricSettings()
    if settings.encoder is None:
        raise SettingsError("steps cannot be matched without an encoder; name one in the settings")
    chunks = (traces[start : start + _TRACES_AT_ONCE] for start in range(0, len(traces), _TRACES_AT_ONCE))
    return [score_similarity(table, settings) for chunk in chunks for table in _similarities(chunk, settings.encoder)]


def score_similarity(similarity: Similarity, settings: MetricSettings) -> StepScores:
    matches = _MATCHERS[settings.matching](similarity, settings.threshold)
    if not matches:
        return StepScores()
    (predicted, reference), matched = similarity.shape, len(matches)
    match_f1 = f1(matched, predicted - matched, reference - matched)
    positions = [row for row, _ in sorted(matches, key=lambda match: match[1])]
    order = _ORDERS[settings.order](positions) if matched > 1 else 1.0
    return StepScores(matched / predicted, matched / reference, match_f1, match_f1 * (1 - settings.alpha * (1 - order)))


def step_encoder(name: str) -> SentenceEncoder:
    try:
        return load_encoder(name)
    except ModelError as error:
        raise ModelError(f"{error} Or leave the steps unmatched, with --encoder none.") from error


def _similarities(traces: Sequence[StepLists], encoder: str) -> Iterator[Similarity]:
    texts = list(dict.fromkeys(text for trace in traces if all(trace) for steps in trace for text in steps))
    vectors = dict(zip(texts, step_encoder(encoder).embed(texts), strict=True)) if texts else {}
    for predicted, reference in traces:
        if predicted and reference:
            # Unlike a matrix product, this sums every cell in the same order, so that repeated steps tie exactly.
            yield np.einsum("pd,rd->pr", [vectors[text] for text in predicted], [vectors[text] for text in reference])
        else:
            yield np.zeros((len(predicted), len(reference)))


def _greedy(similarity: Similarity, threshold: float) -> list[Match]:
    """Matches the most similar pair first. Ties go to the later predicted step, then the later reference step."""
    rows, columns = np.nonzero(similarity > threshold)
    candidates = zip(similarity[rows, columns].tolist(), rows.tolist(), columns.tolist(), strict=True)
    matches: dict[int, int] = {}
    for _, row, column in sorted(candidates, reverse=True):
        if row not in matches and column not in matches.values():
            matches[row] = column
    return list(matches.items())


def _optimal(similarity: Similarity, threshold: float) -> list[Match]:
    """Matches as many pairs as possible, and of the ways to do so takes the most similar."""
    from scipy.optimize import linear_sum_assignment

    allowed = similarity > threshold
    # A pair is worth more than all similarities together, so none is given up for a closer one.
    worth = np.where(allowed, similarity.astype(float) + min(similarity.shape), 0)
    rows, columns = linear_sum_assignment(worth, maximize=True)
    return [(int(row), int(column)) for row, column in zip(rows, columns, strict=True) if allowed[row, column]]


def _increasing_share(positions: Sequence[int]) -> float:
    tails: list[int] = []
    for position in positions:
        index = bisect_left(tails, position)
        tails[index : index + 1] = [position]
    return len(tails) / len(positions)


def _concordant_share(positions: Sequence[int]) -> float:
    """Kendall's tau, moved to run from 0 to 1."""
    in_order = [earlier < later for earlier, later in combinations(positions, 2)]
    return sum(in_order) / len(in_order)


_MATCHERS: Mapping[Matching, Callable[[Similarity, float], list[Match]]] = {"greedy": _greedy, "optimal": _optimal}
_ORDERS: Mapping[Order, Callable[[Sequence[int]], float]] = {"lis": _increasing_share, "kendall": _concordant_share}
