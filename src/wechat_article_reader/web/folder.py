"""My folder: the one folder that the page may write to, and its sync by hand or by the clock."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from threading import Event, RLock, Thread
from typing import Any

from ..core.domain.errors import InvalidArgument, ReaderError
from ..core.domain.messages import LANGUAGE, Language, tr
from ..core.domain.port_values import Progress
from ..core.domain.results import Failed, FolderOptions, FollowedAlbum, Synced
from ..core.ingest.batch import Batch
from ..core.reader import Reader
from . import state
from .jobs import Job
from .queue import Queue
from .series_store import SeriesStore
from .sync_outcomes import LastSync

_DAY = timedelta(days=1)
# Asking for every article again on each day would soon bring WeChat's verification.
_REFRESH_EVERY = timedelta(days=7)
_LOOK_SECONDS = 60
_NEVER = datetime.fromtimestamp(0, UTC)


@dataclass(frozen=True)
class FolderSettings:
    path: str = ""
    daily: bool = False
    refresh: bool = True
    colours: bool | None = None
    media: bool | None = None
    """These two are changes that the next sync makes. None leaves it as the folder remembers."""
    language: Language = "en"
    """In which the daily sync writes its index."""
    started_at: datetime = _NEVER
    refreshed_at: datetime = _NEVER


class MyFolder:
    def __init__(self, reader: Reader, queue: Queue, albums: SeriesStore, kept: Path) -> None:
        self._reader, self._queue, self._albums = reader, queue, albums
        self._settings_file, self._last_file = kept / "folder.json", kept / "last-sync.json"
        self._lock = RLock()

    @property
    def settings(self) -> FolderSettings:
        return state.load(self._settings_file, FolderSettings) or FolderSettings()

    @property
    def path(self) -> str:
        """The folder, which must be there: an unplugged drive's path is not made anew on another disk."""
        if not (path := self.settings.path):
            raise InvalidArgument(tr("Name a folder in Settings first."))
        if not os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises for a network drive that is away
            raise InvalidArgument(
                tr("{path} is not there. Connect its drive, or name the folder again in Settings.", path=path)
            )
        return path

    @property
    def last(self) -> LastSync | None:
        last = state.load(self._last_file, LastSync)
        return last if last and last.path == self.settings.path else None

    @property
    def job(self) -> Job | None:
        return next((job for job in self._queue.jobs if job.kind == "sync"), None)

    def followed(self) -> list[FollowedAlbum]:
        return self._reader.folder(self.path).albums if self.settings.path else []

    def switches(self) -> dict[str, bool]:
        """Return whether the next sync keeps colours and media: as changed here, or else as the folder remembers."""
        settings, remembered = self.settings, FolderOptions()
        with suppress(ReaderError):  # the folder's own page says what is wrong with it
            remembered = self._reader.folder(self.path)
        return {
            "colours": remembered.look == "styled" if settings.colours is None else settings.colours,
            "media": remembered.media if settings.media is None else settings.media,
        }

    def save(self, path: str, daily: bool, colours: bool, media: bool) -> dict[str, str]:
        with self._lock:
            shown, path = self.switches(), _made(path)
            if path != self.settings.path:
                self._require_idle()
                self._change(colours=None, media=None)
            changed = {name: on for name, on in {"colours": colours, "media": media}.items() if on != shown[name]}
            self._change(path=path, daily=daily, language=LANGUAGE.get(), **changed)
        return {"message": tr("Saved, and in use now.")}

    def start(self, refresh: bool | None = None, article_ids: list[str] | None = None, force: bool = False) -> Job:
        """Start a sync. It also adds the notes of these articles, or with `force` replaces their text."""
        with self._lock:
            self._require_idle()
            if refresh is not None:
                self._change(refresh=refresh)
            return self._start(datetime.now(UTC), bool(refresh), article_ids or [], force)

    def start_if_due(self, now: datetime) -> None:
        with self._lock:
            settings = self.settings
            if settings.path and settings.daily and now - settings.started_at >= _DAY and not self._is_syncing():
                LANGUAGE.set(settings.language)
                self._start(now, settings.refresh and now - settings.refreshed_at >= _REFRESH_EVERY, [], False)

    @contextmanager
    def syncing_daily(self) -> Iterator[None]:
        """Look at the clock each minute. One long wait would be thrown off by a computer that sleeps."""
        ended = Event()

        def look() -> None:
            while True:
                try:
                    self.start_if_due(datetime.now(UTC))
                except ReaderError as error:
                    logging.getLogger(__name__).warning("The daily sync did not start: %s", error)
                if ended.wait(_LOOK_SECONDS):
                    return

        Thread(target=look, daemon=True).start()
        try:
            yield
        finally:
            ended.set()

    def sync(self, job: Job, progress: Progress) -> None:
        """Do a sync job. The outcomes so far are kept also when it is cancelled or fails."""
        settings, path, batch = self.settings, self.path, Batch(self._reader)
        last = LastSync(path, datetime.now(UTC).isoformat(timespec="seconds"), job=job.id)
        lines: list[Synced | Failed] = []
        named = list(filter(None, map(self._reader.cached_id, job.task["article_ids"])))
        try:
            self._reader.sync(
                path,
                named,
                refresh=job.task["refresh"],
                force=job.task["force"] and bool(named),  # with none named, it would reach every note
                merge=True,
                index=True,
                look=None if settings.colours is None else "styled" if settings.colours else "plain",
                media=settings.media,
                batch=batch,
                report=lines.append,
                progress=progress,
            )
            last.warnings += [note.message for note in batch.notes if note.code != "outside_selection"]
        except Exception:
            if lines:
                last.warnings.append(tr("This sync did not finish. Sync again for the rest."))
                self._keep(last, lines, batch)
            raise
        self._keep(last, lines, batch)
        with self._lock:  # the folder remembers these now, unless they were changed again meanwhile
            if (self.settings.colours, self.settings.media) == (settings.colours, settings.media):
                self._change(colours=None, media=None)
        job.incomplete = any(line.outcome in ("conflict", "failed") for line in last.lines)
        job.finish(last.in_short())

    def _keep(self, last: LastSync, lines: list[Synced | Failed], batch: Batch) -> None:
        for album in batch.albums.values():
            self._albums.keep(album)
        last.add(self._reader, lines, self._albums.all())
        if (earlier := self.last) and earlier.job == last.job:
            last.include(earlier)
        state.save(self._last_file, LastSync, last)

    def _start(self, now: datetime, refresh: bool, article_ids: list[str], force: bool) -> Job:
        self._change(started_at=now, **{"refreshed_at": now} if refresh else {})
        self._queue.drop(job for job in self._queue.jobs if job.kind == "sync")
        task = {"refresh": refresh, "article_ids": article_ids, "force": force}
        return self._queue.start(Job("sync", tr("Sync of my folder"), task=task))

    def _change(self, **changes: Any) -> None:
        state.save(self._settings_file, FolderSettings, replace(self.settings, **changes))

    def _is_syncing(self) -> bool:
        return bool((job := self.job) and job.is_open)

    def _require_idle(self) -> None:
        if self._is_syncing():
            raise InvalidArgument(tr("Your folder is being synced. Wait until that has finished."))


def _made(written: str) -> str:
    """Check a path as it is pasted, and make its last folder. Windows' "Copy as path" adds quotes."""
    if not (written := written.strip().strip("\"'“”\u202a\u202c")):
        return ""
    path = Path(os.path.expanduser(written))
    if not path.is_absolute() or min(written) < " " or path.parent == path:
        raise InvalidArgument(tr("Give a folder's full path, such as {example}.", example=example_folder()))
    try:
        path.mkdir(exist_ok=True)
    except FileNotFoundError:
        raise InvalidArgument(
            tr("There is no folder {path}. Check the spelling, or make it first.", path=path.parent)
        ) from None
    except FileExistsError:
        raise InvalidArgument(tr("{path} is a file. Give a folder.", path=path)) from None
    except OSError as error:
        raise InvalidArgument(state.unusable(path, error).message) from None
    return str(path)


def example_folder() -> Path:
    return Path(os.path.expanduser("~"), "Documents", "WeChat")
