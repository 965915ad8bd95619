"""Many sources in a row: find them in a text, expand albums, and stop asking WeChat once it has begun to refuse."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol, TypeVar

from ..domain.errors import NotAnArticle, NotAttempted, RateLimited, ReaderError, VerificationRequired
from ..domain.link import album_link, find_links, link_or_none
from ..domain.messages import chain, tr
from ..domain.port_values import Progress, no_progress
from ..domain.results import Album, Article, Note
from ..read.library import looks_like_id
from .selection import Selection

T = TypeVar("T")
# More requests after this many refusals in a row only lengthen the ban.
MAX_REFUSALS = 3
_ANY_ADDRESS = re.compile(r"https?://(?!mp\.weixin\.qq\.com)", re.IGNORECASE)


def links_in(text: str) -> list[str]:
    """The WeChat links of a list, a chat or a CSV, in order, each article once in its best spelling."""
    found: dict[str, tuple[str, int]] = {}
    for written in find_links(text):
        key, rank = (link.key, link.rank) if (link := link_or_none(written)) else (written, 0)
        if key not in found or rank > found[key][1]:
            found[key] = written, rank
    return [written for written, _ in found.values()]


def other_links_in(text: str) -> int:
    return len(_ANY_ADDRESS.findall(text))


class Cache(Protocol):
    """The part of `Reader` that a batch uses."""

    def ingest(self, url: str, *, refresh: bool, progress: Progress) -> Article: ...
    def import_file(self, source: str) -> Article | None: ...
    def album(self, source: str | bytes, *, progress: Progress) -> Album: ...
    def article(self, article_id: str) -> Article: ...
    def link(self, article_id: str) -> str: ...
    def named_by(self, selection: Selection, passed_over: Callable[[str], None]) -> list[str]: ...


@dataclass(frozen=True, slots=True)
class Chosen:
    source: str
    found: Article | ReaderError


class Batch:
    def __init__(self, cache: Cache, open_file: Callable[[str], Article | None] | None = None) -> None:
        """`open_file` imports the saved page that a source names, and gives None for any other source."""
        self._cache, self._open_file = cache, open_file or cache.import_file
        self._refusals = 0
        self._album_pages: set[str] = set()
        self.done = self.total = 0
        """How far `select` is. The total grows as albums are listed."""
        self.albums: dict[str, Album] = {}
        """Those that have been listed, by id."""
        self.notes: list[Note] = []

    def select(self, selection: Selection, progress: Progress = no_progress) -> Iterator[Chosen]:
        """Yield each source with its article or its failure, in order. An album stands for its articles."""
        sources = (
            selection.sources
            if selection.single
            else self._cache.named_by(selection, lambda words: self.notes.append(Note("passed_over", words)))
        )
        waiting = deque((source, selection.album) for source in sources)
        while waiting:
            self.total = self.done + len(waiting)
            source, expand = waiting.popleft()
            progress(0, 1, tr("Reading"))
            try:
                found: Article | str | ReaderError = (
                    self.open(source, refresh=selection.refresh, progress=progress)
                    if selection.single
                    else self.article_or_album(source, selection.refresh, expand, progress)
                )
                if isinstance(found, str):
                    waiting.extendleft((url, False) for url in reversed(self._members(source, found, progress)))
                    self.total = self.done + len(waiting)
                    continue
            except ReaderError as error:
                found = error
            yield Chosen(source, found)
            self.done += 1

    def open(self, source: str, *, refresh: bool = False, progress: Progress = no_progress) -> Article:
        """Return the article that a saved page, an id or a link names."""
        if article := self._open_file(source):
            return article
        if not looks_like_id(source):
            return self.ingest(source, refresh=refresh, progress=progress)
        if not refresh:
            return self._cache.article(source)
        return self.ingest(self._cache.link(source), refresh=True, progress=progress)

    def ingest(self, url: str, *, refresh: bool = False, progress: Progress = no_progress) -> Article:
        return self._asking(lambda watch: self._cache.ingest(url, refresh=refresh, progress=watch), progress)

    def album(self, source: str | bytes, *, progress: Progress = no_progress) -> Album:
        album = self._asking(lambda watch: self._cache.album(source, progress=watch), progress)
        self.albums[album.id] = album
        if album.unlisted:
            words = tr(
                "WeChat lists only {listed} of the {stated} articles of {title}. The others may be deleted or hidden.",
                title=album.title or album.url,
                listed=len(album.items),
                stated=len(album.items) + album.unlisted,
            )
            self.notes.append(Note("album_incomplete", words))
        return album

    def article_or_album(self, source: str, refresh: bool, expand: bool, progress: Progress) -> Article | str:
        """The source's article, or the link of the album that it names. With `expand`, an article names its album."""
        if album := album_link(source):
            return album.url
        try:
            article = self.open(source, refresh=refresh, progress=progress)
        except NotAnArticle as error:
            if error.recovery and "album" in error.recovery:  # it is an album's saved page
                self._album_pages.add(source)
                return str(error.recovery["album"])
            raise
        if expand and not article.album:
            words = tr("{title} names no album, so it was taken alone.", title=article.title or article.article_id)
            self.notes.append(
                Note("no_album", chain(words, tr("If it does in WeChat, fetch it with --refresh first.")))
            )
        return article.album.url if expand and article.album else article

    def _members(self, source: str, url: str, progress: Progress) -> list[str]:
        """List the links of an album, or nothing if it has been listed before."""
        if (link := album_link(url)) and link.id in self.albums:
            return []
        try:
            album = self.album(url, progress=progress)
        except ReaderError as error:
            if source not in self._album_pages:
                raise
            # The page holds only the first few articles. Without WeChat's list it is just a file that is no article.
            words = tr("This is an album's page, not an article, and WeChat's list of its articles could not be had:")
            raise NotAnArticle(chain(words, str(error)), {"album": url}, retryable=error.retryable) from error
        return [item.url for item in album.items]

    def _asking(self, work: Callable[[Progress], T], progress: Progress) -> T:
        asked = False

        def watch(done: int, total: int, message: str) -> None:  # the cache answers without any progress
            nonlocal asked
            if self._refusals >= MAX_REFUSALS:
                raise NotAttempted(
                    tr(
                        "WeChat refused {count} requests in a row, so it was not asked. Try again in some hours.",
                        count=MAX_REFUSALS,
                    )
                )
            asked = True
            progress(done, total, message)

        refused = False
        try:
            return work(watch)
        except (VerificationRequired, RateLimited):
            refused = True
            raise
        finally:
            if asked:
                self._refusals = self._refusals + 1 if refused else 0
