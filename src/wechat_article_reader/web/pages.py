"""The pages, rendered on the server."""

import math
from itertools import groupby
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..core.domain.errors import SummaryError
from ..core.read.diff import word_changes
from ..core.read.json_page import MAX_LISTED
from ..core.reader import Reader
from . import arguments
from .bookmarklet import bookmarklet
from .endpoints import from_query
from .jobs import ARRIVALS
from .language import render

PAGE_SIZE = 20
WORDS_PER_MINUTE = 400


def _library(request: Request) -> Response:
    reader: Reader = request.app.state.reader
    asked = from_query(arguments.Browse, request)
    offset, queue = asked.offset, request.app.state.queue.view()
    listing = reader.articles(filter=asked.filter, offset=offset, limit=PAGE_SIZE)
    if listing.total and not listing.items:  # the last page was emptied
        offset = (listing.total - 1) // PAGE_SIZE * PAGE_SIZE
        listing = reader.articles(filter=asked.filter, offset=offset, limit=PAGE_SIZE)
    return render(
        "library.html",
        listing=listing,
        filter=asked.filter,
        offset=offset,
        size=PAGE_SIZE,
        queue=queue,
        bookmarklet=bookmarklet(request),
    )


def _article(request: Request) -> Response:
    reader: Reader = request.app.state.reader
    name, revision = request.path_params["article_id"], request.query_params.get("revision") or None
    article = reader.article(name, revision=revision, toc_level=4, sections_limit=MAX_LISTED)
    this = {"article_id": article.article_id, "revision": article.revision}

    def image_address(image_id: str) -> str:
        return f"/api/article/image?{urlencode({**this, 'image_id': image_id})}"

    return render(
        "article.html",
        article=article,
        current=revision is None or article.revision == reader.article(name).revision,
        arrival=ARRIVALS.get(request.query_params.get("arrived", ""), ""),
        passages=reader.passages(article.article_id, revision=article.revision, image_address=image_address),
        minutes=max(1, math.ceil(article.word_count / WORDS_PER_MINUTE)),
        summary=reader.stored_summary(article.article_id, revision=article.revision),
        unfit=_why_no_summary(reader, article.article_id),
        service=reader.summary_service,
    )


def _why_no_summary(reader: Reader, article_id: str) -> str:
    try:
        reader.summary_request(article_id)
    except SummaryError as error:
        return error.message
    return ""


def _changes(request: Request) -> Response:
    reader: Reader = request.app.state.reader
    article = reader.article(request.path_params["article_id"])
    diff = reader.diff(article.article_id, **dict(from_query(arguments.Compare, request)))
    return render(
        "changes.html",
        article=article,
        compared=[revision for revision in (diff.from_revision, diff.to_revision) if revision],
        seen={each.revision: each.first_seen_at for each in article.revisions},
        changes=[
            (section, [(change.kind, word_changes(change.before, change.after)) for change in changes])
            for section, changes in groupby(diff.changes, lambda change: change.section_title)
        ],
    )


def _settings(request: Request) -> Response:
    state = request.app.state
    return render(
        "settings.html",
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


def _stylesheet(request: Request) -> Response:
    return Response(request.app.state.reader.stylesheet(), media_type="text/css")


ROUTES = [
    Route("/", _library),
    Route("/articles/{article_id}", _article),
    Route("/articles/{article_id}/changes", _changes),
    Route("/settings", _settings),
    Route("/receive", _receive),
    Route("/static/prose.css", _stylesheet),
]
