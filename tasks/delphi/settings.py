"""This module defines the settings of a Delphi run, named as the options of `hopweave delphi` are."""

from pathlib import Path
from typing import Annotated, Any, Self, cast

from pydantic import Field, model_validator

from hopweave.config import anchored
from hopweave.errors import SettingsError
from hopweave.exports.selection import SPLITS
from hopweave.manifest import DELPHI
from hopweave.prompts.templates import Prompts
from hopweave.records import Split
from hopweave.sections import WORD, Endpoint, Integer, ModelName, Section
from hopweave.services.gateway import uncapped
from hopweave.services.sentences import DEFAULT_ENCODER, load_encoder
from hopweave.services.store import Store
from hopweave.services.versions import latest_version
from hopweave.settings import Settings, SourceSettings
from hopweave.validation import flag, only_given, validated

PANEL = 4


class Panelist(Section):
    """A model, written as NAME, or as NAME=URL if it has a server of its own."""

    model: ModelName
    api_base: Endpoint | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_option(cls, given: object) -> object:
        return dict(zip(("model", "api_base"), given.split("=", 1), strict=False)) if isinstance(given, str) else given


class DelphiSettings(Settings):
    """A build whose questions come from a benchmark. It has a build's `out`, `prompts`, `models` and `review`."""

    sources: tuple[SourceSettings, ...] = ()
    benchmark: Path
    media: Path | None = None
    split: tuple[Annotated[Split, WORD], ...] = ()
    limit: Integer | None = Field(default=None, ge=1)

    model: tuple[Panelist, ...] = Field(min_length=1)
    allow_fewer: bool = False
    validator: Panelist
    api_base: Endpoint | None = None
    max_tokens: Integer = Field(default=1024, ge=16)
    encoder: str = DEFAULT_ENCODER
    threshold: float = Field(default=0.45, gt=0, le=1)
    support: Integer | None = Field(default=None, ge=1)

    @model_validator(mode="after")
    def _can_agree(self) -> Self:
        count = len(self.model)
        # Replies are cached by the model's name, so the second would only echo the first.
        if len({writer.model for writer in self.model}) < count:
            raise SettingsError("--model: a model is named twice, and would only agree with itself; name each once")
        if count < PANEL and not self.allow_fewer:
            raise SettingsError(
                f"--model: a panel has {PANEL} models, and this has {count}; name more, or add --allow-fewer. "
                "Fewer models catch fewer of each other's mistakes, so have people review every chain"
            )
        if self.backers > count:
            raise SettingsError(f"--support: must not be greater than the number of models, which is {count}")
        return self

    @property
    def backers(self) -> int:
        """How many models must write a step for it to be kept."""
        return self.support or min(2, len(self.model))

    @property
    def model_names(self) -> list[str]:
        return list(dict.fromkeys(panelist.model for panelist in (*self.model, self.validator)))

    @property
    def method(self) -> dict[str, Any]:
        """Gives the settings that can change a chain. A local encoder has only its name, as datasets are shared."""
        return {
            "models": [writer.model for writer in self.model],
            "validator": self.validator.model,
            "max_tokens": self.max_tokens,
            "encoder": Path(self.encoder).name if Path(self.encoder).is_dir() else self.encoder,
            "threshold": self.threshold,
            "support": self.backers,
        }


def delphi_settings(reviewers: int = 1, **options: Any) -> DelphiSettings:
    """The settings, checked before anything is paid for. People review every split, since all are references."""
    given = only_given(options) | {"review": {"splits": SPLITS, "reviewers": reviewers}}
    settings = validated(DelphiSettings, given, _option)
    settings = cast("DelphiSettings", anchored(settings, Path.cwd()))
    if not settings.benchmark.exists():
        raise SettingsError(f"{settings.benchmark}: no such file or folder")
    if (last := latest_version(Store(settings.out))) and DELPHI not in last.settings:
        raise SettingsError(f"--to: {settings.out} holds a dataset that `hopweave build` made; choose another place")
    if model := uncapped(settings.model_names, settings):
        raise SettingsError(f"--cap-dollars: the price of {model} is not known; add --cap-tokens")
    Prompts(settings.prompts).check()
    load_encoder(settings.encoder)
    return settings


def _option(keys: list[str]) -> str:
    name = keys[1] if keys[0] in ("models", "review") else keys[0]
    return flag("to" if name == "out" else name)
