"""This module deploys to a running server, or serves the deployments from this machine."""

import signal
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import httpx

from hopweave.deployments.plan import Plan
from hopweave.deployments.register import register
from hopweave.deployments.worker import work
from hopweave.errors import SettingsError
from hopweave.flows import server
from hopweave.flows.history import send_pending

DEFAULT_PORT = 4200


@dataclass(frozen=True)
class Deployed:
    """`address` is where the server's UI is."""

    plan: Plan
    deployments: list[str]
    address: str


def deploy(plan: Plan) -> Deployed:
    """Registers the deployments with the configured server."""
    if not server.is_configured():
        raise SettingsError("PREFECT_API_URL is not set; point it at your server, or let `hopweave serve` start one")
    with server.configured_server() as url:
        return Deployed(plan, register(plan), _address(url))


def serve(plan: Plan, port: int | None, on_ready: Callable[[Deployed], None]) -> None:
    """Runs a worker, and a server unless one is configured, until Ctrl-C or SIGTERM."""
    if server.is_configured() and port is not None:
        raise SettingsError("--port: no server is started while PREFECT_API_URL is set; drop one of them")
    # SIGTERM is to act as Ctrl-C, even in a background job, which starts with SIGINT ignored.
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    own_server = server.local_server(ui_port=DEFAULT_PORT if port is None else port)
    with suppress(KeyboardInterrupt), server.configured_server() if server.is_configured() else own_server as url:
        try:
            on_ready(Deployed(plan, register(plan), _address(url)))
            work(plan.name)
        finally:
            send_pending()


def _address(api_url: str) -> str:
    return str(httpx.URL(api_url).copy_with(username=None, password=None)).rstrip("/").removesuffix("/api")
