"""This module defines the settings of `hopweave train`, named as its options are, and their presets."""

import json
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from hopweave.errors import SettingsError
from hopweave.exports.destination import check_destination
from hopweave.exports.selection import FORMS, check_choice
from hopweave.sections import WORD, Integer, Location, Section
from hopweave.validation import flag, only_given, validated

Recipe = Literal["sft", "grpo"]

_SMALL = {"model": "HuggingFaceTB/SmolVLM-256M-Instruct", "image_size": 256, "rank": 8}
_LARGE = {"model": "Qwen/Qwen2.5-VL-3B-Instruct", "rank": 16}
PRESETS: Mapping[str, Mapping[Recipe, Mapping[str, Any]]] = {
    "gpu": {
        "sft": _LARGE | {"form": "both", "learning_rate": 1e-4, "batch_size": 16},
        "grpo": _LARGE | {"form": "cot", "learning_rate": 1e-5, "batch_size": 4, "steps": 1000},
    },
    "cpu": {
        "sft": _SMALL | {"form": "both", "learning_rate": 2e-3, "batch_size": 2, "steps": 40},
        "grpo": _SMALL
        | {"form": "cot", "learning_rate": 1e-4, "batch_size": 1, "steps": 4, "generations": 4, "max_tokens": 96},
    },
}


class TrainingSettings(Section):
    """A training run's settings. `batch_size` counts prompts per step. With no `steps`, each row is used once."""

    recipe: Recipe
    preset: str
    source: Location
    to: Location
    version: Integer | None = Field(default=None, ge=1)
    domain: tuple[Annotated[str, WORD], ...] = ()
    form: Annotated[str, WORD]
    general: str | None = Field(default=None, min_length=1)
    general_share: float = Field(default=0.5, gt=0, lt=1)

    model: str = Field(min_length=1)
    image_size: Integer | None = Field(default=None, ge=64, multiple_of=64)
    rank: Integer = Field(ge=1)
    learning_rate: float = Field(gt=0, allow_inf_nan=False)
    batch_size: Integer = Field(ge=1)
    steps: Integer | None = Field(default=None, ge=1)
    seed: Integer = Field(default=0, ge=0, lt=2**32)

    reward: Annotated[Literal["grounded_process", "causal_process", "additive"], WORD] = "grounded_process"
    warm_up: float = Field(default=0.25, ge=0, le=1)
    generations: Integer = Field(default=8, ge=2)
    max_tokens: Integer = Field(default=512, ge=1)

    trainer: dict[str, Any] = Field(default_factory=dict)
    """Fields of TRL's `SFTConfig` or `GRPOConfig`, which go over the recipe's."""

    @field_validator("trainer", mode="before")
    @classmethod
    def _from_pairs(cls, given: Mapping[str, Any] | Iterable[str]) -> Mapping[str, Any]:
        return given if isinstance(given, Mapping) else dict(map(_pair, given))

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        check_choice("--form", [self.form], FORMS)
        if any(key.endswith("hub_token") for key in self.trainer):
            raise SettingsError("--trainer: a token would be saved with the run's settings; set HF_TOKEN instead")
        check_destination(self.to, self.source)
        return self


def settings_from(recipe: Recipe, preset: str, **options: Any) -> TrainingSettings:
    """Validates the options over a preset's values. An option that is None keeps the preset's value."""
    preset = preset.strip().lower()
    check_choice("--preset", [preset], PRESETS)
    given = only_given(options)
    if "general_share" in given and "general" not in given:
        raise SettingsError("--general-share: there is no general data to mix in; name it with --general")
    return validated(
        TrainingSettings, {"recipe": recipe, "preset": preset, **PRESETS[preset][recipe], **given}, _option
    )


def _pair(text: str) -> tuple[str, Any]:
    key, equals, value = (part.strip() for part in text.partition("="))
    if not (key and equals):
        raise ValueError("must be KEY=VALUE, such as weight_decay=0.01")
    try:
        return key, json.loads(value.lower() if value in {"True", "False"} else value)
    except ValueError:
        return key, value


def _option(keys: list[str]) -> str:
    return "DATASET" if keys[0] == "source" else flag(keys[0])
