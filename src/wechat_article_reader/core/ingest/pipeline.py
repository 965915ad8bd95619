"""Bring an article into the cache, from a link or from a saved page."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from ..domain import errors
from ..domain.in_flight import InFlight
from ..domain.link import IS_AN_ALBUM, Link, album_link, parse_link
from ..domain.messages import chain, tr
from ..domain.port_values import Progress, Usage
from ..domain.results import Album, Status
from ..images.cache import ImageCache
from ..ports import ArticleStore, Fetcher, UsageStore
from ..read.library import Library, Opened
from ..usage import counting, measured
from ..wechat.page.album import saved_album
from ..wechat.page.saved import Beside
from ..wechat.page.truncation import is_finished
from .albums import list_album
from .arrival import Arrival, PageLimits, open_saved, read_arrival
from .identity import decide

Ingested = tuple[Opened, Status]


class Pipeline:
    def __init__(
        self,
        store: ArticleStore,
        fetcher: Fetcher,
        ledger: UsageStore,
        library: Library,
        images: ImageCache,
        limits: PageLimits,
    ) -> None:
        self._store, self._fetcher, self._ledger = store, fetcher, ledger
        self._library, self._images, self._limits = library, images, limits
        self._in_flight = InFlight[Ingested]()

    def from_link(self, text: str, refresh: bool, progress: Progress) -> Ingested:
        link = parse_link(text)
        with measured(self._ledger, "fetch") as usage:
            work = partial(self._cached_or_fetched, link, refresh, usage, progress)
            ingested = self._in_flight.once((link.key, refresh), work, partial(_fetching, progress))
            usage.cache_hit = not usage.attempts
            return ingested

    def from_file(self, data: bytes, beside: Beside | None) -> Ingested:
        saved = open_saved(data, beside)
        try:
            arrival = self._read(saved.html, [saved.address])
        except errors.NotAnArticle:
            if album := saved_album(data):
                raise errors.NotAnArticle(IS_AN_ALBUM, {"album": album.url}) from None
            raise
        opened, status = self._file(arrival, live=False)
        for image in opened.content.images:
            if picture := saved.images.get(image.url):
                with suppress(errors.FetchError):  # an export counts a picture that is refused here as failed
                    self._images.keep(opened.record.article_id, image.url, image.width, picture)
        return opened, status

    def album(self, source: str | bytes, progress: Progress) -> Album:
        link = album_link(source) if isinstance(source, str) else saved_album(source)
        if link is None and isinstance(source, str):
            parse_link(source)  # this names the cause where the link is missing or cut off
            raise errors.InvalidUrl(tr("The link is an article's, not an album's. The article's info names its album."))
        if link is None:
            raise errors.InvalidFile(tr("The saved page is not an album's."))
        return list_album(self._fetcher, self._ledger, link, progress)

    def _cached_or_fetched(self, link: Link, refresh: bool, usage: Usage, progress: Progress) -> Ingested:
        cached = self._store.resolve(link.key)
        if cached and not refresh:
            return self._library.open(cached), "cached"
        try:
            fetched = self._fetcher.page(link.url, counting(usage, partial(_fetching, progress)))
            progress(1, 2, tr("Reading the article"))
            if not is_finished(fetched.body):
                raise errors.NetworkError(
                    tr("The connection ended before the page did. Nothing was cached; try again.")
                )
            arrival = self._read(fetched.body, [link.url, fetched.url])
        except errors.InvalidFile as error:
            raise errors.NetworkError(
                tr("WeChat's answer was empty, cut off or no web page. Nothing was cached.")
            ) from error
        except errors.SourceError as error:
            if not cached:
                raise
            if isinstance(error, errors.GONE):
                self._store.mark_gone(cached, error.code)
            message = chain(error.message, tr("(The cached copy, {article_id}, stays readable.)", article_id=cached))
            recovery = error.recovery or errors.next_call("get_cached_article", article_id=cached)
            raise type(error)(message, recovery, retryable=error.retryable) from None
        return self._file(arrival, live=True)

    def _read(self, page: bytes, came_by: Sequence[str]) -> Arrival:
        return read_arrival(page, came_by, self._limits, self._library.content)

    def _file(self, arrival: Arrival, *, live: bool) -> Ingested:
        decision = partial(decide, arrival, convert=self._library.content, live=live)
        filing = self._store.file(arrival.names, arrival.content.metadata.title, not arrival.identity, decision)
        return self._library.open(filing.article_id, filing.revision), filing.status


def _fetching(progress: Progress) -> None:
    progress(0, 2, tr("Fetching the article"))
