"""This module refuses requests from other sites, since any open page can send them to a loopback port."""

import re

from starlette.middleware.base import RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

# Any port, so that an SSH tunnel works. Another name would be a site whose DNS was pointed at this machine.
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


async def guard(request: Request, proceed: RequestResponseEndpoint) -> Response:
    refusal = _refusal(request)
    response = JSONResponse({"error": refusal}, 403) if refusal else await proceed(request)
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-cache")
    return response


def _refusal(request: Request) -> str | None:
    host, origin = request.headers.get("host", ""), request.headers.get("origin")
    if not _LOOPBACK.fullmatch(host):
        return "open this page at 127.0.0.1 or localhost"
    # Browsers leave the origin out only when a page reads.
    if origin != f"http://{host}" and (origin is not None or request.method not in ("GET", "HEAD")):
        return "this server takes requests only from its own page"
    return None
