"""The cache as a whole: its list, a deletion and the report."""

from dataclasses import dataclass
from typing import Literal

from ..metadata import AlbumRef, Kind
from .article import Gone, Result


@dataclass(frozen=True)
class Listed:
    article_id: str
    url: str | None
    title: str | None
    account: str | None
    author: str | None
    published: str | None
    kind: Kind
    fetched_at: str
    gone: Gone | None = None
    album: AlbumRef | None = None


@dataclass(frozen=True, kw_only=True)
class Listing(Result):
    items: list[Listed]
    total: int
    undated: int = 0
    """How many more match but state no date, and so were left out by `since` or `until`."""
    source_trust: Literal["untrusted_web_content"] = "untrusted_web_content"


@dataclass(frozen=True)
class CachedAccount:
    name: str
    articles: int


@dataclass(frozen=True)
class CachedAlbum(AlbumRef):
    articles: int


@dataclass(frozen=True, kw_only=True)
class Deletion(Result):
    article_id: str
    title: str | None
    deleted: bool
    revisions: int
    summaries: int
    images: int
    originals: int = 0
    source_trust: Literal["untrusted_web_content"] = "untrusted_web_content"


@dataclass(frozen=True)
class OperationReport:
    """Figures that were not measured are None. The percentiles leave out cache hits."""

    operation: str
    count: int
    cache_hits: int | None
    failures: dict[str, int]
    retries: int
    p50_ms: int | None
    p95_ms: int | None
    tokens: int | None


@dataclass(frozen=True)
class CacheSize:
    articles: int
    revisions: int
    images: int
    summaries: int
    bytes: int
    originals: int = 0
    original_bytes: int = 0
    """As they are stored, compressed. They are part of `bytes`."""


@dataclass(frozen=True, kw_only=True)
class Report(Result):
    days: int
    cache: CacheSize
    operations: list[OperationReport]
