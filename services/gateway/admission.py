"""This module holds each request back until every limit allows it, and frees its share afterwards."""

import time
from dataclasses import dataclass

from hopweave.errors import HopweaveError
from hopweave.services.gateway.budget import Cost, SpendingCap
from hopweave.services.gateway.calls import ModelCall
from hopweave.services.gateway.concurrency import StopSignal
from hopweave.services.gateway.endpoints import Endpoint
from hopweave.services.gateway.faults import Fault, FaultKind
from hopweave.services.gateway.limits import ConcurrencyLimiter, RateLimiter
from hopweave.services.gateway.replies import RawReply
from hopweave.services.gateway.settings import GatewaySettings
from hopweave.services.gateway.wire import input_tokens


@dataclass(frozen=True)
class Permit:
    """The permission to send one request. It holds a concurrency slot and part of the cap until handed back."""

    endpoint: Endpoint
    reserved: Cost
    sent_at: float


class Admission:
    def __init__(self, settings: GatewaySettings, stop_signal: StopSignal) -> None:
        self._stop_signal = stop_signal
        self._budget = SpendingCap(settings)
        self._slots = ConcurrencyLimiter(settings.models.concurrency)
        self._requests = RateLimiter(settings.models.requests_per_minute, stop_signal)
        self._tokens = RateLimiter(settings.models.tokens_per_minute, stop_signal)

    async def admit(self, call: ModelCall, endpoint: Endpoint) -> Permit:
        await self._slots.take()
        try:
            await self._wait_for(endpoint)
            most = await self._reserve(call)
        except BaseException:
            self._slots.release()
            raise
        return Permit(endpoint, most, time.monotonic())

    def hand_back(self, permit: Permit, outcome: RawReply | Fault | None) -> None:
        """Frees a permit and records its `outcome`, which is None if the request was never sent or awaited."""
        endpoint, cost = permit.endpoint, Cost()
        if isinstance(outcome, RawReply):
            cost = self._budget.cost(endpoint.model, outcome.input_tokens, outcome.output_tokens)
            endpoint.has_answered = True
            endpoint.breaker.record(permit.sent_at, failed=False)
            self._slots.grow()
        elif outcome and outcome.kind is FaultKind.THROTTLED:
            endpoint.breaker.pause(outcome.retry_after or 0.0)
            self._slots.shrink(permit.sent_at)
        elif outcome and outcome.kind in (FaultKind.TRANSIENT, FaultKind.UNREACHABLE):
            endpoint.breaker.record(permit.sent_at, failed=True)
            endpoint.outage = outcome if endpoint.breaker.is_broken else None
        self._budget.settle(permit.reserved, cost)
        self._tokens.refund(permit.reserved.tokens - cost.tokens)
        self._slots.release()

    async def _wait_for(self, endpoint: Endpoint) -> None:
        self._stop_signal.check()
        while wait := endpoint.breaker.wait:
            await self._stop_signal.sleep(wait)
        if endpoint.outage:
            raise endpoint.explain(endpoint.outage)

    async def _reserve(self, call: ModelCall) -> Cost:
        try:
            most = self._budget.cost(call.request.model, input_tokens(call), call.max_tokens)
            await self._tokens.take(most.tokens)
            await self._requests.take(1)
            await self._budget.reserve(most)
        except HopweaveError as error:
            raise self._stop_signal.set(error) from None
        return most
