"""This module serves the page on the loopback address, so only this machine can reach it."""

import socket
from contextlib import suppress

import uvicorn
from starlette.applications import Starlette

from hopweave.errors import SettingsError

_HOST = "127.0.0.1"
_USUAL_PORT = 8642
"""A browser keeps unsaved verdicts by port, so the same one is used whenever it is free."""


def listen(port: int | None) -> socket.socket:
    """A socket that already takes connections, so that a browser can be opened before the server runs."""
    try:
        return socket.create_server((_HOST, _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        raise SettingsError(f"port {port} cannot be used ({error.strerror}); choose another with --port") from None


def address_of(listener: socket.socket) -> str:
    return f"http://{_HOST}:{listener.getsockname()[1]}/"


def server_of(application: Starlette) -> uvicorn.Server:
    return uvicorn.Server(uvicorn.Config(application, log_level="warning", ws="none", proxy_headers=False))


def serve(application: Starlette, listener: socket.socket) -> None:
    """Serves the application until it is interrupted."""
    with suppress(KeyboardInterrupt):
        server_of(application).run([listener])
