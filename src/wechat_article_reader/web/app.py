"""Assemble the web application, and serve it."""

import mimetypes
import socket
import threading
import webbrowser
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from ..core.domain.errors import ReaderError
from ..core.reader import Reader
from . import api, pages
from .guard import Guard
from .statuses import respond_to


def create_app(reader: Reader) -> Starlette:
    for kind, suffix in (("text/javascript", ".js"), ("text/css", ".css"), ("image/svg+xml", ".svg")):
        mimetypes.add_type(kind, suffix)  # the Windows registry often has these wrong, and browsers then refuse them
    app = Starlette(
        routes=[*pages.ROUTES, *api.ROUTES, Mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))],
        middleware=[Middleware(Guard)],
        exception_handlers={ReaderError: respond_to, HTTPException: respond_to},
    )
    app.state.reader = reader
    return app


def serve(reader: Reader, listener: socket.socket, address_to_open: str | None) -> None:
    if address_to_open:  # the socket already listens, so the browser's request waits for the server
        threading.Thread(target=webbrowser.open, args=(address_to_open,), daemon=True).start()
    config = uvicorn.Config(create_app(reader), log_level="warning", timeout_graceful_shutdown=2, proxy_headers=False)
    uvicorn.Server(config).run([listener])
