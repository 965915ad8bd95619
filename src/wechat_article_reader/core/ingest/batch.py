"""Go through a selection's articles: expand folders and albums, and stop asking WeChat once it refuses."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from functools import partial
from typing import Protocol, TypeVar

from ..domain import results
from ..domain.errors import (
    InvalidArgument,
    LinkRejected,
    NotAnArticle,
    NotAttempted,
    RateLimited,
    ReaderError,
    VerificationRequired,
)
from ..domain.filters import Filters, Verdict
from ..domain.link import album_link, count_other_links, find_links, link_or_none
from ..domain.messages import chain, tr
from ..domain.port_values import Progress, no_progress
from ..domain.read_ahead import read_ahead
from ..domain.results import Album, Article, Note
from ..domain.text import quoted
from ..read.library import looks_like_id
from .selection import Chosen, Selection, is_album, left_out_notes, unlisted_note

T = TypeVar("T")
# More requests after this many refusals in a row only lengthen the ban.
MAX_REFUSALS = 3
other_links_in = count_other_links


def links_in(text: str) -> list[str]:
    """The WeChat links of a list, a chat or a CSV, in order, each article once in its best spelling."""
    found: dict[str, tuple[str, int]] = {}
    for written in find_links(text):
        key, rank = (link.key, link.rank) if (link := link_or_none(written)) else (written, 0)
        if key not in found or rank > found[key][1]:
            found[key] = written, rank
    return [written for written, _ in found.values()]


class Cache(Protocol):
    """The part of `Reader` that a batch uses."""

    def ingest(self, url: str, *, refresh: bool, keep_original: bool, progress: Progress) -> Article: ...
    def import_file(self, source: str) -> Article | None: ...
    def pages_in(self, source: str, passed_over: Callable[[str], None]) -> list[str]: ...
    def album(self, source: str | bytes, *, progress: Progress) -> Album: ...
    def article(self, article_id: str) -> Article: ...
    def articles(self, *, filter: str, limit: int) -> results.Listing: ...
    def link(self, article_id: str) -> str: ...


class Batch:
    """The state of one run: the albums that it has listed, what it has to say, and WeChat's refusals."""

    def __init__(self, cache: Cache, open_file: Callable[[str], Article | None] | None = None) -> None:
        """`open_file` imports the saved page that a source names, and gives None for any other source."""
        self._cache, self._open_file = cache, open_file or cache.import_file
        self._refusals = 0
        self._notes: list[Note] = []
        self._left_out = Counter[Verdict]()
        self.done = self.total = 0
        """How far `select` is. The total grows as albums are listed."""
        self.albums: dict[str, Album] = {}
        """Those that have been listed, by id."""

    @property
    def notes(self) -> list[Note]:
        unlisted = [note for album in self.albums.values() for note in unlisted_note(album)]
        return self._notes + unlisted + left_out_notes(self._left_out["outside"], self._left_out["undated"])

    def select(
        self,
        selection: Selection,
        progress: Progress = no_progress,
        *,
        ahead: bool = False,
        skip: Callable[[Chosen], bool] = lambda _: False,
    ) -> Generator[Chosen, None, None]:
        """Yield the selection's articles in order. With `ahead`, each is fetched while the caller has the one before.

        One that `skip` accepts is yielded unopened. It is asked only about those that an album or the cache lists.
        """
        items = partial(self._select, selection, skip)
        asks = selection.refresh or selection.album or any(is_album(s) or find_links(str(s)) for s in selection.sources)
        return read_ahead(items, progress) if ahead and asks and not selection.single else items(progress)

    def _select(
        self, selection: Selection, skip: Callable[[Chosen], bool], progress: Progress
    ) -> Generator[Chosen, None, None]:
        filters, taken = selection.filters, set[str]()
        waiting = deque(self._sources(selection, filters))

        def tell(done: int, total: int, message: str) -> None:
            progress(*((done, total) if selection.single else (self.done, self.total)), message)

        while waiting:
            self.total = self.done + len(waiting)
            chosen = waiting.popleft()
            tell(0, 1, tr("Reading"))
            # With `album`, a cached article must be opened to learn its album.
            if not chosen.error and (chosen.named or (selection.album and not chosen.album) or not skip(chosen)):
                try:
                    found = self._article_or_album(chosen, selection, tell)
                except ReaderError as error:
                    chosen = replace(chosen, error=error)
                else:
                    if isinstance(found, Album):
                        waiting.extendleft(reversed([] if found.id in taken else self._members(found, filters)))
                        taken.add(found.id)
                    if isinstance(found, Album) or not (chosen.album or self._passes(filters, found)):
                        self.total = self.done + len(waiting)
                        continue
                    chosen = replace(chosen, article=found)
            yield chosen
            self.done += 1

    def open(self, source: str, selection: Selection, progress: Progress = no_progress) -> Article:
        """Return the article that a saved page, an id or a link names."""
        if selection.local_files and (article := self._open_file(source)):
            return article
        if looks_like_id(source):
            if not selection.refresh:
                return self._cache.article(source)
            source = self._cache.link(source)
        return self.ingest(source, refresh=selection.refresh, keep_original=selection.keep_original, progress=progress)

    def album_of(self, source: str, progress: Progress = no_progress) -> Album:
        """List the album that a link or a saved page shows, or that an article belongs to."""
        found = self._article_or_album(Chosen(source), Selection(album=True), progress)
        if isinstance(found, Article):
            raise InvalidArgument(tr("This article is in no album. Give an album's link or its saved page."))
        return found

    def ingest(
        self, url: str, *, refresh: bool = False, keep_original: bool = False, progress: Progress = no_progress
    ) -> Article:
        fetch = partial(self._cache.ingest, url, refresh=refresh, keep_original=keep_original)
        return self._asking(lambda watch: fetch(progress=watch), progress)

    def album(self, source: str | bytes, *, progress: Progress = no_progress) -> Album:
        album = self._asking(lambda watch: self._cache.album(source, progress=watch), progress)
        self.albums[album.id] = album
        return album

    def _sources(self, selection: Selection, filters: Filters) -> Iterator[Chosen]:
        """Yield what the selection names: its sources, with the pages in each folder, and then the cached articles."""
        if filters.positions and not (selection.album or any(map(_may_be_album, selection.sources))):
            raise InvalidArgument(tr("Positions are those of an album, and none was given."))
        for source in selection.sources:
            if isinstance(source, Album):
                self.albums[source.id], source = source, source.url
            may_list = selection.local_files and not selection.single
            pages = may_list and self._cache.pages_in(source, lambda words: self._note("passed_over", words))
            yield from (Chosen(each, named=True) for each in pages or [source])
        if selection.all or selection.filter:
            listed = self._cache.articles(filter=selection.filter, limit=2**31).items
            newest_first = sorted(listed, key=lambda item: item.published or item.fetched_at, reverse=True)
            for item in reversed(newest_first):
                if selection.album or self._passes(filters, item):
                    yield Chosen(item.article_id, item.title)

    def _passes(self, filters: Filters, article: Article | results.Listed) -> bool:
        self._left_out[verdict := filters.judge(article.title, article.published)] += 1
        return verdict == "kept"

    def _members(self, album: Album, filters: Filters) -> list[Chosen]:
        part, members = filters.narrow(album), []
        self._left_out.update({"outside": part.outside, "undated": part.undated})
        for item in part.items:
            words = tr("WeChat lists {title} without a link to an article.", title=quoted(item.title))
            error = None if item.url else LinkRejected(words)
            members.append(Chosen(item.url or item.title or album.url, item.title, album, item.position, error=error))
        return members

    def _article_or_album(self, chosen: Chosen, selection: Selection, progress: Progress) -> Article | Album:
        if selection.single or chosen.album:
            return self.open(
                chosen.source, replace(selection, local_files=selection.single and selection.local_files), progress
            )
        if album_link(chosen.source):
            return self._listed(chosen.source, progress)
        try:
            article = self.open(chosen.source, selection, progress)
        except NotAnArticle as error:
            if not (url := (error.recovery or {}).get("album")):
                raise
            return self._listed_for_page(url, progress)
        if selection.album and article.album:
            return self._listed(article.album.url, progress)
        if selection.album:
            words = tr("{title} names no album, so it was taken alone.", title=article.title or article.article_id)
            self._note("no_album", chain(words, tr("If it does in WeChat, refresh it first.")))
        return article

    def _listed(self, url: str, progress: Progress) -> Album:
        link = album_link(url)
        return (link and self.albums.get(link.id)) or self.album(url, progress=progress)

    def _listed_for_page(self, url: str, progress: Progress) -> Album:
        """An album's saved page holds only its first few articles. Without WeChat's list it is of no use."""
        try:
            return self._listed(url, progress)
        except ReaderError as error:
            words = tr("This is an album's page, not an article, and WeChat's list of its articles could not be had:")
            raise NotAnArticle(chain(words, str(error)), {"album": url}, retryable=error.retryable) from error

    def _note(self, code: str, words: str) -> None:
        self._notes.append(Note(code, words))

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


def _may_be_album(source: str | Album) -> bool:
    """A saved page shows whether it is an album's only when it is read."""
    return is_album(source) or not (looks_like_id(str(source)) or find_links(str(source)))
