"""List an album (合集) or a collection (页面模板) whole, or not at all."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from ..domain.errors import LinkRejected, NetworkError, ReaderError, TooLarge
from ..domain.link import AlbumLink, CollectionLink, parse_link
from ..domain.messages import chain, tr, tr_n
from ..domain.port_values import Fetched, Progress, Watch
from ..domain.results import Album, AlbumItem
from ..ports import Fetcher, UsageStore
from ..usage import counting, measured
from ..wechat.page.album import Entry, read_reply, request_url
from ..wechat.page.collection import read_collection, read_tab, tab_url
from ..wechat.page.failures import SAVE_IT

# A column with an article every day reaches this after 27 years.
MAX_ALBUM_ARTICLES = 10_000
_NO_ALBUM = tr("WeChat lists no album at this link. Check in a browser that the link opens.")
# A saved album page holds only the first ten articles, so saving the page is no way past a refusal here.
_REFUSED = tr(
    "WeChat will not list this album just now. Try again in some hours. "
    "Until then you can add its articles by their own links."
)
_NO_REST = tr("WeChat did not give the rest. Try again later.")

T = TypeVar("T")


def list_album(fetcher: Fetcher, usage_store: UsageStore, link: AlbumLink, progress: Progress) -> Album:
    """Return every article in the author's order, with its position."""
    listing = _Listing(fetcher, usage_store, progress)
    album = listing.collection(link) if isinstance(link, CollectionLink) else listing.album(link)
    return replace(album, items=[replace(item, position=position) for position, item in enumerate(album.items, 1)])


class _Listing:
    """Makes the requests for one list, and counts what they have given."""

    def __init__(self, fetcher: Fetcher, usage_store: UsageStore, progress: Progress) -> None:
        self._fetcher, self._usage_store, self._progress = fetcher, usage_store, progress
        self._count = self._stated = 0

    def album(self, link: AlbumLink) -> Album:
        """List the numbered articles by their numbers, then the others oldest first."""
        found: dict[tuple[int, int], Entry] = {}
        first = reply = self._ask(self._fetcher.page, request_url(link, None), read_reply)
        if not first.entries and not first.title:
            raise LinkRejected(_NO_ALBUM)
        self._stated = stated = first.count or 0
        while new := {entry.cursor: entry for entry in reply.entries if entry.cursor not in found}:
            found |= new
            self._counted(len(found))
            if not reply.continues:
                break
            reply = self._ask(self._fetcher.page, request_url(link, reply.entries[-1]), read_reply)
        else:
            # WeChat did not say that the list had ended: it gave nothing, as it does past the end, or repeated itself.
            if len(found) < stated or (reply.entries and reply.continues and not stated):
                raise NetworkError(self._broke_off(_NO_REST))
        entries = sorted(
            found.values(), key=lambda each: (not each.number, each.number or 0, each.item.published or "", each.cursor)
        )
        items, unlisted = [entry.item for entry in entries], max(stated - len(entries), 0)
        return Album(id=link.id, title=first.title, account=first.account, url=link.url, items=items, unlisted=unlisted)

    def collection(self, link: CollectionLink) -> Album:
        """List the tabs in order, and an article that several have only in the first."""
        page = self._ask(self._fetcher.page, link.url, read_collection)
        found: dict[object, AlbumItem] = {}
        for tab, shown in enumerate(page.tabs):
            for item in (*shown, *self._tab(link, tab)):
                found.setdefault(parse_link(item.url).key if item.url else item, item)
        if not found and not page.title:
            raise LinkRejected(_NO_ALBUM)
        return Album(id=link.id, title=page.title, account=page.account, url=link.url, items=list(found.values()))

    def _tab(self, link: CollectionLink, tab: int) -> list[AlbumItem]:
        listed: list[AlbumItem] = []
        while True:
            items, has_more = self._ask(self._fetcher.post, tab_url(link, tab, len(listed)), read_tab)
            if items and has_more and set(items) <= set(listed):
                raise NetworkError(self._broke_off(_NO_REST))
            listed += items
            self._counted(self._count + len(items))
            if not (items and has_more):
                return listed

    def _ask(self, request: Callable[[str, Watch], Fetched], url: str, read: Callable[[bytes], T]) -> T:
        def report() -> None:
            self._progress(self._count, max(self._stated, self._count + 1), tr("Listing the album"))

        try:
            with measured(self._usage_store, "fetch") as usage:
                return read(request(url, counting(usage, report)).body)
        except ReaderError as error:
            cause, recovery = error.message, error.recovery
            if SAVE_IT in cause:
                cause, recovery = _REFUSED, (recovery or {}) | {"refused_album": True}
            message = self._broke_off(cause) if self._count else cause
            raise type(error)(message, recovery, retryable=error.retryable) from error

    def _counted(self, count: int) -> None:
        self._count = count
        if max(count, self._stated) > MAX_ALBUM_ARTICLES:
            raise TooLarge(tr("The album has more than {limit:,} articles.", limit=MAX_ALBUM_ARTICLES))

    def _broke_off(self, cause: str) -> str:
        said = tr_n(
            "The album's list broke off after {count} article, so it was not used.",
            "The album's list broke off after {count} articles, so it was not used.",
            self._count,
        )
        return chain(said, cause)
