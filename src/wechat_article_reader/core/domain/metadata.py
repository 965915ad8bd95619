"""What a page says about its article, beside the body. Results, front matter and the cache all carry this one value."""

from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from typing import Literal

Kind = Literal["article", "image_post", "text_post", "video_post", "audio_post", "share"]
BEIJING = timezone(timedelta(hours=8))


@dataclass(frozen=True)
class AlbumRef:
    id: str
    title: str | None
    url: str


@dataclass(frozen=True, kw_only=True)
class Metadata:
    """Stored as JSON under these names. A new field needs a default, and none may be renamed."""

    title: str | None
    account: str | None
    author: str | None
    published: str | None
    """ISO 8601. A time that a browser wrote in its own zone has no offset."""
    kind: Kind
    read_more_url: str | None
    """The target of the page's 阅读原文 link."""
    cover: str | None = None
    description: str | None = None
    album: AlbumRef | None = None

    @property
    def date(self) -> str | None:
        return self.published[:10] if self.published else None


def timestamp(moment: datetime | float) -> str:
    """A datetime, or seconds since the epoch, as results give it."""
    seconds = moment.timestamp() if isinstance(moment, datetime) else moment
    return datetime.fromtimestamp(seconds, BEIJING).isoformat(timespec="seconds")
