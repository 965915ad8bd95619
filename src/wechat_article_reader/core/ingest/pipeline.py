"""Bring an article into the cache, from a link or from a saved page."""

import hashlib
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from ..domain import errors
from ..domain.history import Original, Sighting
from ..domain.in_flight import InFlight
from ..domain.link import IS_AN_ALBUM, Link, album_link, parse_link, without_secrets
from ..domain.messages import chain, tr, tr_n
from ..domain.metadata import timestamp
from ..domain.port_values import Fetched, Progress, Usage
from ..domain.records import Filing, Record
from ..domain.results import Album, ImageRef, Note, Status
from ..images.cache import ImageCache
from ..images.shown import pictures_of
from ..ports import ArticleStore, Fetcher, UsageStore
from ..read.library import Content, Library, Opened
from ..usage import counting, measured
from ..wechat.page.saved import Beside
from ..wechat.page.truncation import is_finished
from .arrival import Arrival, PageLimits, open_saved, read_arrival
from .identity import decide

Ingested = tuple[Opened, Status]
# Any other header could name the user or a session. The body is kept decoded, so its encoding and length go too.
_KEPT_HEADERS = frozenset({"date", "content-type", "content-language", "last-modified", "expires", "server"})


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
        self.keep_originals = False
        """Every fetch keeps its original."""

    def from_link(self, text: str, refresh: bool, progress: Progress, keep_original: bool = False) -> Ingested:
        """Open the cached article, or fetch it. `keep_original` also keeps the whole answer and the pictures."""
        keep = keep_original or self.keep_originals
        opened, status = self._from_link(parse_link(text), refresh, keep, progress)
        if keep_original or (keep and status != "cached"):
            opened = replace(opened, notes=self._keep_pictures(opened, progress) + self._original_notes(opened.record))
        return opened, status

    def fetch_original(self, text: str, progress: Progress) -> Opened:
        """Fetch the article again and keep the whole answer, but leave its pictures to the caller."""
        return self._from_link(parse_link(text), True, True, progress)[0]

    def from_file(self, data: bytes, beside: Beside | None, saved_at: datetime | float | None = None) -> Ingested:
        """Import a saved page. `saved_at`, by default now, counts only if the page does not say when it was saved."""
        saved = open_saved(data, beside)
        moment = saved.saved_at or _time_of_saving(saved_at)
        at = min(time.time(), max(0, moment.timestamp()))
        try:
            arrival = self._read(saved.html, [saved.address], moment)
        except errors.NotAnArticle:
            from ..wechat.page.album import saved_album

            if album := saved_album(data):
                raise errors.NotAnArticle(IS_AN_ALBUM, {"album": album.url}) from None
            raise
        filing = self._file(arrival, Sighting(at, "imported", sha256=hashlib.sha256(data).hexdigest()), None)
        opened = self._library.open(filing.article_id, filing.revision)
        self._keep_saved_pictures(opened, saved.images)
        if filing.revision != filing.current:
            opened = self._library.open(filing.article_id, filing.current)
            opened = replace(opened, notes=(_older_copy(filing, opened.record),))
        return opened, filing.status

    def album(self, source: str | bytes, progress: Progress) -> Album:
        from ..wechat.page.album import saved_album
        from .albums import list_album

        link = album_link(source) if isinstance(source, str) else saved_album(source)
        if link is None and isinstance(source, str):
            parse_link(source)  # this names the cause where the link is missing or cut off
            raise errors.InvalidUrl(tr("The link is an article's, not an album's. The article's info names its album."))
        if link is None:
            raise errors.InvalidFile(tr("The saved page is not an album's."))
        return list_album(self._fetcher, self._ledger, link, progress)

    def _from_link(self, link: Link, refresh: bool, keep: bool, progress: Progress) -> Ingested:
        with measured(self._ledger, "fetch") as usage:
            work = partial(self._cached_or_fetched, link, refresh, keep, usage, progress)
            ingested = self._in_flight.once((link.key, refresh, keep), work, partial(_fetching, progress))
            usage.cache_hit = not usage.attempts
            return ingested

    def _cached_or_fetched(self, link: Link, refresh: bool, keep: bool, usage: Usage, progress: Progress) -> Ingested:
        cached = self._store.resolve(link.key)
        if cached and not refresh:
            return self._library.open(cached), "cached"
        sighting = original = None
        try:
            fetched = self._fetcher.page(link.url, counting(usage, partial(_fetching, progress)))
            sighting = Sighting(time.time(), "fetched", sha256=(sha256 := hashlib.sha256(fetched.body).hexdigest()))
            original = _original(fetched, sighting.at, sha256) if keep else None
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
            if sighting and isinstance(error, errors.GONE):
                self._store.mark_gone(cached, replace(sighting, code=error.code), original)
            message = chain(error.message, tr("(The cached copy, {article_id}, stays readable.)", article_id=cached))
            recovery = errors.next_call("get_cached_article", article_id=cached) | (error.recovery or {})
            raise type(error)(message, recovery, retryable=error.retryable) from None
        filing = self._file(arrival, sighting, original)
        return self._library.open(filing.article_id, filing.current), filing.status

    def _read(self, page: bytes, came_by: Sequence[str], saved_at: datetime | None = None) -> Arrival:
        return read_arrival(page, came_by, self._limits, self._library.content, saved_at)

    def _file(self, arrival: Arrival, sighting: Sighting, original: Original | None) -> Filing:
        decision = partial(decide, arrival, convert=self._library.content, sighting=sighting)
        return self._store.file(arrival.names, arrival.content.metadata.title, not arrival.identity, decision, original)

    def _keep_saved_pictures(self, opened: Opened, pictures: Mapping[str, bytes]) -> None:
        has_others = pictures.keys() - {image.url for image in opened.content.images}
        images = all_pictures(opened.content) if has_others else opened.content.images  # a layout is slow to read
        for image in images:
            if picture := pictures.get(image.url):
                with suppress(errors.FetchError):  # an export counts a picture that is refused here as failed
                    self._images.keep(opened.record.article_id, image.url, image.width, picture)

    def _keep_pictures(self, opened: Opened, progress: Progress) -> tuple[Note, ...]:
        outcomes = self._images.download_all(opened.record.article_id, all_pictures(opened.content), progress)
        if not (failures := [each for each in outcomes.values() if isinstance(each, errors.ReaderError)]):
            return ()
        counted = tr_n("{count} image was not kept.", "{count} images were not kept.", len(failures))
        return (Note("images_failed", chain(counted, failures[0].message)),)

    def _original_notes(self, record: Record) -> tuple[Note, ...]:
        if any(each.original for each in self._store.history(record.article_id) if each.revision == record.revision):
            return ()
        message = tr("No original of this text is kept. A refresh keeps one, if WeChat still shows the whole text.")
        return (Note("original_missing", message),)


