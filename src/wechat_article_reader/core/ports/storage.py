"""What the core needs of the cache's database."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from datetime import date, datetime
from pathlib import Path
from typing import Protocol

from ..domain import results
from ..domain.history import Original, Sighting
from ..domain.port_values import ImageInfo, StoredSummary, Usage, Written
from ..domain.records import Candidates, Filing, Record
from ..domain.results import RevisionRef
from ..domain.snapshot import Snapshot


class ArticleStore(Protocol):
    def file(
        self,
        names: Sequence[str],
        title: str | None,
        anonymous: bool,
        decide: Callable[[Candidates], Filing],
        original: Original | None,
    ) -> Filing:
        """In one transaction: gather what is known under these ids and this title, ask `decide`, and apply it.

        Only an `anonymous` page, one that states no identity, is offered identified articles of its title.
        The `original` goes to the newest entry with the page's text, unless that has one.
        """

    def mark_gone(self, article_id: str, sighting: Sighting, original: Original | None) -> None: ...
    def history(self, article_id: str) -> list[Sighting]:
        """Oldest first."""

    def original(self, sighting: Sighting) -> Original: ...
    def resolve(self, name: str) -> str | None:
        """The id of the article that has this id or alias."""

    def aliases(self, article_id: str) -> list[str]: ...
    def starting_with(self, prefix: str, limit: int) -> list[str]: ...
    def record(self, article_id: str, revision: str | None) -> Record | None: ...
    def snapshot(self, record: Record) -> Snapshot: ...
    def revisions(self, article_id: str, limit: int | None) -> list[RevisionRef]:
        """The current one first, then backwards through the history."""

    def listing(
        self,
        words: Sequence[str],
        limit: int,
        offset: int,
        *,
        since: date | None = None,
        until: date | None = None,
        account: str | None = None,
        album: str | None = None,
    ) -> results.Listing:
        """The days are China's, and both are included. `account` is a whole name, and `album` an id."""

    def accounts(self) -> list[results.CachedAccount]:
        """Those with the most articles first, as with `albums`."""

    def albums(self) -> list[results.CachedAlbum]: ...
    def delete(self, article_id: str, *, dry_run: bool) -> results.Deletion: ...
    def size(self) -> results.CacheSize: ...


class ImageStore(Protocol):
    def info(self, urls: Sequence[str]) -> dict[str, ImageInfo]: ...
    def digests(self) -> set[str]:
        """The SHA-256 of every cached picture."""

    def data(self, url: str) -> bytes: ...
    def save(self, article_id: str, url: str, info: ImageInfo, data: bytes) -> None: ...


class ExportStore(Protocol):
    def claim(self, article_id: str, paths: Sequence[Path]) -> Path:
        """Reserve the first path that is no other article's, or else the last."""

    def written(self, path: Path, digest: str) -> Written | None: ...
    def digests(self, article_id: str) -> set[str]:
        """Of every file that was written for the article, wherever it was."""

    def names_in(self, folder: Path, article_id: str) -> set[str]:
        """The case-folded names that the article has claimed in this folder."""

    def remember(self, written: Written, digests: dict[Path, str]) -> None: ...


class SummaryStore(Protocol):
    def of(self, article_id: str) -> list[StoredSummary]:
        """Newest first."""

    def save(self, article_id: str, summary: StoredSummary) -> None: ...
    def spend_call(self, day: str, limit: int) -> bool:
        """Count one call, unless the day's limit is reached."""


class UsageStore(Protocol):
    def add(self, usage: Usage) -> None: ...
    def since(self, moment: datetime) -> list[Usage]: ...
