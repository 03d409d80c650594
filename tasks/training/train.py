"""This module runs a training: it exports the train split, trains adapters on it, and saves the model."""

import math
import time
from typing import Any

from msgspec.structs import replace

from hopweave.services.dataset import Dataset, open_dataset
from hopweave.tasks.training import grpo, sft
from hopweave.tasks.training.folder import TrainingFolder, TrainingOutcome, TrainingRecord
from hopweave.tasks.training.general import GeneralData
from hopweave.tasks.training.machine import check_installed, device_for
from hopweave.tasks.training.models import load_model, save_model, weight_change, with_adapters
from hopweave.tasks.training.rows import RowLocation, dataset_of, mix
from hopweave.tasks.training.settings import TrainingSettings
from hopweave.tasks.upkeep.export import export

# A recipe has the `COLUMNS` that its trainer reads, the `order` of the export's rows, and its `trainer`.
RECIPES = {"sft": sft, "grpo": grpo}


def train(settings: TrainingSettings) -> TrainingOutcome:
    """Trains a model. A stopped run goes on from its last checkpoint, and a finished one is not repeated."""
    dataset, folder = open_dataset(settings.source, settings.version), TrainingFolder(settings.to)
    record = TrainingRecord(
        settings=settings.model_dump(mode="json", exclude={"to", "version"}), version_id=dataset.manifest.id
    )
    if trained := folder.finished(record):
        return trained
    check_installed()
    device = device_for(settings.preset)
    folder.write(record)

    from huggingface_hub import constants
    from transformers import set_seed

    # TRL would report each trainer that it makes. The variable of this name is read only once, on import.
    constants.HF_HUB_DISABLE_TELEMETRY = True
    places, rows = _rows(dataset, folder, settings)
    model, processor = load_model(settings.model, device, settings.image_size)
    set_seed(settings.seed)
    model = with_adapters(model, settings.rank)
    trainer = RECIPES[settings.recipe].trainer(model, processor, rows, settings)
    start = time.monotonic()
    trainer.train(resume_from_checkpoint=folder.last_checkpoint())
    trained = TrainingOutcome(
        steps=trainer.state.global_step,
        rows=len(places),
        general_rows=sum(place.is_general for place in places),
        weight_change=weight_change(model),
        dtype=str(model.dtype).removeprefix("torch."),
        seconds=time.monotonic() - start,
        log=trainer.state.log_history,
    )
    save_model(model, processor, folder.adapter, folder.model)
    folder.write(replace(record, trained=trained))
    folder.tidy()
    return trained


def _rows(dataset: Dataset, folder: TrainingFolder, settings: TrainingSettings) -> tuple[list[RowLocation], Any]:
    from datasets import disable_progress_bars, load_dataset

    # They would call the reading of a local export a download.
    disable_progress_bars()
    recipe, format = RECIPES[settings.recipe], f"trl-{settings.recipe}"
    general = GeneralData(settings.general, settings.recipe, folder.cache) if settings.general else None
    export(dataset, format, folder.export, splits=["train"], domains=settings.domain, form=settings.form)
    exported = load_dataset(str(folder.export.absolute()), split="train", cache_dir=str(folder.cache))
    own_share = 1 - settings.general_share if general else 1
    total = settings.steps * settings.batch_size if settings.steps else round(len(exported) / own_share)
    order = recipe.order(exported, math.ceil(round(total * own_share, 6)), settings)
    places = mix(order, total, len(general) if general else 0, settings.seed)
    return places, dataset_of(places, exported, general, recipe.COLUMNS)
