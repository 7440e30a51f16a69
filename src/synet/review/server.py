"""Starting the review server."""

import ipaddress
import mimetypes
import re
import socket
import webbrowser
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from synet.core.errors import SynetError
from synet.core.files import StrPath
from synet.core.progress import note
from synet.project import Project, StaleError, UnknownTermError
from synet.review.changing import add_change_routes
from synet.review.guard import Guard
from synet.review.reading import add_history_routes, add_pair_routes, add_rule_routes, add_set_routes
from synet.review.refresher import Refresher
from synet.review.routing import OtherProjectError, Routes

DEFAULT_PORT = 8765
_STATIC = Path(__file__).with_name("static")


def create_app(folder: StrPath, *, hosts: Iterable[str] = (), token: str | None = None) -> FastAPI:
    """The page and its JSON routes, as an ASGI app. It answers to loopback names, its own address and `hosts`."""
    project = Project(folder, refresh=False)
    refresher, routes = Refresher(project), Routes(project)
    for add in (add_pair_routes, add_set_routes, add_history_routes, add_rule_routes):
        add(routes, project)
    add_change_routes(routes, project, refresher)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with refresher.running():
            yield

    # Windows can have .js down as plain text, which browsers refuse to run as a module.
    mimetypes.add_type("text/javascript", ".js")
    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.add_middleware(Guard, hosts=tuple(hosts), token=token)
    app.include_router(routes.router, prefix="/api")
    app.mount("/static", StaticFiles(directory=_STATIC))
    app.get("/")(lambda: FileResponse(_STATIC / "index.html"))

    @app.exception_handler(SynetError)
    @app.exception_handler(OSError)
    def refuse(_: Request, error: Exception) -> JSONResponse:
        if isinstance(error, UnknownTermError):
            return JSONResponse({"error": str(error), "near": error.near}, 404)
        if isinstance(error, OtherProjectError):
            return JSONResponse({"error": str(error), "swapped": True}, 409)
        if isinstance(error, StaleError):
            return JSONResponse({"error": str(error), "stale": True}, 409)
        return JSONResponse({"error": str(error)}, 400 if isinstance(error, SynetError) else 500)

    @app.exception_handler(RequestValidationError)
    def refuse_malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        return JSONResponse({"error": "; ".join(f"{e['loc'][-1]}: {e['msg']}" for e in error.errors())}, 400)

    return app


def serve(
    folder: StrPath,
    *,
    host: str = "127.0.0.1",
    port: int | None = None,
    token: str | None = None,
    allow_hosts: Iterable[str] = (),
    browser: bool = False,
) -> None:
    """Print the page's address, and serve it until the process is interrupted."""
    if token is not None and not re.fullmatch(r"[A-Za-z0-9_.~+/=-]{16,}", token):
        raise SynetError("A token needs 16 or more letters and digits. `openssl rand -hex 16` makes one.")
    if token is None and not _is_loopback(host):
        raise SynetError(f"Other machines could reach {host}, so it needs a token. Set SYNET_TOKEN, or pass --token.")
    shown = socket.gethostname() if host in ("0.0.0.0", "::", "") else host
    app = create_app(folder, hosts=[shown, *allow_hosts], token=token)
    with _listen(host, port) as listener, suppress(KeyboardInterrupt):
        name = f"[{shown}]" if ":" in shown else shown
        address = f"http://{name}:{listener.getsockname()[1]}/" + (f"#token={token}" if token else "")
        print(address, flush=True)
        note(f"Reviewing {folder}. Each decision is saved as it is made. Ctrl-C stops the server.")
        if browser:
            webbrowser.open(address)
        config = uvicorn.Config(app, log_level="warning", ws="none", proxy_headers=False, timeout_graceful_shutdown=10)
        uvicorn.Server(config).run(sockets=[listener])


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, DEFAULT_PORT if port is None else port), family=family)
    except OSError as error:
        if port is None:
            return _listen(host, 0)
        raise SynetError(f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another.") from error
    # Or a reply's body waits some 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
