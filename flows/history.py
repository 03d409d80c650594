"""This module waits for Prefect's history to catch up with a run, before the local server is stopped."""

import logging
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from uuid import UUID

from prefect.client.orchestration import get_client
from prefect.events.worker import EventsWorker
from prefect.logging.handlers import APILogWorker

PATIENCE_SECONDS = 60
"""The wait ends after this long without a single task run being recorded."""

_IDS_PER_REQUEST = 500
_ENDED = ["COMPLETED", "FAILED", "CRASHED", "CANCELLED"]


def send_pending() -> None:
    """Empties Prefect's background queues. At exit they would keep trying a server that has gone."""
    # In a thread, because where an event loop is running, as in a notebook, they would only give coroutines.
    with ThreadPoolExecutor(1) as thread:
        for worker in (APILogWorker, EventsWorker):
            thread.submit(worker.drain_all, timeout=PATIENCE_SECONDS).result()


def wait_until_recorded(task_runs: Sequence[UUID]) -> None:
    """A task run reaches the server as events, which it saves in batches, some time after they were sent."""
    recorded, deadline = 0, time.monotonic() + PATIENCE_SECONDS
    while (count := _count_ended(task_runs)) < len(task_runs):
        if count > recorded:
            recorded, deadline = count, time.monotonic() + PATIENCE_SECONDS
        elif time.monotonic() > deadline:
            logging.getLogger(__name__).warning("Prefect recorded only %d of %d task runs.", count, len(task_runs))
            return
        time.sleep(0.25)


def _count_ended(task_runs: Sequence[UUID]) -> int:
    ids = [str(id) for id in task_runs]
    filters = (
        {"id": {"any_": ids[start : start + _IDS_PER_REQUEST]}, "state": {"type": {"any_": _ENDED}}}
        for start in range(0, len(ids), _IDS_PER_REQUEST)
    )
    with get_client(sync_client=True) as client:
        return sum(client.request("POST", "/task_runs/count", json={"task_runs": match}).json() for match in filters)
