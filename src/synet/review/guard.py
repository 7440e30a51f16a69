"""Keeping other sites, and other people, away from a project."""

import secrets
from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    """Refuses a request that names a foreign host (DNS rebinding), comes from another site, or lacks the token."""

    def __init__(self, app: ASGIApp, hosts: Iterable[str], token: str | None) -> None:
        self._app, self._token = app, token
        self._hosts = {*_LOOPBACK_NAMES, *(host.lower() for host in hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(scope)
        app = self._app if refusal is None else JSONResponse({"error": refusal[1]}, refusal[0])
        await app(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        own_address = (scope.get("server") or ("",))[0]
        if _host_name(host) not in {*self._hosts, own_address}:
            return 403, "This server does not answer to that host name. Start it with --allow-host to add one."
        if origin not in (None, f"http://{host}", f"https://{host}"):
            return 403, "Requests from other sites are refused."
        if scope["path"] == "/" or scope["path"].startswith("/static/"):
            return None  # The page's own files hold nothing of the project.
        if headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
            return 403, "Requests from other sites are refused."
        given = headers.get("authorization", "").encode()
        if self._token and not secrets.compare_digest(given, f"Bearer {self._token}".encode()):
            return 401, "This page needs its token. Open the whole address that `synet review` printed."
        return None


def _host_name(header: str) -> str | None:
    try:
        return None if "@" in header or "/" in header else urlsplit(f"//{header}").hostname
    except ValueError:
        return None
