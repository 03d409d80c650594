"""Everything that a request waits for before it is sent, and gives back afterwards."""

import time
from dataclasses import dataclass

from hopweave.errors import HopweaveError
from hopweave.services.gateway.budget import Budget, Cost
from hopweave.services.gateway.calls import Call
from hopweave.services.gateway.concurrency import Halt
from hopweave.services.gateway.endpoints import Endpoint
from hopweave.services.gateway.faults import Fault, Kind
from hopweave.services.gateway.limits import Pace, Slots
from hopweave.services.gateway.replies import RawReply
from hopweave.services.gateway.settings import GatewaySettings
from hopweave.services.gateway.wire import input_tokens


@dataclass(frozen=True)
class Ticket:
    """Leave to send one request. It holds a slot and a share of the cap until it is handed back."""

    endpoint: Endpoint
    reserved: Cost
    sent_at: float


class Admission:
    def __init__(self, settings: GatewaySettings, halt: Halt) -> None:
        self._halt = halt
        self._budget = Budget(settings)
        self._slots = Slots(settings.models.concurrency)
        self._requests = Pace(settings.models.requests_per_minute, halt)
        self._tokens = Pace(settings.models.tokens_per_minute, halt)

    async def admit(self, call: Call, endpoint: Endpoint) -> Ticket:
        await self._slots.take()
        try:
            await self._wait_for(endpoint)
            most = await self._reserve(call)
        except BaseException:
            self._slots.release()
            raise
        return Ticket(endpoint, most, time.monotonic())

    def hand_back(self, ticket: Ticket, outcome: RawReply | Fault | None) -> None:
        """`outcome` is None for a request that was never sent, or never waited for."""
        endpoint, cost = ticket.endpoint, Cost()
        if isinstance(outcome, RawReply):
            cost = self._budget.cost(endpoint.model, outcome.input_tokens, outcome.output_tokens)
            endpoint.has_answered = True
            endpoint.breaker.record(ticket.sent_at, failed=False)
            self._slots.grow()
        elif outcome and outcome.kind is Kind.THROTTLED:
            endpoint.breaker.pause(outcome.retry_after or 0.0)
            self._slots.shrink(ticket.sent_at)
        elif outcome and outcome.kind in (Kind.TRANSIENT, Kind.UNREACHABLE):
            endpoint.breaker.record(ticket.sent_at, failed=True)
            endpoint.outage = outcome if endpoint.breaker.is_broken else None
        self._budget.settle(ticket.reserved, cost)
        self._tokens.refund(ticket.reserved.tokens - cost.tokens)
        self._slots.release()

    async def _wait_for(self, endpoint: Endpoint) -> None:
        self._halt.check()
        while wait := endpoint.breaker.wait:
            await self._halt.sleep(wait)
        if endpoint.outage:
            raise endpoint.explain(endpoint.outage)

    async def _reserve(self, call: Call) -> Cost:
        try:
            most = self._budget.cost(call.request.model, input_tokens(call), call.max_tokens)
            await self._tokens.take(most.tokens)
            await self._requests.take(1)
            await self._budget.reserve(most)
        except HopweaveError as error:
            raise self._halt.set(error) from None
        return most
