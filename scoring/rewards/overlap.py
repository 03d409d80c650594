"""This module computes the step F1 that CRYSTAL (arXiv 2603.13099) trains with, by words and with no model."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from hopweave.scoring.settings import MetricSettings
from hopweave.scoring.steps import score_similarity

Bag = frozenset[str | tuple[str, int]]
"""Words, with each repeat numbered, so that a set's intersection counts a word as often as both steps have it."""

_WORD = re.compile(r"\w+")
_PUBLISHED = MetricSettings(threshold=0.3, matching="greedy")


def overlap_f1(steps: Sequence[str], reference: Sequence[str]) -> float:
    wanted = [_reference_bag(step) for step in reference if step and step.strip()]
    if not (steps and wanted):
        return 0.0
    similarity = np.array([[_overlap(bag, other) for other in wanted] for bag in map(_bag, steps)])
    return score_similarity(similarity, _PUBLISHED).match_f1


def _overlap(one: Bag, other: Bag) -> float:
    return len(one & other) / (len(one) * len(other)) ** 0.5 if one and other else float(one == other)


def _bag(step: str) -> Bag:
    counts = Counter(_WORD.findall(step.lower()))
    repeats = [(word, n) for word, count in counts.items() if count > 1 for n in range(1, count)]
    return frozenset([*counts, *repeats])


_reference_bag = lru_cache(maxsize=1 << 10)(_bag)
