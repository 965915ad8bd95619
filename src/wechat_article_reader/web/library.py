"""The library page: the cached articles, narrowed and in pages."""

from dataclasses import replace
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from ..core.domain.results import Listing
from ..core.reader import Reader
from .arguments import Browse
from .bookmarklet import bookmarklet
from .endpoints import from_query
from .language import render
from .series_store import SeriesStore

PAGE_SIZE = 20


def library_page(request: Request) -> Response:
    state, asked = request.app.state, from_query(Browse, request)
    reader: Reader = state.reader
    queue, series = state.viewer.view(), state.albums.all()
    listing = _page(reader, state.albums, asked, offset := asked.offset)
    if listing.total and not listing.items:  # the last page was emptied
        listing = _page(reader, state.albums, asked, offset := (listing.total - 1) // PAGE_SIZE * PAGE_SIZE)
    return render(
        "library.html",
        listing=listing,
        asked=asked,
        query=_filters(asked),
        offset=offset,
        size=PAGE_SIZE,
        accounts=[each.name for each in reader.accounts()],
        albums={each.id: each.title for each in (*series, *reader.albums())},
        series=series,
        queue=queue,
        has_folder=bool(state.folder.settings.path),
        formats=reader.formats,
        bookmarklet=bookmarklet(request),
    )


def matches(reader: Reader, albums: SeriesStore, asked: Browse) -> tuple[Listing, bool]:
    """Every article that the filters keep, and whether they are in a series' order.

    A page names at most one album, and never a collection. So for a series, its own list says what belongs to it.
    """
    if not (album := albums.find(asked.album) if asked.album else None):
        return reader.articles(**_filters(asked), limit=2**31), False
    listing = reader.articles(**_filters(asked.model_copy(update={"album": None})), limit=2**31)
    by_id = {each.article_id: each for each in listing.items}
    listed = [reader.cached_id(item.url) for item in album.items if item.url]
    listed += [each.article_id for each in reversed(listing.items) if each.album and each.album.id == album.id]
    items = [by_id[name] for name in dict.fromkeys(listed) if name in by_id]
    return replace(listing, items=items, total=len(items), undated=0), True


def _page(reader: Reader, albums: SeriesStore, asked: Browse, offset: int) -> Listing:
    if not asked.album:
        return reader.articles(**_filters(asked), offset=offset, limit=PAGE_SIZE)
    listing, _ = matches(reader, albums, asked)
    return replace(listing, items=listing.items[offset : offset + PAGE_SIZE])


def _filters(asked: Browse) -> dict[str, Any]:
    return asked.model_dump(exclude={"offset", "limit"}, exclude_defaults=True)
