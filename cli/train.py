"""This module defines the `train` commands. An option that is left out takes the preset's value."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from hopweave.cli import terminal
from hopweave.cli.help import group
from hopweave.cli.options import Domains, Out, Version, option
from hopweave.graphs.words import counted

if TYPE_CHECKING:
    from hopweave.tasks.training.settings import Recipe

app = group("Train a vision model on a dataset's train split.")


To = Annotated[str, option("DIR", "A new folder for the model, or that of a run to go on with.")]
Preset = Annotated[str, option("gpu|cpu", "Qwen2.5-VL-3B on a GPU, or a short run of SmolVLM-256M on a CPU.")]
Model = Annotated[str | None, option("M", "Not the preset's model, but this one, on Hugging Face or in a folder.")]
Steps = Annotated[int | None, option("N", "Optimiser steps.")]
BatchSize = Annotated[int | None, option("N", "Prompts in one step.")]
LearningRate = Annotated[float | None, option("R", "The highest learning rate.")]
Rank = Annotated[int | None, option("N", "The rank of the LoRA adapters.")]
ImageSize = Annotated[int | None, option("N", "For SmolVLM: show each image as one tile of N by N pixels.")]
General = Annotated[str | None, option("DATA", "General data to mix in: a file, a folder or a Hugging Face name.")]
GeneralShare = Annotated[float | None, option("S", "Its share of the rows; 0.5 if left out.")]
Seed = Annotated[int | None, option("N", "Seeds the adapters, the order of the rows and the sampling.")]
Trainer = Annotated[list[str] | None, option("KEY=VALUE", "Any argument of TRL's trainer. May be repeated.")]


@app.command()
def sft(
    context: typer.Context,
    source: Out,
    to: To = "trained-sft",
    preset: Preset = "gpu",
    model: Model = None,
    form: Annotated[str | None, option("direct|cot|both", "The forms to train on; both if left out.")] = None,
    domain: Domains = None,
    version: Version = None,
    general: General = None,
    general_share: GeneralShare = None,
    steps: Steps = None,
    batch_size: BatchSize = None,
    learning_rate: LearningRate = None,
    rank: Rank = None,
    image_size: ImageSize = None,
    seed: Seed = None,
    trainer: Trainer = None,
) -> None:
    """Fine-tune with LoRA, on the answers alone and on the chains of thought."""
    _train("sft", context.params)


@app.command()
def grpo(
    context: typer.Context,
    source: Out,
    to: To = "trained-grpo",
    preset: Preset = "gpu",
    model: Model = None,
    reward: Annotated[str | None, option("R", "grounded_process (the default), causal_process or additive.")] = None,
    warm_up: Annotated[float | None, option("S", "The share of steps that reward format and answer only.")] = None,
    generations: Annotated[int | None, option("N", "Completions that are compared for each prompt.")] = None,
    max_tokens: Annotated[int | None, option("N", "The length at which a completion is cut off.")] = None,
    domain: Domains = None,
    version: Version = None,
    general: General = None,
    general_share: GeneralShare = None,
    steps: Steps = None,
    batch_size: BatchSize = None,
    learning_rate: LearningRate = None,
    rank: Rank = None,
    image_size: ImageSize = None,
    seed: Seed = None,
    trainer: Trainer = None,
) -> None:
    """Train with GRPO: first for format and answer, then with the Causal Process Reward from easy to hard."""
    _train("grpo", context.params)


def _train(recipe: "Recipe", options: dict[str, Any]) -> None:
    from hopweave.tasks.training.folder import TrainingFolder
    from hopweave.tasks.training.settings import settings_from
    from hopweave.tasks.training.train import train

    settings = settings_from(recipe, **options)
    trained = train(settings)
    general = f", {trained.general_rows:,} of them general" if settings.general else ""
    terminal.say(f"Took {counted(trained.steps, 'step')} on {counted(trained.rows, 'row')}{general}.")
    if trained.weight_change:
        terminal.say(f"The adapted weights moved by {trained.weight_change:.3%} of their norm.")
    else:
        terminal.complain(
            "the weights did not move. GRPO learns nothing while all the completions of a prompt earn the same; "
            "start it from a model that `hopweave train sft` wrote",
            "warning",
        )
    terminal.say(
        f"The model is in {TrainingFolder(settings.to).model}. Serve it, and `hopweave eval` scores it.", "bold green"
    )
