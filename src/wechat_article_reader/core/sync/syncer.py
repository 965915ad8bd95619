"""What can be done with a folder of notes: sync it, read what it remembers, and follow or unfollow an album."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ..domain.errors import InvalidArgument, ReaderError
from ..domain.link import find_links
from ..domain.messages import tr
from ..domain.port_values import Progress, no_progress
from ..domain.results import Album, Failed, Synced, SyncedFolder
from ..domain.text import CONTROL, quoted
from ..export.replaced import STATE_FILE
from ..ingest.batch import Batch
from ..ingest.selection import Selection
from ..ports import ArticleStore, ExportStore, Files, ImageStore, Vault, Yaml
from ..read.library import Library
from .albums import Listings, find_followed, followed_as
from .attachments import remove_unmentioned, restorable, temporary_files, unused
from .baseline import Baselines
from .drafts import Drafts
from .folder import Folder, is_searched
from .front_matter import stated
from .index import Index
from .note_text import NoteText
from .options import SyncOptions
from .reconcile import Reconciler
from .run import RunProgress, SyncRun
from .scan import Contents, check_missing, scan
from .state import FolderState, StateFile, load_state
from .writer import NoteWriter

SyncReport = Callable[[Synced | Failed], None]
_NO_STATE = tr(
    "This folder has notes but no state, which is kept in the hidden folder .wechat-article-reader. If it was synced "
    "before, it has forgotten its albums, its options and which notes you removed: follow the albums again. "
    "With an index, visible notes carry the state."
)


@dataclass(frozen=True, slots=True)
class _OpenFolder:
    folder: Folder
    found: Contents
    file: StateFile
    index: Index

    @property
    def state(self) -> FolderState:
        return self.file.state

    def described(self) -> SyncedFolder:
        return SyncedFolder(
            **vars(self.state.options), path=str(self.folder.root), albums=[*self.state.albums.values()]
        )


@dataclass(frozen=True, slots=True)
class Syncer:
    vault: Vault
    yaml: Yaml
    files: Files
    articles: ArticleStore
    exports: ExportStore
    pictures: ImageStore
    library: Library
    drafts: Drafts

    def sync(
        self,
        path: str | Path,
        selection: Selection,
        options: SyncOptions,
        batch: Batch,
        report: SyncReport,
        progress: Progress,
    ) -> list[Synced | Failed]:
        root, lines = self._root(path), list[Synced | Failed]()
        _ = selection.filters  # a wrong one is refused before anything is written
        if not (selection.sources or selection.all or selection.filter or self.files.is_folder(root)):
            raise InvalidArgument(tr("There is no folder {path}. To start one, give it an article.", path=root))
        with self._opened(root, progress, dry_run=options.dry_run) as opened:
            folder, state, index = opened.folder, opened.state, opened.index
            state.set_options(options.applied_to(state.options))
            for album_id in {find_followed(state, name) for name in options.unfollow}:
                state.unfollow(album_id)
            has_state = opened.file.exists or any(each.options.index for each in index.states)
            starts_index = state.options.index and not opened.found.indexes
            warnings = [_NO_STATE] if opened.found.notes and not (has_state or starts_index) else []

            def listen(line: Synced | Failed, seen_at: float = 0) -> None:
                line = replace(line, warning=warnings.pop()) if warnings and isinstance(line, Synced) else line
                index.record(line, seen_at)
                lines.append(line)
                report(line)

            opened.file.save()
            check_missing(folder, opened.found, state.articles)
            for unread, error in folder.failures.items():
                listen(Failed(input=str(folder.root / unread), error=error))
            meter, writer = RunProgress(progress), NoteWriter(folder, state, self.drafts, self.files, self.exports)
            baselines = Baselines(folder, self.library, self.drafts, self.yaml, self.exports)
            notes = Reconciler(folder, state, self.library, self.drafts, baselines, writer, self.yaml, meter.tell)
            listings = Listings(state, self.articles, batch, listen, meter.move)
            run = SyncRun(opened.found, notes, self.articles, batch, listings, opened.file.save, listen, meter)
            try:
                run.run(selection, options.force)
                with _reported(root, listen):
                    self._remove_unused(folder, state, set[str]().union(*writer.used.values()))
            finally:
                opened.file.save()
                with _reported(root, listen):
                    index.write(state, listings.chapters() if state.options.index else {})
        return lines

    def describe(self, path: str | Path) -> SyncedFolder:
        with self._opened(self._root(path), dry_run=True) as opened:
            return opened.described()

    def follow(self, path: str | Path, album: Album, filters: Selection) -> SyncedFolder:
        return self._change(path, lambda state: state.follow(followed_as(state, album, filters)))

    def unfollow(self, path: str | Path, album: str) -> SyncedFolder:
        return self._change(path, lambda state: state.unfollow(find_followed(state, album)))

    def note_of(self, root: Path, article_id: str) -> Path | None:
        """Return the article's note in a synced folder, so that a plain export to that folder makes no second one."""
        names = [article_id, *self.articles.aliases(article_id)]
        with suppress(ReaderError):  # what is wrong with the folder's state is for sync to say
            remembered = load_state(self.vault.read(root / STATE_FILE), STATE_FILE).articles
            for known in filter(None, map(remembered.get, names)):
                data = self.vault.read(root / known.path) if is_searched(known.path) else None
                if data and stated(self.yaml, NoteText.of(data).matter, "article_id") in names:
                    return root / known.path
                notes = scan(Folder(self.vault, self.files, root, dry_run=True), self.yaml).notes
                return next((root / path for name in names for path in notes.get(name, [])), None)
        return None

    def _change(self, path: str | Path, change: Callable[[FolderState], None]) -> SyncedFolder:
        with self._opened(self._root(path)) as opened:
            change(opened.state)
            opened.file.save()
            opened.index.write(opened.state, {})
            return opened.described()

    @contextmanager
    def _opened(self, root: Path, progress: Progress = no_progress, *, dry_run: bool = False) -> Iterator[_OpenFolder]:
        """Lock the folder, find its notes, and read its state from both the hidden file and the index."""
        waiting = partial(progress, 0, 0, tr("Waiting for another sync"))
        with nullcontext() if dry_run else self.vault.locked(root, waiting):
            progress(0, 0, tr("Looking for notes"))
            folder = Folder(self.vault, self.files, root, dry_run=dry_run)
            file, found = StateFile(folder), scan(folder, self.yaml)
            index = Index(folder, self.files, found.indexes)
            for state in reversed(index.states):
                is_outdated = file.exists and not state.options.index
                file.state.merge(replace(state, articles={}) if is_outdated else state)
            yield _OpenFolder(folder, found, file, index)

    def _root(self, path: str | Path) -> Path:
        if not str(path).strip() or CONTROL.search(str(path)) or find_links(str(path)):
            raise InvalidArgument(tr("{path} is no folder's name. Give the folder first.", path=quoted(str(path))))
        root = self.files.resolve(Path(path))
        if not self.files.is_folder(root) and self.files.digest(root) is not None:
            raise InvalidArgument(tr("{path} is a file. Give the folder of the notes first.", path=root))
        return root

    def _remove_unused(self, folder: Folder, state: FolderState, used: set[str]) -> None:
        if folder.dry_run or folder.failures:
            return
        for path in temporary_files(folder):
            folder.remove(path)
        candidates = unused(folder, state.picture_folders, used)
        if candidates := candidates and restorable(folder, candidates, self.pictures.digests()):
            # Listed anew, and from the top of an Obsidian vault: a note may have been moved there, or just now.
            tops = (each for each in folder.root.parents if self.files.is_folder(each / ".obsidian"))
            vault = Folder(self.vault, self.files, next(tops, folder.root), dry_run=True)
            if not vault.failures:
                remove_unmentioned(folder, candidates, vault)
        state.picture_folders &= {path.rpartition("/")[0] for path in folder.paths}


@contextmanager
def _reported(root: Path, report: SyncReport) -> Iterator[None]:
    try:
        yield
    except ReaderError as error:
        report(Failed(input=str(root), error=error))
