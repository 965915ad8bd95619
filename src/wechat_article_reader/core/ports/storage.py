"""What the core needs of the cache's database."""

from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Protocol

from ..domain.port_values import ImageInfo, StoredSummary, Usage, Written
from ..domain.records import Filing, Known, Record
from ..domain.results import CacheSize, Deletion, Listing, RevisionRef
from ..domain.snapshot import Snapshot


class ArticleStore(Protocol):
    def file(
        self, names: Sequence[str], title: str | None, anonymous: bool, decide: Callable[[Known], Filing]
    ) -> Filing:
        """In one transaction: gather what is known under these ids and this title, ask `decide`, and apply it.

        Only an `anonymous` page, one that states no identity, is offered identified articles of its title.
        """

    def mark_gone(self, article_id: str, code: str) -> None: ...
    def resolve(self, name: str) -> str | None:
        """The id of the article that has this id or alias."""

    def aliases(self, article_id: str) -> list[str]: ...
    def starting_with(self, prefix: str, limit: int) -> list[str]: ...
    def record(self, article_id: str, revision: str | None) -> Record | None: ...
    def snapshot(self, record: Record) -> Snapshot: ...
    def revisions(self, article_id: str, limit: int | None) -> list[RevisionRef]:
        """The current one first, then by when each was last seen."""

    def listing(self, words: Sequence[str], limit: int, offset: int) -> Listing: ...
    def delete(self, article_id: str, *, dry_run: bool) -> Deletion: ...
    def size(self) -> CacheSize: ...


class ImageStore(Protocol):
    def info(self, urls: Sequence[str]) -> dict[str, ImageInfo]: ...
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
