"""This module is CRYSTAL's curriculum (arXiv 2603.13099): format and accuracy, then steps from easy to hard.

The names in `__all__` are public.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import floor
from random import Random
from typing import Any, Literal, Protocol

from hopweave.errors import SettingsError
from hopweave.records import Question, World
from hopweave.scoring.rewards import Reward, accuracy_reward, format_reward, grounded_process_reward

__all__ = ["Curriculum", "difficulty"]

_TYPICAL_OTHER_IMAGES, _TYPICAL_DECOYS = 2, 4
"""Each adds a quarter of a hop, and no number of them adds a half."""


def difficulty(world: World, question: Question) -> float:
    """Rates a question by its hops, plus a fraction that grows with the world's images and its steps' decoys.

    A step's decoys are the facts off the chain that have the predicate of its own.
    """
    used = {step.fact_id for step in question.steps}
    chain = [fact.predicate for fact in world.facts if fact.id in used]
    others = Counter(fact.predicate for fact in world.facts if fact.id not in used)
    decoys = sum(others[predicate] for predicate in chain) / max(len(chain), 1)
    images = max(len(world.images) - 1, 0)
    fraction = (images / (images + _TYPICAL_OTHER_IMAGES) + decoys / (decoys + _TYPICAL_DECOYS)) / 2
    return floor(100 * (question.hops + fraction)) / 100


class TrainerState(Protocol):
    """What is read of the `trainer_state` that TRL passes to a reward."""

    global_step: int
    max_steps: int


@dataclass(frozen=True, kw_only=True)
class Curriculum:
    """The rows and the rewards of a run. Phase 1 takes the share `warm_up` of its steps, and phase 2 pays `process`.

    The trainer must keep the order: give `GRPOConfig` `shuffle_dataset=False`.
    """

    warm_up: float = 0.25
    process: Reward = grounded_process_reward
    seed: int = 0

    def __post_init__(self) -> None:
        if not 0 <= self.warm_up <= 1:
            raise SettingsError(f"warm_up is a share of the steps, from 0 to 1, and cannot be {self.warm_up}")

    def order(self, difficulties: Iterable[float | None], length: int | None = None) -> list[int]:
        """The indexes of the rows to train on: any rows for phase 1, and then the rest from easy to hard.

        `length` is the number of prompts that the run will take, by default each row once. A shorter run gets a sample,
        so that it still ends on the hardest. Rows with no difficulty, such as general data, are spread evenly.
        """
        given, rng = list(difficulties), Random(self.seed)
        length = len(given) if length is None else length
        if not given or length < 1:
            raise SettingsError(f"a curriculum needs rows and a length above 0; it has {len(given)} and {length}")
        rounds, rest = divmod(length, len(given))
        drawn = [row for count in (*[len(given)] * rounds, rest) for row in rng.sample(range(len(given)), count)]
        known = [level for level in given if level is not None] or [0.0]
        start = round(self.warm_up * length)
        drawn[start:] = sorted(drawn[start:], key=lambda row: rng.choice(known) if (d := given[row]) is None else d)
        return drawn

    def phase(self, trainer_state: TrainerState) -> Literal[1, 2]:
        return 1 if trainer_state.global_step < self.warm_up * trainer_state.max_steps else 2

    @property
    def rewards(self) -> list[Reward]:
        """The trainer's `reward_funcs`. The format is paid for throughout."""
        return [format_reward, self.warm_up_reward, self.process_reward]

    def warm_up_reward(self, completions: Sequence[object], trainer_state: TrainerState, **kwargs: Any) -> list[float]:
        """Rewards accuracy, in phase 1 only, since the process reward includes it."""
        return accuracy_reward(completions, **kwargs) if self.phase(trainer_state) == 1 else [0.0] * len(completions)

    def process_reward(self, completions: Sequence[object], trainer_state: TrainerState, **kwargs: Any) -> list[float]:
        """The process reward, in phase 2 alone."""
        return self.process(completions, **kwargs) if self.phase(trainer_state) == 2 else [0.0] * len(completions)
