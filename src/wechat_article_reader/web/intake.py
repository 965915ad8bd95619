"""From what the user pastes or drops to jobs in the queue, and the fetching of those that are links."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from ..core.domain.errors import InvalidUrl, NotAnArticle
from ..core.domain.link import album_link, count_other_links, link_or_none, without_secrets
from ..core.domain.messages import tr, tr_n
from ..core.domain.port_values import Progress
from ..core.domain.results import Album, AlbumItem
from ..core.ingest.batch import Batch, links_in
from ..core.reader import Reader
from .endpoints import Upload
from .jobs import ARRIVALS, Job
from .queue import Queue, Worker
from .series_store import SeriesStore

NO_LINK = tr("WeChat lists this article with no usable link.")


@dataclass(frozen=True)
class Intake:
    reader: Reader
    queue: Queue
    series: SeriesStore

    def add_links(self, text: str) -> dict[str, str]:
        if not (links := links_in(text)):
            raise InvalidUrl(tr("This text holds no mp.weixin.qq.com link. Copy the link in WeChat and paste it."))
        self.queue.add([_job_for(link) for link in links])
        others = count_other_links(text)
        remark = tr_n(
            "{count} link to another site was passed over.", "{count} links to other sites were passed over.", others
        )
        return {"message": remark if others else ""}

    def add_page(self, upload: Upload) -> Job:
        job = Job("file", upload.name)
        with job.attempt():
            try:
                job.arrive(self.reader.import_page(upload.page, beside=upload.beside, saved_at=upload.saved_at))
            except NotAnArticle as error:
                if not (error.recovery and "album" in error.recovery):
                    raise
                job = _job_for(error.recovery["album"], upload.name)
        self.queue.add([job], upload.group)
        return job

    def add_series(self, album: Album, items: Sequence[AlbumItem], group: int | None = None) -> None:
        """Queue these articles of an album, under one row that has its name."""
        head = Job("album", album.title or tr("Untitled"), album.url, series=album.id, state="done")
        self.queue.drop(job for job in self.queue.jobs if job.series == album.id and not job.url)
        self.queue.add([head, *(self._member(album, item) for item in items)], group)

    def link_worker(self) -> Worker:
        """All links that are waiting are one batch, so WeChat's refusals are counted until none is left."""
        return partial(self._fetch, Batch(self.reader))

    def _fetch(self, batch: Batch, job: Job, progress: Progress) -> None:
        assert job.url
        if job.kind == "link":
            job.arrive(batch.ingest(job.url, progress=progress))
            return
        self.series.keep(album := batch.album(job.url, progress=progress))
        if job.is_open:
            self.add_series(album, album.items, job.group)
            self.queue.drop([job])

    def _member(self, album: Album, item: AlbumItem) -> Job:
        job = Job("link", item.title, link.url if (link := link_or_none(item.url)) else None, series=album.id)
        if not job.url:
            job.fail(InvalidUrl(NO_LINK))
        elif article_id := self.reader.cached_id(job.url):
            job.article_id = article_id
            job.finish(ARRIVALS["cached"])
        return job


def _job_for(written: str, label: str = "") -> Job:
    if album := album_link(written):
        return Job("album", label or album.url, album.url)
    if link := link_or_none(written):
        return Job("link", link.url, link.url)
    job = Job("link", without_secrets(written))
    job.fail(InvalidUrl(tr("This is not the whole link of an article or an album. Copy it again in WeChat.")))
    return job
