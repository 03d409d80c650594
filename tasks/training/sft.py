"""This recipe is supervised fine-tuning on direct and chain-of-thought replies, as in CRIT (arXiv 2604.01634)."""

from itertools import islice
from typing import Any

from hopweave.tasks.training.arguments import arguments_of
from hopweave.tasks.training.rows import shuffled
from hopweave.tasks.training.settings import TrainingSettings

COLUMNS = ("id", "prompt", "completion", "images")


def order(exported: Any, count: int, settings: TrainingSettings) -> list[int]:
    return list(islice(shuffled(len(exported), settings.seed), count))


def trainer(model: Any, processor: Any, rows: Any, settings: TrainingSettings) -> Any:
    from trl import SFTConfig, SFTTrainer

    arguments = arguments_of(
        SFTConfig,
        settings,
        model.device.type,
        # Prompts differ so much in length that padding would cost more than a wider batch gains.
        per_device_train_batch_size=1,
        # Truncation would cut off the reply, which comes last.
        max_length=None,
        lr_scheduler_type="cosine",
        warmup_steps=len(rows) // settings.batch_size // 30,
    )
    return SFTTrainer(model=model, processing_class=processor, train_dataset=rows, args=arguments)
