"""This module defines the settings of the metrics. The defaults are those of CRYSTAL's paper."""

from typing import Any, Literal, Self, get_args

from msgspec import Struct

from hopweave.errors import SettingsError
from hopweave.scoring.answers import Normalisation
from hopweave.services.sentences import DEFAULT_ENCODER

Order = Literal["lis", "kendall"]
Matching = Literal["greedy", "optimal"]


class MetricSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The settings of the metrics. With no `encoder`, steps are not matched, and nothing is downloaded."""

    encoder: str | None = DEFAULT_ENCODER
    threshold: float = 0.35
    alpha: float = 0.3
    order: Order = "lis"
    matching: Matching = "greedy"
    normalisation: Normalisation = "hopweave"

    @classmethod
    def given(cls, **options: Any) -> Self:
        """Makes settings from a command's options, where None keeps the default and the encoder "none" means none."""
        given = {name: value for name, value in options.items() if value is not None}
        if given.get("encoder", "").lower() == "none":
            given["encoder"] = None
        return cls(**given)

    def __post_init__(self) -> None:
        for name in ("threshold", "alpha"):
            if not 0 <= getattr(self, name) <= 1:
                raise SettingsError(f"{name} is {getattr(self, name)}; it must be from 0 to 1")
        for name, kind in (("order", Order), ("matching", Matching), ("normalisation", Normalisation)):
            if getattr(self, name) not in get_args(kind):
                raise SettingsError(f'{name} is "{getattr(self, name)}"; choose {" or ".join(get_args(kind))}')
