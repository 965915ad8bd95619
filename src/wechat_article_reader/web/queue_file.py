"""Where a server stores its queue. Servers that share a cache each lock a file of their own."""

import secrets
from contextlib import suppress
from itertools import count
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from ..core.domain.errors import StorageError
from ..core.domain.messages import tr
from . import state
from .jobs import Job


class QueueFile:
    def __init__(self, folder: Path) -> None:
        self.downloads = folder / "downloads"
        try:
            self.downloads.mkdir(parents=True, exist_ok=True)
            paths = (folder / f"queue-{number}.json" for number in count(1))
            self._path, self._lock = next((path, lock) for path in paths if (lock := _try_lock(path)))
        except OSError as error:
            raise state.unusable(folder, error) from error

    def take_over(self) -> list[Job]:
        """Load the jobs of every server that is no longer running, and store them as this server's."""
        jobs, alone = _load(self._path), True
        for other in {path.with_suffix(".json") for path in self._path.parent.glob("queue-*")} - {self._path}:
            if not (lock := _try_lock(other)):
                alone = False
                continue
            try:
                jobs = list({job.id: job for job in jobs + _load(other)}.values())
                self.save(jobs)
                state.remove(other)
            finally:
                lock.release()
        jobs = [job.again() if job.state == "running" else job for job in jobs if job.state != "saved"]
        if alone:  # every other file was handed over, or left by a crash
            for path in set(self.downloads.iterdir()) - {self.downloads / job.file for job in jobs}:
                state.remove(path)
        return jobs

    def save(self, jobs: list[Job]) -> None:
        state.save(self._path, list[Job], jobs)

    def new_download(self) -> Path:
        return self.downloads / secrets.token_hex(8)

    def close(self) -> None:
        self._lock.release()


def _try_lock(path: Path) -> BaseFileLock | None:
    lock = FileLock(path.with_suffix(".lock"), thread_local=False)
    with suppress(Timeout):
        lock.acquire(timeout=0)
    return lock if lock.is_locked else None


def _load(path: Path) -> list[Job]:
    try:
        return state.load(path, list[Job]) or []
    except StorageError as error:
        (job := Job("file", tr("The stored queue"))).fail(error)
        return [job]
