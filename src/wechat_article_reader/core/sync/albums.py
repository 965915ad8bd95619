"""The albums that a folder follows: their filters, and where each article stands in them."""

from collections.abc import Iterator
from dataclasses import replace

from ..domain.errors import InvalidArgument
from ..domain.filters import Filters
from ..domain.link import album_link, link_or_none
from ..domain.messages import tr
from ..domain.results import Album, FollowedAlbum
from ..domain.text import quoted
from ..ingest.selection import Selection
from ..ports import ArticleStore
from .index import Chapter
from .state import FolderState

FILTERS = ("since", "until", "match", "items")


def followed_as(state: FolderState, album: Album, asked: Selection) -> FollowedAlbum:
    """Return the album with the filters that were given and, for the others, those that the folder remembers."""
    given = {name: value.strip() for name in FILTERS if (value := getattr(asked, name)) is not None}
    before = state.albums.get(album.id) or FollowedAlbum(id=album.id, url=album.url)
    filters_of(chosen := replace(before, title=album.title, **given))  # together they may contradict each other
    return chosen


def filters_of(album: FollowedAlbum) -> Filters:
    return Filters.parse(album.since, album.until, album.match, album.items)


def find_followed(state: FolderState, name: str) -> str:
    """Return the id of the followed album that has this link, id or title."""
    wanted = link.id if (link := album_link(name)) else name.strip()
    found = [album.id for album in state.albums.values() if wanted in (album.id, album.title)]
    if len(found) != 1:
        known = ", ".join(quoted(album.title or album.id) + f" ({album.id})" for album in state.albums.values())
        words = tr(
            "{name} is not one album that this folder follows. It follows: {known}",
            name=quoted(name),
            known=known or "-",
        )
        raise InvalidArgument(words)
    return found[0]


def chapters(articles: ArticleStore, album: Album) -> Iterator[Chapter]:
    for item in album.items:
        key = link.key if (link := link_or_none(item.url)) else ""
        yield item.position, item.title, articles.resolve(key) or key
