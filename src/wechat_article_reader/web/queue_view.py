"""The queue as the library page shows it."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from threading import Lock

from ..core.domain.errors import RateLimited, VerificationRequired
from ..core.reader import Reader
from .jobs import ARRIVALS, Job
from .queue import Queue

_RANKS = {"failed": 0, "running": 1, "waiting": 2}


@dataclass(frozen=True)
class Row:
    job: Job
    members: list[Job]
    """For a series, the jobs of its articles. Otherwise the job itself."""

    @property
    def totals(self) -> Counter[str]:
        return Counter(job.state for job in self.members)

    @property
    def is_open(self) -> bool:
        return any(job.is_open for job in self.members)

    @property
    def can_retry(self) -> bool:
        return any(job.can_retry for job in self.members)


@dataclass(frozen=True)
class QueueView:
    rows: list[Row]
    """What was added last comes first. Within what was added together: failures, open jobs, then the rest."""
    totals: Counter[str]
    arrived: list[tuple[str, str]]
    """The id and title of each article that the last paste or drop brought, in the order given."""
    needs_verification: bool
    is_rate_limited: bool
    unsaved: str
    library: str
    """Changes when an article is added, refreshed or deleted, by any process."""


class QueueViewer:
    def __init__(self, reader: Reader, queue: Queue) -> None:
        self._reader, self._queue = reader, queue
        self._seen, self._total = ("", 0), 0
        self._lock = Lock()

    def view(self) -> QueueView:
        library = self._settle()
        jobs = [job for job in self._queue.jobs if job.state != "saved"]
        members = defaultdict(list)
        for job in jobs:
            if job.series and job.kind == "link":
                members[job.series].append(job)
        own = [job for job in jobs if not (job.series and job.kind == "link")]
        rows = [Row(job, members[job.series] if job.series else [job]) for job in own]
        rows.sort(key=lambda row: (-row.job.group, _RANKS.get(row.job.state, len(_RANKS))))
        last = max((job.group for job in own if job.kind in ("link", "file")), default=0)
        failed = [job for job in jobs if job.state == "failed" and job.waits_its_turn]
        return QueueView(
            rows,
            Counter(job.state for row in rows for job in row.members),
            [(job.article_id, job.label) for job in own if job.article_id and job.group == last],
            any(job.code == VerificationRequired.code and job.kind == "link" for job in failed),
            any(job.code == RateLimited.code for job in failed),
            self._queue.unsaved,
            library,
        )

    def _settle(self) -> str:
        """Clear failures whose article has come in another way, and rows of deleted articles. Return the `library`."""
        newest, jobs, cached = self._reader.articles(limit=1), self._queue.jobs, self._reader.cached_id
        library = " ".join([str(newest.total), *(each.article_id + each.fetched_at for each in newest.items)])
        # A saved page may only add a link to a cached article, which the list does not show.
        seen = library, sum(job.kind == "file" for job in jobs)
        with self._lock:
            if seen == self._seen:
                return library
            grown, self._seen, self._total = newest.total > self._total, seen, newest.total
        for job in jobs:
            if job.kind == "link" and job.url and job.state in ("failed", "cancelled") and (found := cached(job.url)):
                job.article_id = found
                job.finish(ARRIVALS["cached"]) if job.series else self._queue.drop([job])
        if not grown:  # or a long album would be looked up again after each of its articles
            self._queue.drop([job for job in jobs if job.article_id and not cached(job.article_id)])
        return library
