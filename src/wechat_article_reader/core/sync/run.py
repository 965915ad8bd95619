"""One run of sync: the sources, the albums that the folder follows, the cache, and then every other note."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import TypeVar

from ..domain.errors import GONE, InvalidFile, ReaderError
from ..domain.link import album_link, link_or_none, parse_link
from ..domain.messages import tr
from ..domain.port_values import Progress
from ..domain.records import Record
from ..domain.results import Article, Failed, Synced
from ..ingest.batch import Batch
from ..ingest.selection import Selection
from ..ports import ArticleStore
from .front_matter import values_of
from .reconcile import Keeper, Verdict
from .state import Known

T = TypeVar("T")
Report = Callable[[Synced | Failed], None]
# What a crash forgets of the time since the last saving, the next run works out again from the cache.
_SAVE_SECONDS = 10


@dataclass
class Run:
    keeper: Keeper
    articles: ArticleStore
    batch: Batch
    save: Callable[[], None]
    report: Report
    progress: Progress
    refresh: bool
    notes: dict[str, list[str]]
    """Those not yet seen to, by the id that each states."""
    _done: set[str] = field(default_factory=set)
    _position: tuple[int, int] = (0, 0)
    _saved_at: float = field(default_factory=time.monotonic)

    def take(self, sources: Sequence[str], *, albums: bool, force: bool, named: bool) -> None:
        """Only a `named` source brings back a note that was removed, and an album names none of its articles."""
        names = set(sources) if named else set()
        for chosen in self.batch.select(Selection(sources, album=albums, refresh=self.refresh), self.progress):
            source, found = chosen.source, chosen.article or chosen.error
            assert found
            self._position = self.batch.done, self.batch.total
            self._follow_albums()
            with self._reporting(source):
                name = found.article_id if isinstance(found, Article) else self._cached_as(source, found)
                is_named = source in names
                self._sync(name, add=True, revive=is_named, force=force, anew=is_named or self.refresh)
        self._follow_albums()

    def take_followed_albums(self, force: bool) -> None:
        for url in self.keeper.memory.albums:
            with self._reporting(url):
                if (link := album_link(url)) and link.id in self.batch.albums:
                    continue
                album = self.batch.album(url, progress=self.progress)
                for item in self._each(album.items):
                    with self._reporting(item.url):
                        key = parse_link(item.url).key
                        if self.articles.resolve(key) or key in self.keeper.memory.articles:
                            self._visit(key, add=True, force=force)
                        elif self.refresh or key not in self.keeper.memory.gone:
                            self._sync(self._newly_fetched(key, item.url), add=True, force=force)

    def take_cached(self, article_ids: Sequence[str], force: bool) -> None:
        for article_id in self._each(article_ids):
            with self._reporting(article_id):
                self._visit(article_id, add=True, force=force)

    def take_the_rest(self, force: bool) -> None:
        for name in self._each(list(self.notes)):
            if paths := self.notes.get(name):
                with self._reporting(str(self.keeper.folder.root / paths[0])):
                    self._visit(name, add=False, force=force)
        remembered = self.keeper.memory.articles
        for name in [name for name in remembered if name not in self._done]:
            known, record = remembered[name], self._record(name)
            article_id = record.article_id if record else name
            if article_id not in self._done and not self.keeper.folder.is_unread(known.path):
                self._done.add(article_id)
                self._say(article_id, known, known.path, ("removed", ""), record)

    def _newly_fetched(self, key: str, url: str) -> str:
        """An article that is already gone fails once, and not again every week."""
        try:
            return self.batch.ingest(url, progress=self._tell).article_id
        except GONE:
            self.keeper.memory.gone += [] if key in self.keeper.memory.gone else [key]
            raise

    def _visit(self, name: str, *, add: bool, force: bool) -> None:
        """Sync an article that this run has not fetched."""
        if self.refresh and (url := self._link(self.articles.resolve(name) or name, add)):
            try:
                self.batch.ingest(url, refresh=True, progress=self._tell)
            except ReaderError as error:
                self._cached_as(url, error, name)
        self._sync(name, add=add, force=force, anew=self.refresh)

    def _sync(self, name: str, *, add: bool, force: bool, revive: bool = False, anew: bool = False) -> None:
        """`anew` compares a note that is settled: metadata changes with no new revision, and a picture may be back."""
        record, remembered = self._record(name), self.keeper.memory.articles
        article_id = record.article_id if record else name
        names = self._names(article_id)
        paths = sorted(path for each in names for path in self.notes.pop(each, []))
        known = _as_one([remembered.pop(each) for each in names if each in remembered])
        if known or paths:
            known = remembered[article_id] = known or Known(paths[0])
            known.settled = "" if anew and paths else known.settled
            for path in paths:
                known.path = paths[0]
                self._done.add(article_id)
                with self._reporting(str(self.keeper.folder.root / path)):
                    self._say(article_id, known, path, self.keeper.keep(path, known, record, force, self._tell), record)
        is_wanted = not known or (revive and not self.keeper.folder.is_unread(known.path))
        if add and record and is_wanted and article_id not in self._done:
            self._done.add(article_id)
            known, verdict = self.keeper.add(record, self._tell)
            remembered[article_id] = known
            self._say(article_id, known, known.path, verdict, record)
        if time.monotonic() - self._saved_at > _SAVE_SECONDS:
            self.save()
            self._saved_at = time.monotonic()

    def _cached_as(self, source: str, error: ReaderError, name: str = "") -> str:
        """The id of a cached article that a refresh has found gone. Any other failure is raised, and ends its turn."""
        if not name:
            names = [link.key] if (link := link_or_none(source)) else self.articles.starting_with(source.lower(), 2)
            name = names[0] if len(names) == 1 else ""
        article_id = self.articles.resolve(name)
        if article_id and isinstance(error, GONE):
            return article_id
        self._done.add(article_id or name)
        for each in self._names(article_id or name):
            self.notes.pop(each, None)
        raise error

    def _link(self, article_id: str, add: bool) -> str | None:
        """Where to fetch an article again. None for one that has had its turn, or whose note was removed."""
        if article_id in self._done:
            return None
        names, record = self._names(article_id), self._record(article_id)
        paths = [path for each in names for path in self.notes.get(each, [])]
        if not paths and not (add and self.keeper.memory.articles.keys().isdisjoint(names)):
            return None
        if record or not paths:
            return record.url if record else None
        with suppress(InvalidFile):
            matter = self.keeper.folder.text(paths[0]).matter
            if link := link_or_none(str(values_of(self.keeper.yaml, matter).get("source"))):
                return link.url
        return None

    def _follow_albums(self) -> None:
        followed = self.keeper.memory.albums
        ids = {link.id for link in map(album_link, followed) if link}
        if new := [album.url for album in self.batch.albums.values() if album.id not in ids]:
            followed += new
            self.save()

    def _names(self, article_id: str) -> list[str]:
        return list(dict.fromkeys([article_id, *self.articles.aliases(article_id)]))

    def _record(self, name: str) -> Record | None:
        return self.articles.record(name, None) or self.articles.record(self.articles.resolve(name) or name, None)

    def _say(self, article_id: str, known: Known, path: str, verdict: Verdict, record: Record | None) -> None:
        where, gone = str(self.keeper.folder.root / path), record.gone if record else None
        outcome, remark = verdict
        self.report(
            Synced(article_id=article_id, title=known.title, path=where, outcome=outcome, gone=gone, remark=remark)
        )

    def _each(self, items: Sequence[T]) -> Iterator[T]:
        for done, item in enumerate(items):
            self._position = done, len(items)
            self._tell(0, 0, tr("Checking notes"))
            yield item

    def _tell(self, _done: int, _total: int, message: str) -> None:
        self.progress(*self._position, message)

    @contextmanager
    def _reporting(self, source: str) -> Iterator[None]:
        try:
            yield
        except ReaderError as error:
            self.report(Failed(input=source, error=error))


def _as_one(entries: list[Known]) -> Known | None:
    """An article that was known under several ids."""
    for other in entries[1:]:
        entries[0].written |= other.written
    return entries[0] if entries else None
