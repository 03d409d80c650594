"""This module answers each request to a model from the cache, or else sends it once and caches the reply."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import cache
from typing import Self

from hopweave.errors import BuildError, ItemError
from hopweave.manifest import Unanswered, Usage
from hopweave.requests import Item, Reply, Request, Result, TextReply
from hopweave.services.gateway.cache import ReplyCache
from hopweave.services.gateway.calls import ModelCall
from hopweave.services.gateway.concurrency import BackgroundLoop, SingleFlight, map_bounded
from hopweave.services.gateway.meter import UsageMeter
from hopweave.services.gateway.replies import RawReply, parse, prose_in
from hopweave.services.gateway.sender import REJECTIONS, Sender
from hopweave.services.gateway.settings import GatewaySettings
from hopweave.services.gateway.unanswered import UnansweredCounter
from hopweave.services.store import Store

ATTEMPTS = 3

_Note = Callable[[ModelCall, RawReply], None]


class Gateway:
    """The client for all models. Any number of threads may share one, and then share its limits and its cap."""

    def __init__(self, out: str, settings: GatewaySettings, pictures: Store | None = None) -> None:
        """Replies are cached in `out`. Pictures are read from there too, unless they have a store of their own."""
        store = Store(out)
        self._settings = settings
        self._options = cache(settings.models.options_of)
        self._cache = ReplyCache(store)
        self._sender = Sender(pictures or store, self._cache, settings)
        self._fetches: SingleFlight[bytes, RawReply] = SingleFlight()
        self._loop = BackgroundLoop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is not None and not issubclass(kind, Exception):
            self.interrupt()
        self.close()

    @property
    def spent(self) -> list[Usage]:
        """The replies that this gateway paid for. Those that it found in the cache are not among them."""
        return self._sender.meter.usage

    def account(self) -> "Account":
        return Account(self, UsageMeter(self._settings))

    async def ask(self, request: Request, schema: type[Reply], note: _Note | None = None) -> Reply:
        """The validated reply. `note` is shown each raw reply on the way to it. Call this from the work of `map`."""
        call = ModelCall.first(request, schema, self._options(request.model))
        while True:
            raw = await self._fetches.join(call.key, self._fetch, call)
            if note:
                note(call, raw)
            try:
                return parse(raw, schema)
            except ItemError:
                if raw.rejection or call.attempt + 1 == ATTEMPTS:
                    raise
            call = call.again(longer=raw.is_cut_off)

    async def complete(self, request: Request) -> TextReply:
        """The first reply, in free text. It is never asked for again, as a second try would flatter the model."""
        call = ModelCall(request, format=None, attempt=0, options=self._options(request.model))
        return prose_in(await self._fetches.join(call.key, self._fetch, call))

    def map(self, work: Callable[[Item], Awaitable[Result]], items: Sequence[Item]) -> list[Result]:
        """The results in the items' order. The first error ends the rest, once the replies on their way are saved."""
        self._cache.refresh()
        return self._loop.run(self._map(work, items))

    def interrupt(self) -> None:
        """Makes every `map` fail at once, without waiting for the replies on their way. It is called on Ctrl-C."""
        self._loop.call(self._sender.abandon, BuildError("the build was stopped"))

    def close(self) -> None:
        try:
            self._loop.close(self._sender.close)
        finally:
            self._cache.close()

    async def _map(self, work: Callable[[Item], Awaitable[Result]], items: Sequence[Item]) -> list[Result]:
        try:
            # More items than slots, so that a request is always waiting when a slot comes free.
            return await map_bounded(work, items, 2 * self._settings.models.concurrency)
        except Exception:
            await self._sender.drain()
            raise

    async def _fetch(self, call: ModelCall) -> RawReply:
        if call.key in self._cache and (raw := await asyncio.to_thread(self._cache.get, call.key)):
            return raw
        return await self._sender.send(call)


class Account:
    """One job's use of a gateway. It counts the replies that the job rests on, whichever run paid for them."""

    def __init__(self, gateway: Gateway, meter: UsageMeter) -> None:
        self._gateway = gateway
        self._meter = meter
        self._unanswered = UnansweredCounter()
        self._counted: set[bytes] = set()

    @property
    def usage(self) -> list[Usage]:
        return self._meter.usage

    @property
    def turnout(self) -> list[Unanswered]:
        return self._unanswered.turnout

    async def ask(self, request: Request, schema: type[Reply]) -> Reply:
        self._unanswered.ask(request)
        try:
            return await self._gateway.ask(request, schema, self._count)
        except ItemError as error:
            self._unanswered.fail(request, error, is_refusal=error.reason in REJECTIONS.values())
            raise

    async def complete(self, request: Request) -> TextReply:
        self._unanswered.ask(request)
        prose = await self._gateway.complete(request)
        if prose.fault and prose.fault in REJECTIONS.values():
            self._unanswered.fail(request, ItemError(prose.fault, prose.detail), is_refusal=True)
        return prose

    def map(self, work: Callable[[Item], Awaitable[Result]], items: Sequence[Item]) -> list[Result]:
        return self._gateway.map(work, items)

    def _count(self, call: ModelCall, raw: RawReply) -> None:
        if call.key not in self._counted and not raw.rejection:
            self._counted.add(call.key)
            self._meter.add(call.request, raw)
