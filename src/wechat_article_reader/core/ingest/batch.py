"""Many sources in a row: find them in a text, expand albums, and stop asking WeChat once it has begun to refuse."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol, TypeVar

from ..domain.errors import NotAnArticle, NotAttempted, RateLimited, ReaderError, VerificationRequired
from ..domain.link import album_link, find_links, link_or_none
from ..domain.messages import chain, tr
from ..domain.port_values import Progress, no_progress
from ..domain.results import Album, Article
from ..read.library import looks_like_id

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
    def album(self, source: str | bytes, *, progress: Progress) -> Album: ...
    def article(self, article_id: str) -> Article: ...
    def link(self, article_id: str) -> str: ...


class Batch:
    def __init__(self, cache: Cache, open_file: Callable[[str], Article | None] = lambda _: None) -> None:
        """`open_file` imports the saved page that a source names, and gives None for any other source."""
        self._cache, self._open_file = cache, open_file
        self._refusals = 0
        self._album_pages: set[str] = set()
        self.done = self.total = 0
        """How far `run` is. The total grows as albums are listed."""
        self.albums: dict[str, Album] = {}
        """Those that `run` has listed, by id."""
        self.alone: list[str] = []
        """The titles of the articles whose album was asked for, and which name none."""

    def run(
        self, sources: Iterable[str], *, refresh: bool = False, albums: bool = False, progress: Progress = no_progress
    ) -> Iterator[tuple[str, Article | ReaderError]]:
        """Each source with its article or its failure, in order. An album stands for its articles, oldest first.

        With `albums`, so does an article that belongs to one.
        """
        waiting = deque((source, albums) for source in sources)

        def report(_done: int, _total: int, message: str) -> None:
            progress(self.done, self.total, message)

        while waiting:
            self.total = self.done + len(waiting)
            source, expand = waiting.popleft()
            report(0, 0, tr("Reading"))
            try:
                found: Article | str | ReaderError = self.article_or_album(source, refresh, expand, report)
                if isinstance(found, str):
                    waiting.extendleft((url, False) for url in reversed(self._members(source, found, report)))
                    self.total = self.done + len(waiting)
                    continue
            except ReaderError as error:
                found = error
            yield source, found
            self.done += 1

    def open(self, source: str, *, refresh: bool = False, progress: Progress = no_progress) -> Article:
        """The article that a saved page, an id or a link names."""
        if article := self._open_file(source):
            return article
        if not looks_like_id(source):
            return self.ingest(source, refresh=refresh, progress=progress)
        return (
            self.ingest(self._cache.link(source), refresh=True, progress=progress)
            if refresh
            else self._cache.article(source)
        )

    def ingest(self, url: str, *, refresh: bool = False, progress: Progress = no_progress) -> Article:
        return self._asking(lambda watch: self._cache.ingest(url, refresh=refresh, progress=watch), progress)

    def album(self, source: str | bytes, *, progress: Progress = no_progress) -> Album:
        return self._asking(lambda watch: self._cache.album(source, progress=watch), progress)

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
            self.alone.append(article.title or article.article_id)
        return article.album.url if expand and article.album else article

    def _members(self, source: str, url: str, progress: Progress) -> list[str]:
        """None the second time that an album is named."""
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
        self.albums[album.id] = album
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
