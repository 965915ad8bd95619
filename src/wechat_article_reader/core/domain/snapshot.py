"""What is kept of a page: its metadata and the body's own source, from which all else is derived."""

from dataclasses import dataclass

from .metadata import Metadata

Video = tuple[str, str, int]
"""A video's id, its signed address and its size in bytes. One that is deleted or blocked has an empty address."""


@dataclass(frozen=True, slots=True)
class Snapshot:
    """Stored as JSON under these field names. A new field needs a default, and none may be renamed."""

    metadata: Metadata
    """As the page states it, so the title may be a post's whole text."""
    biz: str | None = None
    mid: str | None = None
    idx: str | None = None
    sn: str | None = None
    url: str | None = None
    html: str = ""
    """The body of an article, the original on a share card, or the players of a post."""
    text: str = ""
    """A post's text or a sharer's remark, as the script holds it: lines, with an occasional `<a>`."""
    pictures: tuple[tuple[str, int | None, int | None], ...] = ()
    """An image post's pictures, as address, width and height. One that was not found has its local path."""
    video_id: str | None = None
    origin_account: str | None = None
    """Whose article a share card or a repost shows."""
    origin_url: str | None = None
    post_data: str = ""
    """A post's own script data as JSON. Nothing reads it: it lets a later version recover what this one misses."""
    videos: tuple[Video, ...] = ()
    """Each fetch signs them anew, so they are never compared."""

    def video(self, video_id: str) -> Video | None:
        return next((each for each in self.videos if each[0] == video_id), None)
