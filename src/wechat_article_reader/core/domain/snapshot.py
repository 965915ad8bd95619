"""What is kept of a page: its metadata and the body's own source, from which all else is derived."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["article", "image_post", "text_post", "video_post", "share"]


@dataclass(frozen=True, slots=True)
class Snapshot:
    """Stored as JSON under these field names. A new field needs a default, and none may be renamed."""

    kind: Kind = "article"
    title: str | None = None
    account: str | None = None
    author: str | None = None
    published: int | None = None
    """Seconds since the epoch."""
    biz: str | None = None
    mid: str | None = None
    idx: str | None = None
    sn: str | None = None
    url: str | None = None
    cover: str | None = None
    digest: str | None = None
    read_more_url: str | None = None
    """The target of the page's 阅读原文 link."""
    html: str = ""
    """The body of an article, or of the original on a share card."""
    text: str = ""
    """A post's text or a sharer's remark, as the script holds it: lines, with an occasional `<a>`."""
    pictures: tuple[tuple[str, int | None, int | None], ...] = ()
    """An image post's pictures, as address, width and height."""
    video_id: str | None = None
    origin_account: str | None = None
    """Whose article a share card or a repost shows."""
    origin_url: str | None = None
