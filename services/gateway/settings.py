"""This module defines what the gateway needs of a build's settings, or of an evaluation's."""

from typing import Protocol

from hopweave.settings import ModelSettings


class GatewaySettings(Protocol):
    @property
    def models(self) -> ModelSettings: ...
