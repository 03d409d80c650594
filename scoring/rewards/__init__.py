"""This package holds rewards for reinforcement learning, as TRL's `GRPOTrainer` and verl call them.

Each takes the completions and, by name, the columns of `hopweave export --format trl-grpo`. It gives a figure from 0
to 1 for each completion, and no completion makes it raise.
"""

from hopweave.scoring.rewards.functions import (
    Reward,
    accuracy_reward,
    additive_reward,
    causal_process_reward,
    format_reward,
    grounded_process_reward,
)
from hopweave.scoring.rewards.verl import compute_score

__all__ = [
    "Reward",
    "accuracy_reward",
    "additive_reward",
    "causal_process_reward",
    "compute_score",
    "format_reward",
    "grounded_process_reward",
]
