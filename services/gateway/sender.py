"""This module sends the calls that are not in the cache, and makes sure that every paid reply is kept."""

import asyncio
import re

from hopweave.errors import BuildError
from hopweave.services.gateway.admission import Admission, Permit
from hopweave.services.gateway.cache import ReplyCache
from hopweave.services.gateway.calls import ModelCall
from hopweave.services.gateway.concurrency import StopSignal
from hopweave.services.gateway.endpoints import Endpoint
from hopweave.services.gateway.faults import Fault, FaultKind
from hopweave.services.gateway.meter import UsageMeter
from hopweave.services.gateway.pictures import RequestImages
from hopweave.services.gateway.replies import RawReply
from hopweave.services.gateway.retries import retrying
from hopweave.services.gateway.secrets import Secrets
from hopweave.services.gateway.settings import GatewaySettings
from hopweave.services.gateway.transports import Transports
from hopweave.services.gateway.wire import Dialect, body_of, reply_in
from hopweave.services.store import Store

REJECTIONS = {
    FaultKind.TOO_LONG: "prompt too long",
    FaultKind.POLICY: "content policy",
    FaultKind.PICTURE: "image refused",
    FaultKind.INVALID: "request refused",
}
# It differs each time, and would make a new version out of the same refusal.
_REQUEST_ID = re.compile(r"\breq_\w+|\b[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}\b")
_FATAL = {FaultKind.KEY, FaultKind.QUOTA, FaultKind.MODEL, FaultKind.PROVIDER, FaultKind.BLIND}


class Sender:
    def __init__(self, store: Store, cache: ReplyCache, settings: GatewaySettings) -> None:
        self.meter = UsageMeter(settings)
        self._pictures = RequestImages(store)
        self._cache = cache
        self._stop_signal = StopSignal()
        self._secrets = Secrets()
        self._admission = Admission(settings, self._stop_signal)
        self._transports = Transports(settings.models.timeout, self._secrets)
        self._endpoints: dict[tuple[str, str | None], Endpoint] = {}
        self._flights: set[asyncio.Task[RawReply | Exception]] = set()

    async def send(self, call: ModelCall) -> RawReply:
        address = call.request.model, call.request.api_base
        endpoint = self._endpoints.get(address) or self._endpoints.setdefault(address, Endpoint(*address))
        try:
            return await self._negotiate(call, endpoint)
        except Fault as fault:
            if fault.kind in REJECTIONS:
                # It is not cached: it cost nothing, and its cause may be mended on the server.
                return RawReply(rejection=REJECTIONS[fault.kind], refusal=_REQUEST_ID.sub("[id]", fault.summary))
            raise endpoint.explain(fault) from None

    async def drain(self) -> None:
        """Waits for the requests that are on their way now."""
        if self._flights:
            await asyncio.wait(self._flights)

    def abandon(self, error: Exception) -> None:
        self._stop_signal.set(error)
        for flight in self._flights:
            flight.cancel()

    async def close(self) -> None:
        self._stop_signal.set(BuildError("the gateway is closed"))
        await self.drain()
        await self._transports.close()

    async def _negotiate(self, call: ModelCall, endpoint: Endpoint) -> RawReply:
        """Tries plainer forms of the request while the server calls it invalid, and remembers the one that works."""
        dialect = known = endpoint.dialect
        while True:
            try:
                raw: RawReply = await retrying(endpoint, self._stop_signal)(self._try, call, endpoint, dialect)
            except Fault as fault:
                if fault.kind is not FaultKind.INVALID or (plainer := dialect.after(fault.text, call)) is None:
                    raise
                dialect = plainer
            else:
                if dialect != known:
                    endpoint.dialect = dialect
                return raw

    async def _try(self, call: ModelCall, endpoint: Endpoint, dialect: Dialect) -> RawReply:
        permit = await self._admission.admit(call, endpoint)
        # A task of its own, which goes on when the caller is cancelled: a request that is sent will be charged for.
        flight = asyncio.create_task(self._fly(call, dialect, permit))
        self._flights.add(flight)
        flight.add_done_callback(lambda _: self._land(flight, permit))
        await asyncio.wait([flight])
        if flight.cancelled():
            self._stop_signal.check()
        if isinstance(outcome := flight.result(), Exception):
            raise outcome
        return outcome

    async def _fly(self, call: ModelCall, dialect: Dialect, permit: Permit) -> RawReply | Exception:
        """Sends a call and caches its reply. An error is returned, since nobody may be left to catch it."""
        endpoint = permit.endpoint
        try:
            transport = await self._transports.to(endpoint)
            urls = await asyncio.to_thread(self._pictures.data_urls, call.request) if call.request.pictures else {}
            self._stop_signal.check()
            self._cache.check()
            completion = await transport.post(endpoint.model, endpoint.api_base, body_of(call, dialect, urls))
            raw = reply_in(completion, call, self._secrets)
        except Fault as fault:
            return self._stop_signal.set(endpoint.explain(fault)) if fault.kind in _FATAL else fault
        except Exception as error:
            return error
        self._cache.put(call.key, raw)
        self.meter.add(call.request, raw)
        return raw

    def _land(self, flight: asyncio.Task[RawReply | Exception], permit: Permit) -> None:
        self._flights.remove(flight)
        outcome = None if flight.cancelled() else flight.result()
        self._admission.hand_back(permit, outcome if isinstance(outcome, RawReply | Fault) else None)
