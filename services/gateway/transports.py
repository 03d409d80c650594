"""This module chooses how to reach an endpoint, and imports a client library only when a request needs it."""

import asyncio
from importlib import import_module

from hopweave.services.gateway.endpoints import Endpoint
from hopweave.services.gateway.secrets import Secrets
from hopweave.services.gateway.wire import Transport


class Transports:
    def __init__(self, timeout: float, secrets: Secrets) -> None:
        self._timeout = timeout
        self._secrets = secrets
        self._http: Transport | None = None
        self._litellm: Transport | None = None

    async def to(self, endpoint: Endpoint) -> Transport:
        if endpoint.is_plain:
            from hopweave.services.gateway.http_transport import HttpTransport

            self._http = self._http or HttpTransport(self._timeout, self._secrets)
            return self._http
        if self._litellm is None:
            # In a thread, so that the requests in flight do not time out meanwhile.
            await asyncio.to_thread(import_module, "hopweave.services.gateway.litellm_transport")
        from hopweave.services.gateway.litellm_transport import LitellmTransport

        self._litellm = self._litellm or LitellmTransport(self._timeout, self._secrets)
        return self._litellm

    async def close(self) -> None:
        for transport in filter(None, (self._http, self._litellm)):
            await transport.close()
