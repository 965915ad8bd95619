"""A synced folder, and what became of each of its notes."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from .article import Gone, Result
from .export import Look

Outcome = Literal["added", "updated", "merged", "unchanged", "edited", "conflict", "ahead", "removed"]
_NOT_IN_JSON = ("remark", "warning", "from_revision", "to_revision")


@dataclass(frozen=True, kw_only=True)
class Synced(Result):
    article_id: str
    title: str | None
    path: str
    outcome: Outcome
    gone: Gone | None
    media_saved: int | None = None
    media_failed: int | None = None
    """Both are None, and not in the JSON, unless the folder saves audio and video."""
    remark: str = ""
    """What a person should know about this note, such as where their version was kept."""
    warning: str = ""
    """What a person should know about the whole folder. Only a run's first note has it."""
    from_revision: str | None = None
    to_revision: str | None = None
    """The revision that the note was written from and the article's, where they differ and the cache has both."""

    def as_json(self) -> dict[str, Any]:
        unused = ("media_saved", "media_failed") if self.media_saved is None else ()
        return {name: value for name, value in asdict(self).items() if name not in _NOT_IN_JSON + unused}


@dataclass(frozen=True, kw_only=True)
class FollowedAlbum(Result):
    """The four filters are as the user wrote them, and empty where there is none."""

    id: str
    url: str
    title: str | None = None
    since: str = ""
    until: str = ""
    match: str = ""
    items: str = ""


@dataclass(frozen=True, kw_only=True)
class FolderOptions(Result):
    """The options that a folder remembers."""

    name: str = "{date} {title}"
    attachments: str = ""
    tags: list[str] = field(default_factory=list)
    merge: bool = False
    index: bool = False
    look: Look | None = None
    """None leaves each note with the look that it has, and makes new ones plain."""
    media: bool = False


@dataclass(frozen=True, kw_only=True)
class SyncedFolder(FolderOptions):
    path: str
    albums: list[FollowedAlbum]
