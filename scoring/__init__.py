"""This package holds the answer and step metrics, and the rewards. It imports neither Prefect nor litellm.

The names in `__all__` are the public API, with those of `hopweave.scoring.rewards`.
"""

from hopweave.scoring.answers import Key, is_right, token_f1
from hopweave.scoring.completions import Completion, parse
from hopweave.scoring.results import Diagnosis, ReplyScore, Result
from hopweave.scoring.samples import Sample, ScoringInput, score_samples
from hopweave.scoring.settings import MetricSettings
from hopweave.scoring.steps import StepScores, score_steps
from hopweave.scoring.totals import mean_scores

__all__ = [
    "Completion",
    "Diagnosis",
    "Key",
    "MetricSettings",
    "ReplyScore",
    "Result",
    "Sample",
    "ScoringInput",
    "StepScores",
    "is_right",
    "mean_scores",
    "parse",
    "score_samples",
    "score_steps",
    "token_f1",
]
