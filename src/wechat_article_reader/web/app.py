"""Assemble the web application, and serve it."""

import mimetypes
import socket
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from ..core.domain.errors import ReaderError
from ..core.reader import Reader
from . import actions, api, downloads, pages
from .folder import MyFolder
from .guard import Guard
from .image_loader import ImageLoader
from .intake import Intake
from .language import STATIC, BrowserLanguage
from .queue import Queue
from .queue_view import QueueViewer
from .series import SeriesPages
from .series_store import SeriesStore
from .settings_forms import SettingsForms
from .statuses import respond_to


def create_app(reader: Reader, env_file: str | Path | None = None) -> Starlette:
    """`env_file` is the settings file that the user named, if any."""
    for kind, suffix in (("text/javascript", ".js"), ("text/css", ".css"), ("image/svg+xml", ".svg")):
        mimetypes.add_type(kind, suffix)  # the Windows registry often has these wrong, and browsers then refuse them
    files = StaticFiles(directory=Path(__file__).parent / "static")
    static = Route(f"{STATIC}/prose.css", pages.stylesheet), Mount(STATIC, files), Mount("/static", files)
    app = Starlette(
        routes=[*pages.ROUTES, *api.ROUTES, *actions.ROUTES, *static],
        middleware=[Middleware(BrowserLanguage), Middleware(Guard)],
        lifespan=_background_work,
        exception_handlers={ReaderError: respond_to, HTTPException: respond_to},
    )
    kept, state = reader.runtime_dir / "web", app.state
    state.reader = reader
    state.queue = queue = Queue(kept)
    state.viewer = QueueViewer(reader, queue)
    state.albums = albums = SeriesStore(kept)
    state.intake = intake = Intake(reader, queue, albums)
    state.folder = folder = MyFolder(reader, queue, albums, kept)
    state.series = SeriesPages(reader, queue, albums, intake, folder)
    state.images = ImageLoader(reader)
    state.settings = SettingsForms(reader, env_file)
    state.server = None
    queue.new_link_worker = intake.link_worker
    queue.workers = {
        "download": partial(downloads.make_download, reader, queue, albums),
        "record": partial(downloads.make_record, reader, queue),
        "sync": folder.sync,
    }
    return app


@asynccontextmanager
async def _background_work(app: Starlette) -> AsyncIterator[None]:
    app.state.queue.resume()
    with app.state.folder.syncing_daily():
        yield
    app.state.images.close()
    app.state.queue.close()


def create_server(reader: Reader, env_file: str | Path | None = None) -> uvicorn.Server:
    """A server that the page's Quit button stops."""
    app = create_app(reader, env_file)
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2, proxy_headers=False, ws="none")
    app.state.server = server = uvicorn.Server(config)
    return server


def serve(
    reader: Reader, listener: socket.socket, address_to_open: str | None, env_file: str | Path | None = None
) -> None:
    server = create_server(reader, env_file)
    if address_to_open:  # the socket already listens, so the browser's request waits for the server
        threading.Thread(target=webbrowser.open, args=(address_to_open,), daemon=True).start()
    server.run([listener])
