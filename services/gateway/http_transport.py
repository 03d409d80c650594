"""This module posts to an OpenAI-compatible endpoint with aiohttp, at a fraction of litellm's CPU time."""

import json
import os
from functools import cache
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import msgspec

from hopweave.services.gateway.faults import Fault, FaultKind, fault_of
from hopweave.services.gateway.secrets import Secrets
from hopweave.services.gateway.wire import Body, ChatResponse

_CONNECT_SECONDS = 20


class _ErrorDetail(msgspec.Struct):
    code: int | str | None = None


class _ErrorBody(msgspec.Struct):
    error: _ErrorDetail


class HttpTransport:
    def __init__(self, timeout: float, secrets: Secrets) -> None:
        self._timeout = timeout
        self._secrets = secrets
        key = os.environ.get("HOPWEAVE_API_KEY", os.environ.get("OPENAI_API_KEY", "")).strip()
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            timeout=aiohttp.ClientTimeout(total=timeout, sock_connect=_CONNECT_SECONDS, ceil_threshold=timeout + 1),
            headers={"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {}),
            cookie_jar=aiohttp.DummyCookieJar(),
        )
        # aiohttp's own look at the environment costs a thread switch on every request.
        self._proxy = cache(_proxy_for)

    async def post(self, model: str, api_base: str | None, body: Body) -> ChatResponse:
        url = f"{api_base}/chat/completions"
        fields = {"model": model.removeprefix("openai/"), **body}
        extra = fields.pop("extra_body", {})
        data = msgspec.json.encode(fields | extra)
        try:
            # A redirect is not followed, since it would carry the prompt to a server that the user did not name.
            async with self._session.post(url, data=data, proxy=self._proxy(url), allow_redirects=False) as response:
                content = await response.read()
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError, aiohttp.InvalidURL) as error:
            raise Fault(FaultKind.UNREACHABLE, self._secrets.clean_error(str(error))) from None
        except TimeoutError:
            raise Fault(FaultKind.TRANSIENT, f"no reply within {self._timeout:g} s") from None
        except aiohttp.ClientError as error:
            raise Fault(FaultKind.TRANSIENT, self._secrets.clean_error(f"{type(error).__name__}: {error}")) from None
        status, text = response.status, content.decode(errors="replace")
        if status == 200:
            try:
                # msgspec's own decoder refuses half of a surrogate pair, which a model that is cut off may end on.
                return msgspec.convert(json.loads(text), ChatResponse, strict=False)
            except (ValueError, RecursionError, msgspec.ValidationError):
                status = _status_in(content)
        raise fault_of(status, self._secrets.clean_error(text), response.headers)

    async def close(self) -> None:
        await self._session.close()


def _status_in(content: bytes) -> int:
    """Finds the real status in the body of a failure that a proxy sent as 200. Any other body counts as 502."""
    try:
        code = msgspec.json.decode(content, type=_ErrorBody).error.code
    except (msgspec.DecodeError, UnicodeDecodeError):
        return 502
    return code if isinstance(code, int) and 400 <= code < 600 else 500


def _proxy_for(url: str) -> str | None:
    parts = urlsplit(url)
    if parts.hostname in ("localhost", "127.0.0.1", "::1") or proxy_bypass(parts.netloc):
        return None
    return getproxies().get(parts.scheme)
