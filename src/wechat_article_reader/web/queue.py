"""The server's stored list of work, which outlasts a tab and a restart. Links wait their turn; other jobs never do."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from threading import RLock, Thread
from typing import BinaryIO

from ..core.domain.errors import ExportFailed, StorageError
from ..core.domain.messages import LANGUAGE, tr, tr_n
from ..core.domain.port_values import Progress
from . import state
from .jobs import Job, Kind, Stopped
from .queue_file import QueueFile

Worker = Callable[[Job, Progress], None]
_CLOSING_SECONDS = 2
_POLL_SECONDS = 0.1


class Queue:
    def __init__(self, folder: Path) -> None:
        self._file = QueueFile(folder)
        self.jobs = self._file.take_over()
        """Replaced on each change, so it can be read without the lock."""
        self.unsaved = ""
        """Why the queue could not be stored."""
        self.workers: dict[Kind, Worker] = {}
        self.new_link_worker: Callable[[], Worker]
        """Called whenever links begin to be fetched. The worker is used until none is waiting."""
        self._lock = RLock()
        self._threads: list[Thread] = []
        self._fetching = self._changed = self._closed = False

    def find(self, job: int) -> Job | None:
        return next((each for each in self.jobs if each.id == job), None)

    def add(self, jobs: list[Job], group: int | None = None) -> None:
        """A link that is still to be fetched is not added again. One that has ended gives way to its new job."""
        with self._lock:
            for job in jobs:
                job.group = group = group or max((each.group for each in self.jobs), default=0) + 1
            busy = {(job.series, job.url) for job in self.jobs if job.is_open and job.url}
            jobs = [job for job in jobs if (job.series, job.url) not in busy]
            again = {(job.series, job.url): job for job in jobs if job.url}
            for old in self.jobs:
                if new := again.get((old.series, old.url or "")):
                    new.failures = old.failures
            # The browser may ask for a file again, so one that it has taken stays until the next download.
            makes_file = any(job.kind in ("download", "record") for job in jobs)
            self.drop(j for j in self.jobs if (j.series, j.url) in again or (makes_file and j.state == "saved"))
            self.jobs = self.jobs + jobs
            self.resume()

    def start(self, job: Job) -> Job:
        self.add([job])
        return job

    def order(self, action: str, job: int | None) -> None:
        """Retry, cancel or dismiss one job, or all that can be. An album stands for its articles too."""
        with self._lock:
            named = self.find(job) if job is not None else None
            series = named.series if named and named.kind == "album" else ""
            jobs = [each for each in self.jobs if job in (None, each.id) or (series and each.series == series)]
            if action == "retry":
                # "Retry all" does not make again a file that is ready and lacks something.
                again = {each: each.again() for each in jobs if each.can_retry and (named or not each.file)}
                self._remove_files(again)
                self.jobs = [again.get(each, each) for each in self.jobs]
            elif action == "cancel" or named:
                for each in jobs:
                    each.state = "cancelled" if each.is_open else each.state
            if action == "dismiss":
                busy = {each.series for each in jobs if each.is_open and each.series}
                self.drop(each for each in jobs if not each.is_open and each.series not in busy)
            self.resume()

    def drop(self, jobs: Iterable[Job]) -> None:
        with self._lock:
            if dropped := set(jobs):
                self._remove_files(dropped)
                self.jobs, self._changed = [job for job in self.jobs if job not in dropped], True

    def resume(self) -> None:
        """Store the queue, and start the work that is waiting."""
        with self._lock:
            self.save()
            for job in self.jobs:
                if job.state != "waiting" or self._closed:
                    continue
                if not job.waits_its_turn:
                    job.state = "running"
                    self._spawn(partial(self._run_alone, job))
                elif not self._fetching:
                    self._fetching = True
                    self._spawn(self._fetch_links)

    def save(self) -> None:
        with self._lock:
            self._changed = False
            try:
                if not self._closed:
                    self._file.save(self.jobs)
                self.unsaved = ""
            except StorageError as error:
                self.unsaved = error.message

    @contextmanager
    def file_for(self, job: Job) -> Iterator[BinaryIO]:
        """Open the file that a job makes. It becomes the job's only when it is whole."""
        path = self._file.new_download()
        try:
            with path.open("w+b") as file:
                yield file
            self._report(job, 0, 0, job.message)
            job.file = path.name
        except OSError as error:
            raise ExportFailed(tr("The file cannot be made: {cause}.", cause=error.strerror)) from error
        finally:
            if not job.file:
                state.remove(path)

    def path_of(self, job: Job) -> Path:
        return self._file.downloads / job.file

    def close(self) -> None:
        """Stop all work. What was running is stored as such, and begins again at the next start."""
        with self._lock:
            self.save()
            self._closed = True
        deadline = time.monotonic() + _CLOSING_SECONDS
        for thread in self._threads:
            thread.join(max(deadline - time.monotonic(), 0))
        self._file.close()

    def _remove_files(self, jobs: Iterable[Job]) -> None:
        for job in jobs:
            if job.file:
                state.remove(self.path_of(job))

    def _spawn(self, work: Callable[[], None]) -> None:
        thread = Thread(target=work, daemon=True)
        self._threads = [each for each in self._threads if each.is_alive()] + [thread]
        thread.start()

    def _run_alone(self, job: Job) -> None:
        self._run(self.workers[job.kind], job)
        self.save()

    def _fetch_links(self) -> None:
        worker = self.new_link_worker()
        while job := self._next_link():
            self._run(worker, job)
            self._changed = True

    def _next_link(self) -> Job | None:
        """Links that never failed go first, and among those a single link goes before the rest of a series."""
        with self._lock:
            waiting = (job for job in self.jobs if job.state == "waiting" and job.waits_its_turn and not self._closed)
            if job := min(
                waiting, key=lambda job: (job.failures, job.kind == "link" and job.series != ""), default=None
            ):
                job.state = "running"
            else:
                self._fetching = False
                self.save()
            return job

    def _run(self, worker: Worker, job: Job) -> None:
        LANGUAGE.set(job.language)
        with job.attempt():
            while (seconds := math.ceil(job.retry_at - time.time())) > 0:
                words = tr_n(
                    "WeChat asked for a pause: {count} second to go.",
                    "WeChat asked for a pause: {count} seconds to go.",
                    seconds,
                )
                self._report(job, 0, 0, words)
                time.sleep(_POLL_SECONDS)
            worker(job, partial(self._report, job))

    def _report(self, job: Job, done: int, total: int, message: str) -> None:
        """Take a job's progress. The queue is stored here, before slow work, and not after each cached link."""
        if job.state == "cancelled" or self._closed:
            raise Stopped
        if self._changed:
            self.save()
        job.advance(done, total, message)
