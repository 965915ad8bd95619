"""The records in which the cache keeps articles, and the decision that changes them."""

from collections.abc import Callable
from dataclasses import dataclass

from .history import Sighting
from .metadata import Metadata
from .results import Gone, Origin, Status
from .snapshot import Snapshot


@dataclass(frozen=True, slots=True)
class Record:
    """One revision of a cached article, without its Snapshot. Times are seconds since the epoch."""

    article_id: str
    url: str | None
    revision: str
    first_cached_at: float = 0
    fetched_at: float = 0
    gone: Gone | None = None
    size: int = 0
    """Of the stored Snapshot. It changes when metadata is merged, which makes no new revision."""
    current: bool = True
    first_seen_at: float = 0
    seen_at: float = 0
    """When this text was last seen at WeChat: by a fetch, or by the browser that saved the page."""
    article_seen_at: float = 0
    """The latest `seen_at` of any revision that has been current. Unlike that of the current one, it never falls."""
    origin: Origin = "unknown"
    """`imported` if only saved pages have shown this text."""

    @property
    def imported(self) -> bool:
        return self.origin == "imported"


@dataclass(frozen=True, slots=True)
class StoredRevision:
    name: str
    published: str | None
    seen_at: float
    imported: bool
    snapshot: Callable[[], Snapshot]


@dataclass(frozen=True, slots=True)
class StoredArticle:
    article_id: str
    provisional: bool
    """Its pages stated no identity, so the id comes from its link or its content."""
    url: str | None
    url_rank: int
    revisions: tuple[StoredRevision, ...]
    """The current one first."""
    gone: bool
    history: Callable[[], list[Sighting]]


@dataclass(frozen=True, slots=True)
class Candidates:
    """The cached articles that an arriving page could be."""

    by_name: dict[str, StoredArticle]
    """Those that have one of its ids as their id or alias."""
    by_title: list[StoredArticle]


@dataclass(frozen=True, slots=True)
class Filing:
    """What the cache must hold after a page has arrived."""

    status: Status
    article_id: str
    provisional: bool
    url: str | None
    url_rank: int
    aliases: tuple[str, ...]
    absorbed: tuple[str, ...]
    """The same article under the ids that it had while its identity was unknown. Those become aliases."""
    current: str
    """The current revision from now on."""
    revision: str
    """The page's revision, new or stored. `snapshot` is its source, and `listed` is how lists show it."""
    snapshot: Snapshot
    listed: Metadata
    image_urls: tuple[str, ...]
    sighting: Sighting
    adds_entry: bool
    """The sighting is news, and joins the history."""
    confirms_text: bool
    """The page shows that the revision's whole text was at WeChat at that time. A paid preview does not."""
