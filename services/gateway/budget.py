"""This module enforces a run's cap in dollars and tokens. A request first reserves the most it could cost."""

import asyncio
from collections.abc import Iterable
from math import inf
from typing import NamedTuple

from hopweave.errors import ModelError, SettingsError
from hopweave.services.gateway.prices import price
from hopweave.services.gateway.settings import GatewaySettings


class Cost(NamedTuple):
    tokens: int = 0
    dollars: float = 0.0

    def plus(self, other: "Cost", times: int = 1) -> "Cost":
        return Cost(self.tokens + times * other.tokens, self.dollars + times * other.dollars)


def uncapped(models: Iterable[str], settings: GatewaySettings) -> str | None:
    """A model that the cap would not stop, since the cap is in dollars alone and the model has no price."""
    if settings.models.cap_dollars is None or settings.models.cap_tokens is not None:
        return None
    return next((model for model in models if price(model, 0, 0, settings) is None), None)


def check_cap(models: Iterable[str], settings: GatewaySettings) -> None:
    if model := uncapped(models, settings):
        raise SettingsError(
            f"models.cap_dollars: the price of {model} is not known; set models.cap_tokens too, or add "
            f'"{model}" = {{ input = 0.5, output = 1.5 }} (dollars per million tokens) under [models.prices]'
        )


class SpendingCap:
    def __init__(self, settings: GatewaySettings) -> None:
        self._settings = settings
        self._cap_tokens = inf if settings.models.cap_tokens is None else settings.models.cap_tokens
        self._cap_dollars = inf if settings.models.cap_dollars is None else settings.models.cap_dollars
        self._spent = Cost()
        self._reserved = Cost()
        self._settled = asyncio.Event()

    def cost(self, model: str, input_tokens: int, output_tokens: int) -> Cost:
        check_cap([model], self._settings)
        return Cost(input_tokens + output_tokens, price(model, input_tokens, output_tokens, self._settings) or 0.0)

    async def reserve(self, most: Cost) -> None:
        """Reserves a cost. If it does not fit, it waits for the requests in flight, as most use less than reserved."""
        while not self._fits(self._spent.plus(self._reserved).plus(most)):
            if not self._reserved.tokens:
                raise self._reached(most)
            self._settled.clear()
            await self._settled.wait()
        self._reserved = self._reserved.plus(most)

    def settle(self, reserved: Cost, actual: Cost) -> None:
        left = self._reserved.plus(reserved, times=-1)
        self._reserved = left if left.tokens else Cost()
        self._spent = self._spent.plus(actual)
        self._settled.set()

    def _fits(self, total: Cost) -> bool:
        return total.tokens <= self._cap_tokens and total.dollars <= self._cap_dollars

    def _reached(self, most: Cost) -> ModelError:
        if self._spent.tokens + most.tokens > self._cap_tokens:
            cap, spent, wanted = f"cap_tokens = {self._cap_tokens}", f"{self._spent.tokens:,}", f"{most.tokens:,}"
        else:
            cap = f"cap_dollars = {self._cap_dollars:g}"
            spent, wanted = f"${self._spent.dollars:.4f}", f"${most.dollars:.4f}"
        advice = "Every reply is saved: run it again to go on" if self._fits(most) else "Raise the cap to go on"
        return ModelError(
            f"the cap models.{cap} is reached: this run spent {spent}, and the next request could take {wanted}. "
            f"{advice}"
        )
