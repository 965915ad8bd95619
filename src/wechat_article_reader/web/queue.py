"""The server's list of work, which outlasts any tab. Links wait their turn; files and exports never wait."""

from collections import Counter
from collections.abc import Callable
from contextvars import copy_context
from dataclasses import dataclass
from threading import RLock, Thread

from ..core.domain.errors import InvalidUrl, NotAnArticle
from ..core.domain.link import album_link, link_or_none, without_secrets
from ..core.domain.messages import tr, tr_n
from ..core.domain.results import Album
from ..core.ingest.batch import Batch, links_in, other_links_in
from ..core.reader import Reader
from ..core.wechat.page.saved import Beside
from .jobs import Job

_CLOSING_SECONDS = 2


@dataclass(frozen=True)
class QueueView:
    jobs: list[Job]
    """Failures, then exports, then the rest in the order in which they were given."""
    totals: Counter[str]
    arrived: list[tuple[str, str]]
    """The id and title of each article that a job brought."""
    library: str
    """Changes when an article is added, refreshed or deleted, by any process."""


class Queue:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self._jobs: list[Job] = []
        self._lock = RLock()
        self._threads: list[Thread] = []
        self._fetching = False
        self._library, self._total = "", 0

    def add_links(self, text: str) -> dict[str, str]:
        if not (links := links_in(text)):
            raise InvalidUrl(tr("This text holds no mp.weixin.qq.com link. Copy the link in WeChat and paste it."))
        self._enqueue([_job_for(link) for link in links])
        others = other_links_in(text)
        remark = tr_n(
            "{count} link to another site was passed over.", "{count} links to other sites were passed over.", others
        )
        return {"message": remark if others else ""}

    def add_page(self, name: str, page: bytes, beside: Beside) -> Job:
        job = Job(name, state="running")
        with job.attempt():
            try:
                job.arrive(self.reader.import_page(page, beside=beside))
            except NotAnArticle as error:
                if not (error.recovery and "album" in error.recovery):
                    raise
                self._enqueue([album := Job(name, error.recovery["album"])])
                return album
        with self._lock:
            self._library = ""  # the same page under a new link changes nothing else that can be seen
            self._jobs.append(job)
        return job

    def start(self, label: str, work: Callable[[Job], None]) -> Job:
        """Do the work at once, beside all other."""
        job = Job(label, state="running")

        def run() -> None:
            with job.attempt():
                work(job)

        with self._lock:
            self._drop({each for each in self._jobs if each.state == "saved"})
            self._jobs.insert(0, job)
            self._spawn(run)
        return job

    def find(self, job: int) -> Job | None:
        return next((each for each in self._jobs if each.id == job), None)

    def order(self, action: str, job: int | None) -> None:
        """Retry, cancel or dismiss one job, or all that can be. Dismissing a single job also cancels it."""
        with self._lock:
            jobs = [each for each in self._jobs if job in (None, each.id)]
            if action == "retry":
                # A new Job, since the thread of a cancelled one may not have stopped yet.
                again = {each: Job(each.label, each.url, id=each.id) for each in jobs if each.can_retry}
                self._jobs = [again.get(each, each) for each in self._jobs]
                self._wake()
                return
            for each in jobs:
                if each.is_open and (action == "cancel" or job is not None):
                    each.state = "cancelled"
            if action == "dismiss":
                self._drop({each for each in jobs if not each.is_open})

    def view(self) -> QueueView:
        newest = self.reader.articles(limit=1)
        library = " ".join([str(newest.total), *(each.article_id + each.fetched_at for each in newest.items)])
        with self._lock:
            if library != self._library:
                self._settle(grown=newest.total > self._total)
            self._library, self._total = library, newest.total
            jobs = sorted((job for job in self._jobs if job.state != "saved"), key=lambda job: job.state != "failed")
        arrived = [(job.article_id, job.label) for job in jobs if job.article_id]
        return QueueView(jobs, Counter(job.state for job in jobs), arrived, library)

    def close(self) -> None:
        self.order("cancel", None)
        for thread in self._threads:
            thread.join(_CLOSING_SECONDS)

    def _enqueue(self, jobs: list[Job], instead_of: Job | None = None) -> None:
        """A link that is still to be fetched is not added again. One that has ended gives way to its new job."""
        with self._lock:
            busy = {job.url for job in self._jobs if job.is_open and job.url}
            jobs = [job for job in jobs if job.url not in busy]
            again = {job.url for job in jobs if job.url}
            self._drop({job for job in self._jobs if job.url in again})
            at = self._jobs.index(instead_of) + 1 if instead_of in self._jobs else len(self._jobs)
            self._jobs[at:at] = jobs
            self._drop({instead_of} if instead_of else set())
            self._wake()

    def _settle(self, *, grown: bool) -> None:
        """Clear the failures whose article has arrived in another way, and the rows of articles that were deleted."""
        cached = self.reader.cached_id
        self._drop({job for job in self._jobs if job.can_retry and job.url and cached(job.url)})
        if not grown:  # or a long album would be looked up again after each of its articles
            self._drop({job for job in self._jobs if job.article_id and not cached(job.article_id)})

    def _drop(self, jobs: set[Job]) -> None:
        self._jobs = [job for job in self._jobs if job not in jobs]

    def _wake(self) -> None:
        if not self._fetching:
            self._fetching = True
            self._spawn(self._fetch_all)

    def _spawn(self, work: Callable[[], None]) -> None:
        thread = Thread(target=copy_context().run, args=(work,), daemon=True)  # the context holds the language
        self._threads = [each for each in self._threads if each.is_alive()] + [thread]
        thread.start()

    def _fetch_all(self) -> None:
        """All that is waiting is one batch, so WeChat's refusals are counted until the queue has run empty."""
        batch = Batch(self.reader)
        while job := self._take():
            with job.attempt():
                assert job.url
                if album_link(job.url):
                    self._expand(job, batch.album(job.url, progress=job.progress))
                else:
                    job.arrive(batch.ingest(job.url, progress=job.progress))

    def _take(self) -> Job | None:
        with self._lock:
            if job := next((job for job in self._jobs if job.state == "waiting"), None):
                job.state = "running"
            self._fetching = job is not None
            return job

    def _expand(self, job: Job, album: Album) -> None:
        if not album.items:
            job.finish(tr("The album has no articles."))
        elif job.is_open:
            self._enqueue([_job_for(item.url, item.title) for item in album.items], instead_of=job)


def _job_for(written: str, title: str = "") -> Job:
    if link := album_link(written) or link_or_none(written):
        return Job(title or link.url, link.url)
    cause = tr("This is not the whole link of an article or an album. Copy it again in WeChat.")
    return Job(without_secrets(written), state="failed", message=cause, code=InvalidUrl.code)