def all_pictures(content: Content) -> list[ImageRef]:
    """Return the pictures that any look shows, backgrounds among them."""
    return list({each.url: each for each in (*content.projection.images, *pictures_of(content, "original"))}.values())


def _time_of_saving(given: datetime | float | None) -> datetime:
    """Return it in the caller's zone, or else in this machine's, in which a browser here wrote `昨天`."""
    if isinstance(given, datetime) and given.utcoffset():
        return given
    seconds = given.timestamp() if isinstance(given, datetime) else time.time() if given is None else given
    return datetime.fromtimestamp(min(time.time(), max(0, seconds)), datetime.now(UTC).astimezone().tzinfo)


def _original(fetched: Fetched, at: float, sha256: str) -> Original:
    headers = tuple((name, value) for name, value in fetched.headers if name.lower() in _KEPT_HEADERS)
    return Original(at, without_secrets(fetched.url), fetched.status, headers, fetched.body, sha256)


def _older_copy(filing: Filing, current: Record) -> Note:
    cause = (
        tr("The article is gone from WeChat, so a saved page cannot be a newer text.")
        if current.gone
        else tr(
            "The page was saved at {saved}, and the current text was seen later, at {seen}.",
            saved=timestamp(filing.sighting.at),
            seen=timestamp(current.seen_at),
        )
    )
    result = tr("It is in the history as revision {revision}; the current revision stays.", revision=filing.revision)
    return Note("older_copy", chain(cause, result))


def _fetching(progress: Progress) -> None:
    progress(0, 2, tr("Fetching the article"))
