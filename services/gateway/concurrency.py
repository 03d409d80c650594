"""This module holds the gateway's asyncio helpers. Nothing here knows of models."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Coroutine, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from hopweave.requests import Item, Result

Key = TypeVar("Key", bound=Hashable)

# These threads wait for the store, so there are more of them than cores.
_IO_THREADS = 32


class BackgroundLoop:
    """An event loop in a thread of its own, to which other threads hand their work."""

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._loop.set_default_executor(ThreadPoolExecutor(_IO_THREADS, "gateway-io"))
        self._thread = threading.Thread(target=self._loop.run_forever, name="gateway", daemon=True)
        self._thread.start()

    def run(self, work: Coroutine[Any, Any, Result]) -> Result:
        if threading.current_thread() is self._thread:
            work.close()
            raise RuntimeError("map would wait for itself if called from its own work; use asyncio.gather there")
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def call(self, function: Callable[[Item], object], argument: Item) -> None:
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(function, argument)

    def close(self, last: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Runs `last`, then cancels whatever is left."""
        if self._loop.is_closed():
            return
        self.run(last())
        self.run(_cancel_others())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()


async def map_bounded(work: Callable[[Item], Awaitable[Result]], items: Sequence[Item], bound: int) -> list[Result]:
    """Works on at most `bound` items at once. The first error cancels the rest, and is raised as it is."""
    results: dict[int, Result] = {}
    queue = enumerate(items)

    async def worker() -> None:
        for index, item in queue:
            results[index] = await work(item)

    workers = [asyncio.create_task(worker()) for _ in range(min(bound, len(items)))]
    try:
        await asyncio.gather(*workers)
    finally:
        await _cancel(workers)
    return [results[index] for index in range(len(items))]


@dataclass
class _SharedTask(Generic[Result]):
    task: asyncio.Task[Result]
    waiters: int = 0


class SingleFlight(Generic[Key, Result]):
    """Runs one task for all who ask for the same key at once, and cancels it when the last of them leaves."""

    def __init__(self) -> None:
        self._runs: dict[Key, _SharedTask[Result]] = {}

    async def join(self, key: Key, start: Callable[[Item], Coroutine[Any, Any, Result]], argument: Item) -> Result:
        if key not in self._runs:
            self._runs[key] = _SharedTask(asyncio.create_task(start(argument)))
        run = self._runs[key]
        run.waiters += 1
        try:
            return await asyncio.shield(run.task)
        finally:
            run.waiters -= 1
            if not run.waiters:
                del self._runs[key]
                run.task.cancel()


class StopSignal:
    """Holds the error that has stopped the run, if one has, and wakes everything that sleeps on it."""

    def __init__(self) -> None:
        self._error: Exception | None = None
        self._event = asyncio.Event()

    def set(self, error: Exception) -> Exception:
        """Stops the run, and gives the first error that did so, since the later ones follow from it."""
        self._error = self._error or error
        self._event.set()
        return self._error

    def check(self) -> None:
        if self._error:
            raise self._error.with_traceback(None)

    async def sleep(self, seconds: float) -> None:
        try:
            async with asyncio.timeout(seconds):
                await self._event.wait()
        except TimeoutError:
            return
        self.check()


async def _cancel_others() -> None:
    await _cancel(list(asyncio.all_tasks() - {asyncio.current_task()}))


async def _cancel(tasks: Sequence[asyncio.Task[Any]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
