"""The pages, rendered on the server."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..core.domain.errors import ReaderError
from ..core.read import diff_html
from . import arguments
from .advice import explain
from .article_pages import article_page, changes_page, history_page
from .bookmarklet import bookmarklet
from .endpoints import from_query
from .folder import MyFolder, example_folder
from .language import render
from .library import library_page


def _series(request: Request) -> Response:
    state, asked = request.app.state, from_query(arguments.OfSeries, request)
    album = state.albums.get(asked.id)
    return render(
        "series.html",
        album=album,
        asked=asked,
        view=state.series.view(album, **asked.model_dump(exclude={"id"})),
        followed=state.series.followed(album.id),
        has_folder=bool(state.folder.settings.path),
        formats=state.reader.formats,
        bookmarklet=bookmarklet(request),
    )


def _folder(request: Request) -> Response:
    folder: MyFolder = request.app.state.folder
    job = folder.job
    is_syncing = job is not None and job.is_open  # read before the outcomes, which are stored before the job ends
    try:
        followed, trouble = folder.followed(), job.message if job and job.state == "failed" else ""
    except ReaderError as error:
        followed, trouble = [], explain(error)
    return render(
        "folder.html",
        folder=folder.settings,
        job=job if is_syncing else None,
        last=folder.last,
        followed=followed,
        stored={album.id for album in request.app.state.albums.all()},
        trouble=trouble,
        bookmarklet=bookmarklet(request),
    )


def _settings(request: Request) -> Response:
    state = request.app.state
    return render(
        "settings.html",
        folder=state.folder.settings,
        switches=state.folder.switches(),
        example=example_folder(),
        keeps_originals=state.reader.keep_originals,
        service=state.reader.summary_service,
        path=state.settings.path,
        locked=state.settings.locked(),
        warnings=state.settings.warnings(),
        bookmarklet=bookmarklet(request),
    )


def _receive(_: Request) -> Response:
    response = render("receive.html")
    response.headers["Cross-Origin-Opener-Policy"] = "unsafe-none"  # the one page that may hear from its opener
    return response


def stylesheet(request: Request) -> Response:
    return Response(request.app.state.reader.stylesheet() + diff_html.STYLESHEET, media_type="text/css")


ROUTES = [
    Route("/", library_page),
    Route("/articles/{article_id}", article_page),
    Route("/articles/{article_id}/changes", changes_page),
    Route("/articles/{article_id}/history", history_page),
    Route("/series", _series),
    Route("/folder", _folder),
    Route("/settings", _settings),
    Route("/receive", _receive),
    Route("/static/prose.css", stylesheet),
]
