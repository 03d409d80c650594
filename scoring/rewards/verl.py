"""This module adapts the rewards to verl, which scores one completion at a time."""

from collections.abc import Mapping
from typing import Any

from hopweave.config import suggest
from hopweave.errors import SettingsError
from hopweave.scoring.rewards.functions import BY_NAME


def compute_score(
    data_source: str,
    solution_str: str,
    ground_truth: str,
    extra_info: Mapping[str, Any] | None = None,
    *,
    reward: str = "grounded_process",
    answer_pattern: str | None = None,
    **kwargs: Any,
) -> float:
    """Scores one completion. `ground_truth` is the row's `answer`, and `extra_info` holds its other columns.

    `reward` and `answer_pattern` come from verl's `reward.custom_reward_function.reward_kwargs`.
    """
    if reward not in BY_NAME:
        raise SettingsError(f'the reward "{reward}" is not known; {suggest(reward, BY_NAME)}')
    row = {"reference_steps": None, "evidence": None, **(extra_info or {}), "answer": ground_truth}
    if answer_pattern is not None:
        row["answer_pattern"] = answer_pattern
    return BY_NAME[reward](**{name: [value] for name, value in row.items()} | {"completions": [solution_str]})[0]
