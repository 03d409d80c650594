"""This recipe is GRPO with the Causal Process Reward and the curriculum of CRYSTAL (arXiv 2603.13099)."""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

from hopweave.scoring.curriculum import Curriculum
from hopweave.scoring.rewards.functions import BY_NAME
from hopweave.tasks.training.arguments import arguments_of
from hopweave.tasks.training.settings import TrainingSettings

_FOR_REWARDS = ("form", "answer", "aliases", "answer_type", "answer_items", "reference_steps", "evidence")
COLUMNS = ("id", "prompt", "images", "difficulty", *_FOR_REWARDS)


def order(exported: Any, count: int, settings: TrainingSettings) -> list[int]:
    return _curriculum(settings).order(exported["difficulty"], count)


def trainer(model: Any, processor: Any, rows: Any, settings: TrainingSettings) -> Any:
    from trl import GRPOConfig, GRPOTrainer

    arguments = arguments_of(
        GRPOConfig,
        settings,
        model.device.type,
        # Left to shuffle, the trainer would undo the curriculum.
        shuffle_dataset=False,
        # A pass then holds the completions of one prompt, and a step has `batch_size` passes.
        per_device_train_batch_size=settings.generations,
        # TRL cannot generate for prompts with images and prompts with none at once, and general rows may have none.
        steps_per_generation=1 if settings.general else settings.batch_size,
        num_generations=settings.generations,
        max_completion_length=settings.max_tokens,
        # A rate that decays would leave least to the hardest questions, which come last.
        lr_scheduler_type="constant",
    )
    rewards = [*_curriculum(settings).rewards, _note_difficulty]
    return GRPOTrainer(model, rewards, processing_class=processor, train_dataset=rows, args=arguments)


def _note_difficulty(
    difficulty: Sequence[float | None], log_metric: Callable[[str, float], None], **kwargs: Any
) -> list[float]:
    """Logs the difficulty of the rows drawn. It poses as a reward of 0, since only rewards are shown the rows."""
    if known := [level for level in difficulty if level is not None]:
        log_metric("difficulty", fmean(known))
    return [0.0] * len(difficulty)


def _curriculum(settings: TrainingSettings) -> Curriculum:
    return Curriculum(warm_up=settings.warm_up, process=BY_NAME[settings.reward], seed=settings.seed)
