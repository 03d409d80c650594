"""This module limits how many requests are sent at once, and how fast."""

import asyncio
import time

from hopweave.services.gateway.concurrency import StopSignal

_SHRINK = 0.7
_GROWTH = 0.1


class ConcurrencyLimiter:
    """Bounds the requests in flight. The bound falls when a server says "too many", and creeps back as replies come."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._bound = float(most)
        self._taken = 0
        self._shrunk_at = 0.0
        self._line = asyncio.Lock()
        self._freed = asyncio.Event()

    async def take(self) -> None:
        async with self._line:
            while self._taken >= int(self._bound):
                self._freed.clear()
                await self._freed.wait()
            self._taken += 1

    def release(self) -> None:
        self._taken -= 1
        self._freed.set()

    def grow(self) -> None:
        self._bound = min(self._most, self._bound + _GROWTH)

    def shrink(self, sent_at: float) -> None:
        """Lowers the bound, unless the throttled request was sent before the bound was last lowered."""
        if sent_at > self._shrunk_at:
            self._bound = max(1.0, self._bound * _SHRINK)
            self._shrunk_at = time.monotonic()


class RateLimiter:
    """Spreads a limit per minute evenly, because providers enforce theirs over seconds too."""

    def __init__(self, per_minute: int | None, stop_signal: StopSignal) -> None:
        self._seconds_each = 60 / per_minute if per_minute else 0.0
        self._stop_signal = stop_signal
        self._free_at = 0.0
        self._line = asyncio.Lock()

    async def take(self, amount: int) -> None:
        if not self._seconds_each:
            return
        async with self._line:
            # In short naps, since a refund may bring the turn forward.
            while (wait := self._free_at - time.monotonic()) > 0:
                await self._stop_signal.sleep(min(wait, 0.25))
            self._free_at = time.monotonic() + amount * self._seconds_each

    def refund(self, amount: int) -> None:
        self._free_at -= amount * self._seconds_each
