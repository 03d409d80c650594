"""This module lets the local Prefect server try a request again when its database is busy.

Many of Prefect's routes read and then write in one transaction. SQLite refuses such a write at once, whatever its busy
timeout, if anyone else has written since the read. Prefect then rolls back and answers 503. Its Python client waits
for seconds and sends the request again, but its UI does not, so a click on "Run" would be lost.
"""

import asyncio
import time

from starlette import status
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

PAUSE_SECONDS = 0.01


class RetryWhenBusy:
    """This ASGI middleware passes on the last 503 if `seconds` of trying bring nothing else."""

    def __init__(self, app: ASGIApp, seconds: float = 20) -> None:
        self._app = app
        self._seconds = seconds
        self._turn = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] == "GET":
            await self._app(scope, receive, send)
            return
        body = await Request(scope, receive).body()
        deadline = time.monotonic() + self._seconds
        if refusal := await self._attempt(scope, body, receive, send):
            # One at a time, or the refused requests would keep spoiling each other's tries.
            async with self._turn:
                while refusal and time.monotonic() < deadline:
                    await asyncio.sleep(PAUSE_SECONDS)
                    refusal = await self._attempt(scope, body, receive, send)
        for message in refusal:
            await send(message)

    async def _attempt(self, scope: Scope, body: bytes, receive: Receive, send: Send) -> list[Message]:
        """Sends the response, unless it is a 503, which it returns."""
        unread: list[Message] = [{"type": "http.request", "body": body}]
        refusal: list[Message] = []

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        async def hold_refusal(message: Message) -> None:
            if refusal or message.get("status") == status.HTTP_503_SERVICE_UNAVAILABLE:
                refusal.append(message)
            else:
                await send(message)

        try:
            # Routing changes the scope.
            await self._app(dict(scope), replay, hold_refusal)
        except Exception:
            # Starlette raises the cause once it has answered, and uvicorn would then close the connection.
            if not refusal:
                raise
        return refusal
