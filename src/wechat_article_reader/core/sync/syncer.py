"""Set a run of sync up, and tidy the folder after it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..domain.errors import InvalidArgument, ReaderError
from ..domain.link import find_links
from ..domain.messages import tr
from ..domain.port_values import Progress
from ..domain.results import Failed, Synced
from ..domain.text import CONTROL, one_line, quoted
from ..ingest.batch import Batch
from ..ports import ArticleStore, ExportStore, Files, Vault, Yaml
from ..read.library import Library
from .attachments import crash_leavings, sweep, unused
from .drafts import Drafts
from .folder import Folder, is_searched
from .front_matter import stated
from .name_template import checked_path, checked_template
from .note_text import NoteText
from .reconcile import Keeper
from .run import Report, Run
from .state import MEMORY_FILE, Memory, MemoryFile, load_memory
from .writer import NoteWriter


@dataclass(frozen=True, slots=True)
class SyncRequest:
    """`name`, `attachments` and `tags` are None to go on as the folder remembers."""

    sources: Sequence[str]
    cached: Sequence[str] | None
    """The ids that `--all` or `--filter` chose."""
    filtered: bool
    albums: bool
    refresh: bool
    name: str | None
    attachments: str | None
    tags: Sequence[str] | None
    force: bool
    dry_run: bool


@dataclass(frozen=True, slots=True)
class Syncer:
    vault: Vault
    yaml: Yaml
    files: Files
    articles: ArticleStore
    exports: ExportStore
    library: Library
    drafts: Drafts

    def sync(
        self, path: str | Path, request: SyncRequest, batch: Batch, listener: Report, progress: Progress
    ) -> list[Synced | Failed]:
        lines: list[Synced | Failed] = []

        def report(line: Synced | Failed) -> None:
            lines.append(line)
            listener(line)

        progress(0, 0, tr("Looking for notes"))
        folder = Folder(self.vault, self.files, self._root(path, request), dry_run=request.dry_run)
        remembered = MemoryFile(folder)
        memory, save = remembered.memory, remembered.save
        _choose(memory, request)
        save()
        writer = NoteWriter(folder, memory, self.drafts, self.files, self.exports)
        keeper = Keeper(folder, memory, self.library, self.drafts, writer, self.yaml, self.exports)
        run = Run(keeper, self.articles, batch, save, report, progress, request.refresh, folder.notes(self.yaml))
        for unread, error in folder.failures.items():
            report(Failed(input=str(folder.root / unread), error=error))
        # Force reaches the notes that were chosen, and all of them where none was.
        force_all = request.force and not (request.sources or request.filtered)
        force_cached = force_all or (request.force and request.filtered)
        try:
            run.take(request.sources, albums=request.albums, force=request.force, named=True)
            if request.albums:
                run.take(request.cached or [], albums=True, force=force_cached, named=False)
            run.take_cached(request.cached or [], force_cached)
            run.take_followed_albums(force_all)
            run.take_the_rest(force_all)
            if not (request.dry_run or folder.failures):
                self._tidy(folder, memory, writer.used, report)
        finally:
            save()
        return lines

    def note_of(self, root: Path, article_id: str) -> Path | None:
        """The article's note in a synced folder, so that a plain export to that folder makes no second one."""
        names = [article_id, *self.articles.aliases(article_id)]
        with suppress(ReaderError):  # what is wrong with the folder's memory is for sync to say
            remembered = load_memory(self.vault.read(root / MEMORY_FILE), MEMORY_FILE).articles
            for known in filter(None, map(remembered.get, names)):
                data = self.vault.read(root / known.path) if is_searched(known.path) else None
                if data and stated(self.yaml, NoteText.of(data).matter, "article_id") in names:
                    return root / known.path
                notes = Folder(self.vault, self.files, root, dry_run=True).notes(self.yaml)
                return next((root / path for name in names for path in notes.get(name, [])), None)
        return None

    def _root(self, path: str | Path, request: SyncRequest) -> Path:
        if not str(path).strip() or CONTROL.search(str(path)) or find_links(str(path)):
            raise InvalidArgument(tr("{path} is no folder's name. Give the folder first.", path=quoted(str(path))))
        root = self.files.resolve(Path(path))
        if not self.files.is_folder(root):
            if self.files.digest(root) is not None:
                raise InvalidArgument(tr("{path} is a file. Give the folder of the notes first.", path=root))
            if not request.sources and request.cached is None:
                raise InvalidArgument(tr("There is no folder {path}. To start one, give a source or --all.", path=root))
        return root

    def _tidy(self, folder: Folder, memory: Memory, used: set[str], report: Report) -> None:
        try:
            for path in crash_leavings(folder):
                folder.remove(path)
            if candidates := unused(folder, memory.picture_folders, used):
                # Listed anew, and from the top of an Obsidian vault: a note may have been moved there, or just now.
                tops = (each for each in folder.root.parents if self.files.is_folder(each / ".obsidian"))
                vault = Folder(self.vault, self.files, next(tops, folder.root), dry_run=True)
                if not vault.failures:
                    sweep(folder, candidates, vault)
        except ReaderError as error:
            report(Failed(input=str(folder.root), error=error))
        memory.picture_folders &= {path.rpartition("/")[0] for path in folder.paths}


def _choose(memory: Memory, request: SyncRequest) -> None:
    """The remembered options are checked too: a folder may come from someone else."""
    memory.name = checked_template(memory.name if request.name is None else request.name)
    memory.attachments = checked_path(memory.attachments if request.attachments is None else request.attachments)
    tags = (one_line(tag).lstrip("#") for tag in (memory.tags if request.tags is None else request.tags))
    memory.tags = list(dict.fromkeys(filter(None, tags)))
