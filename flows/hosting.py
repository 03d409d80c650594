"""This module lets a flow run in this process, with a server, a quiet terminal and a way to its result."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any
from uuid import UUID


@contextmanager
def hosted(*, verbose: bool) -> Iterator[list[UUID]]:
    """Provides a server for a flow. A local one stays up until it has recorded the task runs put in the list."""
    from hopweave.flows import server

    is_local = not server.is_configured()
    with server.local_server() if is_local else server.configured_server(), nullcontext() if verbose else _quiet():
        from hopweave.flows.history import send_pending, wait_until_recorded

        task_runs: list[UUID] = []
        try:
            yield task_runs
        finally:
            send_pending()
        if is_local:
            wait_until_recorded(task_runs)


def result_of(state: Any) -> object:
    """Where an event loop is running, as in a notebook, Prefect would otherwise give a coroutine."""
    return state.result(raise_on_failure=False, _sync=True)


@contextmanager
def _quiet() -> Iterator[None]:
    """Keeps Prefect's log off the terminal. It still goes to the server."""
    from prefect.logging.configuration import setup_logging
    from prefect.logging.handlers import PrefectConsoleHandler

    setup_logging()

    def is_not_prefects(record: logging.LogRecord) -> bool:
        return not record.name.startswith("prefect")

    consoles = [handler for handler in logging.getLogger().handlers if isinstance(handler, PrefectConsoleHandler)]
    for console in consoles:
        console.addFilter(is_not_prefects)
    try:
        yield
    finally:
        for console in consoles:
            console.removeFilter(is_not_prefects)
