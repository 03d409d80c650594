"""This module defines the settings of an evaluation, named as the options of `hopweave eval` are."""

import re
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, StringConstraints, ValidationInfo, field_validator, model_validator

from hopweave.config import read_toml
from hopweave.errors import SettingsError
from hopweave.exports.destination import check_destination
from hopweave.exports.selection import FORMS, SPLITS, check_choice
from hopweave.prompts.asking import check_instruction
from hopweave.prompts.evaluation import ORACLES, SETTINGS
from hopweave.prompts.posing import check_choices
from hopweave.scoring.completions import check_pattern
from hopweave.scoring.settings import MetricSettings
from hopweave.sections import WORD, Endpoint, Integer, Location, ModelName, Section, Weight
from hopweave.services.gateway import uncapped
from hopweave.services.store import is_local
from hopweave.settings import ModelSettings
from hopweave.validation import flag, listed, only_given, validated

Words = tuple[Annotated[str, WORD], ...]

_TOP_K = 10


class EvaluationSettings(Section):
    """An evaluation's settings. `model` names those to evaluate, and `models` holds the limits on requests."""

    source: Location
    to: Location = "evaluation"
    media: str | None = None
    version: Integer | None = Field(default=None, ge=1)
    split: Words = ("test",)
    domain: Words = ()
    verified: bool = False
    limit: Integer | None = Field(default=None, ge=1)
    choices: Integer | None = None

    model: tuple[ModelName, ...] = Field(min_length=1)
    api_base: Endpoint | None = None
    setting: Words = ()
    retrieved: tuple[Location, ...] = ()
    top_k: Integer = Field(default=_TOP_K, ge=1)
    form: Annotated[str, WORD] = "cot"
    instruction: str | None = None
    answer_pattern: Annotated[str, StringConstraints(strip_whitespace=False)] | None = None
    max_tokens: Integer = Field(default=1024, ge=1)
    temperature: Weight = 0.0

    models: ModelSettings = ModelSettings()
    metrics: dict[str, Any] = Field(default_factory=dict)
    """The fields of `MetricSettings`."""

    @property
    def run_files(self) -> dict[str, Path]:
        """Each TREC run, by the name of the setting that shows its first results."""
        files = map(Path, self.retrieved)
        return {f"top{self.top_k}-{re.sub(r'[^a-z0-9]+', '-', file.stem.lower())[:60]}": file for file in files}

    @property
    def all_settings(self) -> list[str]:
        """Lists the settings to run. A TREC run replaces the default one, and goes beside any that were named."""
        named = self.setting or (() if self.retrieved else ("both",))
        return [*dict.fromkeys(ORACLES.get(name, name) for name in named), *self.run_files]

    @field_validator("split", "domain", "setting")
    @classmethod
    def _each_name(cls, given: Words, field: ValidationInfo) -> Words:
        names = tuple(listed(given))
        return tuple(SETTINGS) if field.field_name == "setting" and "all" in names else names

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        check_choice("--split", self.split, SPLITS)
        check_choice("--setting", self.setting, [*SETTINGS, *ORACLES, "all"])
        if self.top_k != _TOP_K and not self.retrieved:
            raise SettingsError("--top-k: is for the results of a TREC run; name one with --retrieved")
        if len(self.run_files) < len(set(self.retrieved)):
            raise SettingsError("--retrieved: a setting is named after its file, and two have one name; rename one")
        check_choice("--form", [self.form], FORMS)
        check_instruction(self.instruction, self.form)
        check_pattern(self.answer_pattern)
        check_choices(self.choices)
        MetricSettings(**self.metrics)
        check_destination(self.to, self.source)
        if is_local(self.source) and not Path(self.source).exists():
            raise SettingsError(f"{self.source}: no such file or folder")
        if model := uncapped(self.model, self):
            raise SettingsError(
                f"--cap-dollars: the price of {model} is not known; add --cap-tokens, "
                "or give its price under [models.prices] in the --config file"
            )
        return self


def settings_from(options: dict[str, Any], limits: dict[str, Any], config: Path | None = None) -> EvaluationSettings:
    """Validates the options, where None keeps the default. `limits` override the file's `[models]` table."""
    models = (_models_in(config) if config else {}) | only_given(limits)
    return validated(EvaluationSettings, only_given(options) | {"models": models}, _option)


def _models_in(config: Path) -> dict[str, Any]:
    models = read_toml(config).get("models", {})
    if not isinstance(models, dict):
        raise SettingsError(f"{config}: models: must be a table")
    return models


def _option(keys: list[str]) -> str:
    return {"models": ".".join(keys), "source": "DATASET"}.get(keys[0], flag(keys[0]))
