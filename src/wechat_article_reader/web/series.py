"""A series on the page: which of its articles are in the library, and what can be done with a part of it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from ..core.domain.errors import FetchError, InvalidArgument, ReaderError, SourceError, VerificationRequired
from ..core.domain.filters import Filters
from ..core.domain.link import album_link, link_or_none
from ..core.domain.messages import tr, tr_n
from ..core.domain.results import Album, AlbumItem, FollowedAlbum, Gone
from ..core.reader import Reader
from .advice import explain
from .folder import MyFolder
from .intake import NO_LINK, Intake
from .jobs import Job
from .queue import Queue
from .series_store import SeriesStore


@dataclass(frozen=True)
class Part:
    item: AlbumItem
    article_id: str | None
    gone: Gone | None
    job: Job | None

    @property
    def is_waiting(self) -> bool:
        return bool(self.job and self.job.is_open)

    @property
    def cause(self) -> str:
        """Why the library does not have it, if that is known."""
        if self.article_id:
            return ""
        return NO_LINK if not self.item.url else self.job.message if self.job and self.job.state == "failed" else ""

    @property
    def can_be_added(self) -> bool:
        return (
            bool(self.item.url)
            and not self.article_id
            and (not self.cause or bool(self.job and self.job.can_retry))
            and not self.is_waiting
        )


@dataclass(frozen=True)
class SeriesView:
    parts: list[Part]
    """Those that the narrowing keeps. The other fields are about the whole series."""
    is_narrowed: bool
    mistake: str
    undated: int
    missing: str
    """The positions that are neither in the library nor on their way, such as `4, 7-9`."""
    missing_count: int
    unlisted: str
    is_busy: bool
    needs_verification: bool


@dataclass(frozen=True)
class SeriesPages:
    reader: Reader
    queue: Queue
    albums: SeriesStore
    intake: Intake
    folder: MyFolder

    def view(self, album: Album, **narrowing: Any) -> SeriesView:
        jobs = {job.url: job for job in self.queue.jobs if job.series == album.id}
        gone = {each.article_id: each.gone for each in self.reader.articles(limit=2**31).items if each.gone}
        parts = {}
        for item in album.items:
            link = link_or_none(item.url)
            article_id = self.reader.cached_id(item.url) if link else None
            parts[item.position] = Part(
                item, article_id, gone.get(article_id or ""), jobs.get(link.url) if link else None
            )
        try:
            kept, mistake = Filters.parse(**narrowing).narrow(album), ""
        except InvalidArgument as error:
            kept, mistake = replace(album, items=[]), error.message
        absent = [part for part in parts.values() if not part.article_id]
        unlisted = tr_n(
            "WeChat counts {count} more article than it lists. It may be deleted or hidden.",
            "WeChat counts {count} more articles than it lists. They may be deleted or hidden.",
            album.unlisted,
        )
        return SeriesView(
            [parts[item.position] for item in kept.items],
            any(narrowing.values()),
            mistake,
            kept.undated,
            _ranges([part.item.position for part in absent if not part.is_waiting]),
            len(absent),
            unlisted if album.unlisted else "",
            any(job.is_open for job in jobs.values()),
            any(part.job and part.job.code == VerificationRequired.code for part in absent),
        )

    def followed(self, series: str) -> FollowedAlbum | None:
        with suppress(ReaderError):  # the folder's own page says what is wrong with it
            return next((each for each in self.folder.followed() if each.id == series), None)
        return None

    def open(self, url: str) -> dict[str, str]:
        """Make the album at this link a series on the page, without fetching its articles."""
        known = (link := album_link(url)) and self.albums.find(link.id)
        return {"id": (known or self._list(url)).id}

    def check(self, id: str, **_: Any) -> dict[str, str]:
        old = self.albums.get(id)
        count = len({item.url for item in self._list(old.url).items} - {item.url for item in old.items})
        return {
            "message": tr_n("{count} new article.", "{count} new articles.", count) if count else tr("Nothing new.")
        }

    def add(self, id: str, **narrowing: Any) -> dict[str, str]:
        view = self.view(album := self.albums.get(id), **narrowing)
        self.intake.add_series(album, [part.item for part in view.parts if part.can_be_added])
        return {}

    def stop(self, id: str, **_: Any) -> dict[str, str]:
        self._order("cancel", id)
        return {}

    def follow(self, id: str, **narrowing: Any) -> dict[str, str]:
        given = {name: value or "" for name, value in narrowing.items()}
        self.reader.follow(self.folder.path, self.albums.get(id), **given)
        return {}

    def unfollow(self, id: str, **_: Any) -> dict[str, str]:
        self.reader.unfollow(self.folder.path, id)
        return {"message": tr("No longer followed. Its notes stay.")}

    def remove(self, id: str, **_: Any) -> dict[str, str]:
        if self.followed(id):
            self.unfollow(id)
        self._order("dismiss", id)
        self.albums.remove(id)
        return {}

    def _order(self, action: str, series: str) -> None:
        for job in self.queue.jobs:
            if job.series == series and job.kind == "album":
                self.queue.order(action, job.id)

    def _list(self, url: str) -> Album:
        try:
            self.albums.keep(album := self.reader.album(url))
        except (SourceError, FetchError) as error:
            raise InvalidArgument(explain(error)) from error
        return album


def _ranges(positions: list[int]) -> str:
    runs = ([number for _, number in run] for _, run in groupby(enumerate(positions), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
