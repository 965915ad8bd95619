"""The routes that only the page's own scripts call. Like all under `/api/`, they are closed to other sites."""

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from ..core.reader import Reader
from . import arguments
from .api import attachment
from .bookmarklet import bookmarklet
from .downloads import start_export
from .endpoints import respond_with, route, uploaded_page
from .image_loader import ImageLoader
from .language import render
from .queue import Queue
from .summary_settings import SummarySettings


def _queue(request: Request) -> Response:
    return render("queue.html", queue=request.app.state.queue.view(), bookmarklet=bookmarklet(request))


async def _add_page(request: Request) -> Response:
    return respond_with(await run_in_threadpool(request.app.state.queue.add_page, *await uploaded_page(request)))


def _album(reader: Reader, url: str) -> Response:
    album = reader.album(url)
    return render("album.html", album=album, cached={item.url: reader.cached_id(item.url) for item in album.items})


def _exported_file(queue: Queue, job: int) -> Response:
    if not ((found := queue.find(job)) and found.file):
        raise HTTPException(404)
    found.state = "saved"
    headers = attachment(found.label) | {"Content-Length": str(found.file.size)}
    return StreamingResponse(found.file.chunks(), 200, headers, "application/octet-stream")


ROUTES = [
    Route("/api/page/queue", _queue),
    route("POST", "/api/page/queue", arguments.Order, Queue.order, on="queue"),
    route("POST", "/api/page/links", arguments.Pasted, Queue.add_links, on="queue"),
    Route("/api/page/files", _add_page, methods=["POST"]),
    route("POST", "/api/page/export", arguments.Choice, start_export, on="queue"),
    route("GET", "/api/page/export", arguments.OneJob, Queue.find, on="queue"),
    route("GET", "/api/page/export/file", arguments.OneJob, _exported_file, on="queue"),
    route("POST", "/api/page/album", arguments.Link, _album),
    route("POST", "/api/page/images", arguments.Images, ImageLoader.ask, on="images"),
    route("POST", "/api/page/settings", arguments.SummarySettings, SummarySettings.save, on="settings"),
]
