"""The routes that only the page's own scripts call. Like all under `/api/`, they are closed to other sites."""

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from ..core.domain.errors import InvalidArgument
from ..core.domain.messages import tr
from . import arguments
from .api import attachment
from .bookmarklet import bookmarklet
from .downloads import start_download, start_record
from .endpoints import from_query, respond_with, route, uploaded_page
from .folder import MyFolder
from .image_loader import ImageLoader
from .intake import Intake
from .language import render
from .library import matches
from .queue import Queue
from .series import SeriesPages
from .settings_forms import SettingsForms


def _queue(request: Request) -> Response:
    return render("queue.html", queue=request.app.state.viewer.view(), bookmarklet=bookmarklet(request))


async def _add_page(request: Request) -> Response:
    return respond_with(await run_in_threadpool(request.app.state.intake.add_page, await uploaded_page(request)))


def _matches(request: Request) -> Response:
    """All that the library's filter keeps, for the selection."""
    state, asked = request.app.state, from_query(arguments.Browse, request)
    found, in_order = matches(state.reader, state.albums, asked)
    articles = [{"id": each.article_id, "title": each.title, "published": each.published} for each in found.items]
    return respond_with({"articles": articles, "in_order": in_order})


def _made_file(queue: Queue, job: int) -> Response:
    if not ((found := queue.find(job)) and found.file and queue.path_of(found).is_file()):
        raise HTTPException(404)
    found.state = "saved"
    queue.save()
    return FileResponse(queue.path_of(found), headers=attachment(found.label), media_type="application/octet-stream")


def _quit(request: Request) -> Response:
    if not (server := request.app.state.server):
        raise InvalidArgument(tr("Another program runs this page. Quit that program instead."))
    server.should_exit = True
    return respond_with({})


ROUTES = [
    Route("/api/page/queue", _queue),
    route("POST", "/api/page/queue", arguments.Order, Queue.order, on="queue"),
    route("POST", "/api/page/links", arguments.Pasted, Intake.add_links, on="intake"),
    Route("/api/page/files", _add_page, methods=["POST"]),
    Route("/api/page/matches", _matches),
    route("POST", "/api/page/export", arguments.Choice, start_download, on="queue"),
    route("POST", "/api/page/record", arguments.One, start_record, on="queue"),
    route("GET", "/api/page/export", arguments.OneJob, Queue.find, on="queue"),
    route("GET", "/api/page/export/file", arguments.OneJob, _made_file, on="queue"),
    route("POST", "/api/page/series/open", arguments.Link, SeriesPages.open, on="series"),
    *(
        route("POST", f"/api/page/series/{name}", arguments.OfSeries, getattr(SeriesPages, name), on="series")
        for name in ("check", "add", "stop", "follow", "unfollow", "remove")
    ),
    route("POST", "/api/page/sync", arguments.Sync, MyFolder.start, on="folder"),
    route("POST", "/api/page/folder", arguments.FolderSettings, MyFolder.save, on="folder"),
    route("POST", "/api/page/images", arguments.Images, ImageLoader.ask, on="images"),
    route("POST", "/api/page/settings", arguments.SummarySettings, SettingsForms.save, on="settings"),
    route("POST", "/api/page/originals", arguments.KeepOriginals, SettingsForms.keep_originals, on="settings"),
    Route("/api/page/quit", _quit, methods=["POST"]),
]
