"""Assemble the web application, and serve it."""

import mimetypes
import socket
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from ..core.domain.errors import ReaderError
from ..core.reader import Reader
from . import actions, api, pages
from .guard import Guard
from .image_loader import ImageLoader
from .language import BrowserLanguage
from .queue import Queue
from .statuses import respond_to
from .summary_settings import SummarySettings


def create_app(reader: Reader, env_file: str | Path | None = None) -> Starlette:
    """`env_file` is the settings file that the user named, if any."""
    for kind, suffix in (("text/javascript", ".js"), ("text/css", ".css"), ("image/svg+xml", ".svg")):
        mimetypes.add_type(kind, suffix)  # the Windows registry often has these wrong, and browsers then refuse them
    static = Mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    app = Starlette(
        routes=[*pages.ROUTES, *api.ROUTES, *actions.ROUTES, static],
        middleware=[Middleware(BrowserLanguage), Middleware(Guard)],
        lifespan=_stop_work_at_the_end,
        exception_handlers={ReaderError: respond_to, HTTPException: respond_to},
    )
    app.state.reader = reader
    app.state.queue = Queue(reader)
    app.state.images = ImageLoader(reader)
    app.state.settings = SummarySettings(reader, env_file)
    return app


@asynccontextmanager
async def _stop_work_at_the_end(app: Starlette) -> AsyncIterator[None]:
    yield
    app.state.images.close()
    app.state.queue.close()


def serve(
    reader: Reader, listener: socket.socket, address_to_open: str | None, env_file: str | Path | None = None
) -> None:
    if address_to_open:  # the socket already listens, so the browser's request waits for the server
        threading.Thread(target=webbrowser.open, args=(address_to_open,), daemon=True).start()
    app = create_app(reader, env_file)
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2, proxy_headers=False)
    uvicorn.Server(config).run([listener])
