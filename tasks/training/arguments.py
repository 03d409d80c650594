"""This module builds the arguments of TRL's trainers that the recipes share."""

from dataclasses import fields
from typing import Any

from hopweave.config import suggest
from hopweave.errors import SettingsError
from hopweave.tasks.training.folder import TrainingFolder
from hopweave.tasks.training.machine import has_bfloat16
from hopweave.tasks.training.settings import TrainingSettings


def arguments_of(config: Any, settings: TrainingSettings, device: str, **own: Any) -> Any:
    """An instance of `config`: the shared arguments, then the recipe's `own`, then the user's."""
    known = [field.name for field in fields(config)]
    for name in (name for name in settings.trainer if name not in known):
        raise SettingsError(f'--trainer: {config.__name__} has no "{name}"; {suggest(name, known)}')
    shared = {
        "output_dir": str(TrainingFolder(settings.to).checkpoints),
        "seed": settings.seed,
        "learning_rate": settings.learning_rate,
        "gradient_accumulation_steps": settings.batch_size,
        # The rows are laid out for the whole run, repeats and all.
        "num_train_epochs": 1,
        "remove_unused_columns": False,
        "use_cpu": device == "cpu",
        "bf16": has_bfloat16(device),
        "activation_checkpointing": device != "cpu",
        "logging_steps": 1,
        "save_steps": 10 if device == "cpu" else 100,
        "save_total_limit": 2,
        "report_to": "none",
    }
    try:
        return config(**shared | own | settings.trainer)
    except (ValueError, TypeError) as error:
        raise SettingsError(f"--trainer: {config.__name__} refuses its arguments ({error})") from error
