"""What changed in an article and when, and the record that shows it to others."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from .article import Note, Origin, Result

Event = Literal["first", "changed", "returned", "gone", "back", "copy"]
"""`returned` is a change back to an earlier text. `copy` is a saved page that came after something newer was known."""


@dataclass(frozen=True)
class KeptPage:
    """A whole answer that the cache keeps. It may be later than its entry, and then has another hash."""

    at: str
    sha256: str


@dataclass(frozen=True)
class HistoryEntry:
    at: str
    origin: Origin
    revision: str | None
    code: str | None
    """The error code of a gone article. Such an entry has no revision."""
    sha256: str | None
    """Of the page's bytes."""
    event: Event
    original: KeptPage | None


@dataclass(frozen=True, kw_only=True)
class History(Result):
    article_id: str
    history: list[HistoryEntry]
    """Oldest first."""


@dataclass(frozen=True)
class Change:
    """`before` and `after` are Markdown. One is empty where something was added or removed."""

    kind: Literal["added", "removed", "changed"]
    section_title: str
    before: str
    after: str


@dataclass(frozen=True, kw_only=True)
class Diff(Result):
    article_id: str
    from_revision: str | None
    """`from` in JSON. None where there is no earlier revision."""
    to_revision: str
    changes: list[Change]

    def as_json(self) -> dict[str, Any]:
        return {name.removesuffix("_revision"): value for name, value in asdict(self).items()}


@dataclass(frozen=True)
class HtmlChange:
    kind: Literal["added", "removed", "changed"]
    section_title: str
    html: str
    """Sanitised, with `<del class="removed">` and `<ins class="added">`. A plain `<del>` is the author's own."""


@dataclass(frozen=True, kw_only=True)
class HtmlDiff(Result):
    article_id: str
    from_revision: str | None
    to_revision: str
    changes: list[HtmlChange]


@dataclass(frozen=True, kw_only=True)
class Recorded(Result):
    article_id: str
    name: str
    """The default file name."""
    path: str | None
    """None where it was written to a stream."""
    sha256: str
    """Of `SHA256SUMS`, which lists every other file."""
    entries: int
    revisions: int
    originals: int
    images_saved: int
    images_failed: int
    notes: list[Note]
    """What the record lacks, and why the refresh failed if it did."""


@dataclass(frozen=True, kw_only=True)
class Verified(Result):
    ok: bool = True
    sha256: str
    files: int
    originals: int
    notes: list[Note]
    """What could not be checked against a kept page."""
