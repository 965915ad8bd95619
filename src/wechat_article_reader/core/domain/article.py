"""An article's identity and byline, and the records in which the cache keeps it."""

import hashlib
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone

from .document import Image, Run
from .link import Link
from .metadata import Kind
from .snapshot import Snapshot

BEIJING = timezone(timedelta(hours=8))


@dataclass(frozen=True, slots=True)
class Byline:
    title: str | None
    account: str | None
    author: str | None
    published: str | None
    kind: Kind

    @property
    def date(self) -> str | None:
        return self.published[:10] if self.published else None


@dataclass(frozen=True, slots=True)
class Arrival:
    """A page that has been read, ready to be cached."""

    article_id: str
    provisional: bool
    """The page states no identity, so the id comes from its link or its content."""
    aliases: tuple[str, ...]
    """The ids of its links, and those that it could have had while its identity was unknown."""
    link: Link | None
    revision: str
    byline: Byline
    snapshot: Snapshot
    paid_preview: bool
    images: tuple[Image, ...]


@dataclass(frozen=True, slots=True)
class Record:
    """One revision of a cached article, without its body."""

    article_id: str
    url: str | None
    read_more_url: str | None
    revision: str
    byline: Byline
    first_cached_at: datetime
    fetched_at: datetime


def timestamp(moment: datetime) -> str:
    return moment.astimezone(BEIJING).isoformat(timespec="seconds")


def revision_of(byline: Byline, texts: list[str], runs: list[Run]) -> str:
    """Styling and the page's tokens are left out, so that fetching an unchanged article gives the same hash."""
    targets = [target for run in runs for target in (run.link, run.image and run.image.url) if target]
    parts = [byline.title or "", byline.account or "", byline.author or "", *texts, "", *targets]
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]
