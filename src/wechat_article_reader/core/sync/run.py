"""One run of sync: the sources, the cached articles, the albums that the folder follows, and then every other note."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial

from ..domain.errors import GONE, ReaderError
from ..domain.link import link_or_none
from ..domain.messages import chain, tr
from ..domain.port_values import Progress
from ..domain.records import Record
from ..domain.results import Album, Failed, Synced
from ..ingest.batch import Batch
from ..ingest.selection import Chosen, Selection
from ..ports import ArticleStore
from .albums import FILTERS, Listings, filters_of, followed_as
from .front_matter import values_of
from .lines import line_of, with_remarks
from .note_text import NoteText
from .reconcile import Reconciler
from .scan import Contents
from .state import NoteState

Listener = Callable[[Synced | Failed, float], None]
"""Is given each line, and when the cache last saw its article."""
# What a crash forgets of the time since the last saving, the next run works out again from the cache.
_SAVE_SECONDS = 10
_FETCH_NOTES = ("older_copy", "original_missing", "images_failed")


@dataclass
class RunProgress:
    """Reports the steps within one note at the run's own position."""

    progress: Progress
    position: tuple[int, int] = (0, 0)

    def move(self, done: int, total: int, message: str) -> None:
        self.position = done, total
        self.progress(done, total, message)

    def tell(self, _done: int, _total: int, message: str) -> None:
        self.progress(*self.position, message)


@dataclass
class SyncRun:
    found: Contents
    reconciler: Reconciler
    articles: ArticleStore
    batch: Batch
    listings: Listings
    save: Callable[[], None]
    listener: Listener
    meter: RunProgress
    _done: set[str] = field(default_factory=set)
    _revisions: dict[str, str] = field(default_factory=dict)
    """The revision with which each article had its turn. A later source may bring another, and a second turn."""
    _remarks: dict[str, str] = field(default_factory=dict)
    _saved_at: float = field(default_factory=time.monotonic)

    def __post_init__(self) -> None:
        self.folder, self.state = self.reconciler.folder, self.reconciler.state

    def run(self, asked: Selection, force: bool) -> None:
        """Sync all the notes. Force reaches the notes that were chosen, and all of them where none was."""
        force_all = force and not (asked.sources or asked.filter)
        others = Selection(refresh=asked.refresh, keep_original=asked.keep_original, local_files=False)
        has_chosen = asked.sources or asked.all or asked.filter
        if has_chosen and any(field in self.state.options.name for field in ("{album}", "{position}")):
            asked = self.listings.list_first(asked)
        if asked.sources:
            self._take(replace(asked, all=False, filter=""), force, follow=True)
        if asked.all or asked.filter:
            cached = replace(asked, sources=(), items=None if asked.sources and not asked.album else asked.items)
            self._take(cached, force_all or (force and bool(asked.filter)), follow=True)
        narrowed = {} if has_chosen else {name: getattr(asked, name) for name in FILTERS}
        for url in [album.url for album in self.state.albums.values() if album.id not in self.batch.albums]:
            if album := self.listings.get(url):
                self._take(replace(others, sources=[album], **narrowed), force_all, follow=False)
        self._take_the_rest(others, force_all)
        self._report_removed()

    def _take(self, selection: Selection, force: bool, *, follow: bool) -> None:
        """Sync what a selection gives. With `follow`, the user chose it, and its albums are followed from now on."""
        asked, seen = selection if follow else Selection(), set(self.batch.albums)

        def is_wanted(chosen: Chosen) -> bool:
            if not (chosen.album and chosen.position):
                return True
            item = chosen.album.items[chosen.position - 1]
            filters = filters_of(followed_as(self.state, chosen.album, asked))
            return filters.judge(item.title, item.published, item.position) == "kept"

        def follow_albums() -> None:
            for album in [album for album in list(self.batch.albums.values()) if album.id not in seen]:
                seen.add(album.id)
                if follow:
                    self.state.follow(followed_as(self.state, album, asked))
                    self.save()
                elif self.state.options.index and (own := self.state.albums.get(album.id)):
                    self.state.albums[album.id] = replace(own, title=album.title)

        def skip(chosen: Chosen) -> bool:
            return not (is_wanted(chosen) and self._needs_fetching(chosen, selection, follow))

        with closing(self.batch.select(selection, self.meter.move, ahead=True, skip=skip)) as selected:
            for chosen in selected:
                follow_albums()
                if is_wanted(chosen):
                    with self._reporting(chosen.source, chosen.title):
                        place = (chosen.album, chosen.position) if chosen.album and chosen.position else None
                        add = partial(self._add, place=place, revive=chosen.named)
                        self._sync(self._id_of(chosen), force, anew=chosen.named or selection.refresh, add=add)
        follow_albums()

    def _needs_fetching(self, chosen: Chosen, selection: Selection, by_user: bool) -> bool:
        """Whether to open an article that an album or the cache lists. A removed note costs no request."""
        name = self._name_in(chosen.source)
        record = self._record(name)
        names = self._names(record.article_id if record else name)
        has_note, is_known = (any(each in among for each in names) for among in (self.found.notes, self.state.articles))
        if names[0] in self._done or (is_known and not has_note):
            return False
        if record:
            return bool(record.url) and (selection.refresh or (by_user and selection.keep_original))
        return selection.refresh or by_user or not (has_note or name in self.state.gone)

    def _take_the_rest(self, selection: Selection, force: bool) -> None:
        waiting = [name for name in self.found.notes if name not in self._done]
        links = {self._link(name): name for name in waiting} if selection.refresh else {}
        refreshing = replace(selection, sources=[link for link in links if link])
        with closing(self.batch.select(refreshing, self.meter.move, ahead=True)) as selected:
            for chosen in selected:
                with self._reporting(str(self.folder.root / self.found.notes[name := links[chosen.source]][0])):
                    self._sync(self._id_of(chosen, name), force, anew=True)
        waiting = [name for name in waiting if name not in self._done]
        for done, name in enumerate(waiting):
            self.meter.move(done, len(waiting), tr("Checking notes"))
            with self._reporting(str(self.folder.root / self.found.notes[name][0])):
                self._sync(name, force, anew=selection.refresh)

    def _report_removed(self) -> None:
        for name, note in list(self.state.articles.items()):
            if name not in self._done and name not in self.found.unreadable:
                record = self._record(name)
                if (article_id := record.article_id if record else name) not in self._done:
                    self._done.add(article_id)
                    media = (0, 0) if self.state.options.media else None
                    line = line_of("removed", article_id, note.title, self.folder.root / note.path, record, media)
                    self._say(line, record)

    def _sync(self, name: str, force: bool, *, anew: bool, add: Callable[[Record], None] | None = None) -> None:
        """Sync an article's notes, or `add` one. With `anew`, a settled note is compared too: a picture may be back."""
        if name in self._done and name not in self._revisions:
            return
        record = self._record(name)
        if name in self._done and (record is None or record.revision == self._revisions[name]):
            return
        names = self._names(article_id := record.article_id if record else name)
        paths = sorted(path for each in names for path in self.found.notes.get(each, []))
        known = [self.state.articles.pop(each) for each in names if each in self.state.articles]
        note, *others = known or [NoteState("")]
        note.written.update(*(other.written for other in others))  # it was known under several ids
        if paths:
            note.path, note.settled = paths[0], "" if anew else note.settled
        if note.path:
            self.state.articles[article_id] = note
        self._done.update(names if paths else ())
        for path in paths:
            with self._reporting(str(self.folder.root / path)):
                self._say(self.reconciler.sync(article_id, path, note, record, force=force), record)
        if add and record and not paths and self.found.unreadable.isdisjoint(names):
            add(record)
        if time.monotonic() - self._saved_at > _SAVE_SECONDS:
            self.save()
            self._saved_at = time.monotonic()

    def _add(self, record: Record, place: tuple[Album, int] | None, revive: bool) -> None:
        """Add a note. One that was removed comes back only with `revive`."""
        if revive or record.article_id not in self.state.articles:
            self._done.update(names := self._names(record.article_id))
            place = place or next(filter(None, map(self.listings.places.get, names)), None)
            self._say(self.reconciler.add(record, place), record)
            if not self.folder.dry_run:
                self.found.notes[record.article_id] = [self.state.articles[record.article_id].path]

    def _id_of(self, chosen: Chosen, name: str = "") -> str:
        """Return the article's id. A failure is raised and ends its turn, unless a cached article was found gone."""
        if chosen.article:
            notes = (note.message for note in chosen.article.content_notes if note.code in _FETCH_NOTES)
            self._remarks[chosen.article.article_id] = chain(*notes)
        name = chosen.article.article_id if chosen.article else name or self._name_in(chosen.source)
        if not chosen.error or (isinstance(chosen.error, GONE) and self.articles.resolve(name)):
            return name
        if isinstance(chosen.error, GONE) and chosen.album and name not in self.state.gone:
            self.state.gone.append(name)  # it fails once, and not again every week
        self._done.update(self._names(self.articles.resolve(name) or name))
        raise chosen.error

    def _name_in(self, source: str) -> str:
        if link := link_or_none(source):
            return link.key
        found = [source] if self.articles.resolve(source) else self.articles.starting_with(source.lower(), 2)
        return found[0] if len(found) == 1 else source

    def _link(self, name: str) -> str | None:
        """Return where to fetch a note's article again: as the cache says or, without it, as the note does."""
        if record := self._record(name):
            return record.url
        with suppress(ReaderError):
            matter = NoteText.of(self.folder.read(self.found.notes[name][0]) or b"").matter
            if link := link_or_none(str(values_of(self.reconciler.yaml, matter).get("source"))):
                return link.url
        return None

    def _names(self, article_id: str) -> list[str]:
        return list(dict.fromkeys([article_id, *self.articles.aliases(article_id)]))

    def _record(self, name: str) -> Record | None:
        return self.articles.record(name, None) or self.articles.record(self.articles.resolve(name) or name, None)

    def _say(self, line: Synced, record: Record | None) -> None:
        line = with_remarks(line, self._remarks.pop(line.article_id, ""))
        if record and not self.folder.dry_run:
            self._revisions[line.article_id] = record.revision
        self.listener(line, record.article_seen_at if record else 0)

    @contextmanager
    def _reporting(self, source: str, title: str | None = None) -> Iterator[None]:
        try:
            yield
        except ReaderError as error:
            self.listener(Failed(input=source, error=error, title=title), 0)
